import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { halluhunter, MAIN, parseLines } from "../support/cli.ts";
import { Daemon, freePort, until } from "../support/processes.ts";
import { isCheck, scriptedReply } from "../support/reader.ts";
import { provider, Site } from "./support.ts";

const PAGES = { "returns.md": "# Returns\n\nOpened Norvika filters cannot be returned.\n" };
const SCRIPT = [{ question: "Can opened Norvika filters be returned?", value: "no", quote: "cannot be returned" }];

function siteWithConfig(): Site {
  const site = new Site(PAGES);
  writeFileSync(join(site.cwd, "c.yaml"), `targets:\n  model: { base-url: "${provider.url}", model: fake }\n`);
  provider.respond = (call) => scriptedReply(SCRIPT, call);
  return site;
}

test("a dry run calls nothing, and an import that was killed buys no reply twice", async () => {
  const { cwd } = siteWithConfig();
  const run = (...args: string[]) => halluhunter(cwd, [...args, "--config", "c.yaml", "--reader", "model"]);
  const dry = await run("hunt", "--graph", "files", "--target", "model", "--dry-run");
  expect(dry).toMatchObject({ code: 0, stdout: expect.stringMatching(/would make about \d calls/) });
  expect(provider.calls).toEqual([]);

  const killed = run("graph", "import", "files");
  provider.respond = (call) => {
    if (isCheck(call) && provider.calls.length === 2) killed.child.kill("SIGKILL");
    return scriptedReply(SCRIPT, call);
  };
  await killed;
  const { stdout } = await run("questions", "--graph", "files");
  expect(parseLines(stdout)).toMatchObject([{ text: SCRIPT[0]!.question, expected: "No" }]);
  expect(provider.calls.filter((call) => !isCheck(call))).toHaveLength(1);
});

test("on a server, a spent budget exits with 3, and the next run goes on and shows its progress", async () => {
  const { cwd } = siteWithConfig();
  const [grpc, http] = [await freePort(), await freePort()];
  const serve = [MAIN, "serve", "--config", "c.yaml", "--grpc-port", `${grpc}`, "--http-port", `${http}`];
  new Daemon(join(cwd, "serve.log"), process.execPath, serve, { cwd }).start();
  await until("the server", async () => (await fetch(`http://127.0.0.1:${http}/readyz`)).ok);
  const run = (...args: string[]) =>
    halluhunter(cwd, ["graph", "import", "files", "--server", `127.0.0.1:${grpc}`, "--reader", "model", ...args]);

  expect(await run("--budget-calls", "1")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("No graph was stored"),
  });
  const second = run("--json");
  const progress = new Promise((resolve) => second.child.stderr!.once("data", resolve));
  provider.respond = (call) => progress.then(() => scriptedReply(SCRIPT, call));
  const { stdout, stderr } = await second;
  expect(stderr).toContain("Checking the facts: 0 of 1 calls done.");
  expect(JSON.parse(stdout)).toMatchObject({ facts: 1, reader: { calls: 1 } });
  expect(provider.calls).toHaveLength(2);
});
