import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { startWorker } from "./worker-calls.ts";

function bundled(contents: string): string {
  const stdin = { contents, resolveDir: import.meta.dirname };
  return buildSync({ stdin, bundle: true, platform: "node", format: "esm", write: false }).outputFiles[0].text;
}
const folder = mkdtempSync(join(tmpdir(), "worker-"));
const file = join(folder, "worker.mjs");
afterAll(() => rmSync(folder, { recursive: true }));

const contents = `import { setTimeout as sleep } from "node:timers/promises";
  import { invalid } from "../errors.ts";
  import { serveCalls } from "./worker-calls.ts";
  await serveCalls(async (log) => {
    if (!log) throw new Error("no log");
    return async (word) => {
      if (word === "bad") throw invalid("bad word");
      if (word === "crash") setImmediate(() => { throw new Error("boom"); });
      if (word === "crash" || word === "slow") await sleep(200);
      return (log += " " + word);
    };
  });`;
writeFileSync(file, bundled(contents));
const start = (log = "log:") => startWorker<string, string, string>(file, log);

test("a slow call holds up no other, and a failed one keeps its code and spoils no other", async () => {
  const worker = await start();
  expect(await Promise.allSettled(["slow", "bad", "fast"].map(worker.call))).toMatchObject([
    { value: "log: fast slow" },
    { reason: { code: "invalid_argument", message: "bad word" } },
    { value: "log: fast" },
  ]);
  await worker.close();
  await expect(worker.call("late")).rejects.toMatchObject({ code: "canceled" });
});

test("a failed setup rejects", async () => {
  await expect(start("")).rejects.toThrow("no log");
});

test("a crash rejects open and later calls", async () => {
  const worker = await start();
  const crashed = { reason: { code: "internal", message: expect.stringContaining("boom") } };
  expect(await Promise.allSettled(["crash", "slow"].map(worker.call))).toMatchObject([crashed, crashed]);
  await expect(worker.call("late")).rejects.toThrow("boom");
});

test("a busy worker keeps the process alive and an idle one does not", () => {
  const script = `import { startWorker } from "./worker-calls.ts";
    const worker = await startWorker(${JSON.stringify(file)}, "log:");
    console.log(await worker.call("slow"));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", bundled(script)], { timeout: 20_000 });
  expect(String(output)).toBe("log: slow\n");
});
