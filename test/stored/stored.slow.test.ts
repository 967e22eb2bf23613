// What a release stored opens, whole, in this one. Each zip is a data directory from write.ts, and never changes.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../libs/paths.ts";
import { parseLines, readRecords, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { readStored, succeed } from "./readings.ts";

const releases = readdirSync(packageFile("test/stored")).filter((name) => name.endsWith(".zip"));

test("the first release is among them", () => expect(releases).toContain("0.1.0.zip"));

test.each(releases)("the data of %s reads the same, and its paused hunt goes on", async (release) => {
  const folder = scratch();
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(packageFile(`test/stored/${release}`))))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  const then = JSON.parse(readFileSync(join(folder, "readings.json"), "utf8"));
  // A later release may add fields.
  expect(await readStored(folder, Object.keys(then))).toMatchObject(then);

  await succeed(folder, "resume searched --out again");
  expect(readSummary(join(folder, "again"))).toMatchObject({ state: "finished", revision: 1, rounds: [{}, {}] });
  // Its suite has eight questions, which are too few to measure.
  expect(parseLines(await succeed(folder, "gate gated --json", 3))).toMatchObject([
    { baseline: { huntId: "approved" } },
  ]);

  const provider = await new Provider().start();
  onTestFinished(() => provider.stop());
  await succeed(folder, `resume paused ${provider.flags.join(" ")} --budget-calls 99 --out resumed`);
  const [before, after] = [then["export paused --format jsonl"], readRecords(join(folder, "resumed"))];
  expect([before.length, after.length, provider.calls.length]).toEqual([4, 12, 8]);
  expect(after.slice(0, 4)).toMatchObject(before);
  await succeed(folder, "audit verify");
});
