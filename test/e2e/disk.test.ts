// A data directory that is missing, a disk that is full, and output that goes nowhere.
import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { writeWhole } from "../../apps/runtime/results/whole.ts";
import { yieldToEventLoop } from "../../libs/async.ts";
import { halluhunter, MAIN, readRecords } from "../support/cli.ts";
import { installed, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { mustSkip } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const provider = await new Provider().start();
afterAll(() => provider.stop());
beforeEach(() => provider.reset());

const HUNT = ["hunt", "--graph", writeWorld(folder), "--rounds", "1", "--questions", "30", "--types", "yes-no"];
const hunt = (id, ...more) => halluhunter(folder, [...HUNT, ...provider.flags, "--id", id, "--out", id, ...more]);
beforeAll(async () => expect((await hunt("done")).code).toBe(0));

test.each(["list", "export h", "resume h", "key list", "graph stats g", "questions --graph g", "view --headless"])(
  "%s refuses a mistyped data directory, and does not make it",
  async (command) => {
    const { code, stderr } = await halluhunter(folder, [...command.split(" "), "--data-dir", "typo"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/The data directory .*typo does not exist/)]);
    expect(existsSync(join(folder, "typo"))).toBe(false);
  },
);

test.each(["list", "graph list --data-dir .", "target list --data-dir new"])(
  "%s leaves nothing behind",
  async (command) => {
    const empty = scratch();
    expect((await halluhunter(empty, command.split(" "))).code).toBe(0);
    expect(readdirSync(empty)).toEqual([]);
  },
);

test("two writers of one result file leave one of theirs, whole", async () => {
  const out = scratch();
  async function* slowly(letter) {
    for (let i = 0; i < 20; i++, await yieldToEventLoop()) yield letter;
  }
  await Promise.all([..."ab"].map((letter) => writeWhole(join(out, "f"), slowly(letter))));
  expect(readFileSync(join(out, "f"), "utf8")).toMatch(/^(a{20}|b{20})$/);
  expect(readdirSync(out)).toEqual(["f"]);
});

test("a failed gate keeps its exit code when the reader of the output has left", async () => {
  const run = hunt("unread", "--min-accuracy", "0.99");
  run.catch(() => {});
  run.child.stdout.destroy();
  await until("the exit", () => run.child.exitCode !== null);
  expect(run.child.exitCode).toBe(1);
});

// A limit on the size of files makes writes fail as a full disk does.
describe.skipIf(mustSkip("tests of a full disk", installed("prlimit", "--version") ? undefined : "They need prlimit."))(
  "a full disk",
  () => {
    function printTo(path, command) {
      const file = openSync(path, "w");
      const args = [MAIN, ...command.split(" ")];
      const result = spawnSync(process.execPath, args, {
        cwd: folder,
        stdio: ["ignore", file, "pipe"],
        encoding: "utf8",
      });
      closeSync(file);
      return [result.status, result.stderr];
    }

    test.each(["export done", "list", "--help"])("%s says that its output was lost", (command) => {
      const sentence = "error: Cannot write to standard output: the disk is full. Free some space.\n";
      expect(printTo("/dev/full", command)).toEqual([3, sentence]);
    });

    test.each(["SIGINT", "SIGTERM"])("%s stops a hunt, which resumes once there is space", async (signal) => {
      provider.latencyMs = 100;
      const run = hunt(signal, "--concurrency", "1");
      const limitFiles = (size) => execFileSync("prlimit", ["--pid", `${run.child.pid}`, `--fsize=${size}:`]);
      let said = "";
      run.child.stderr.on("data", (text) => (said += text));
      await until("a reply", () => provider.calls.length > 2);
      limitFiles(0);
      await until("the trouble", () => said.includes(`Cannot write to ${join(folder, ".halluhunter")}`));
      run.child.kill(signal);
      await until("the stop", () => said.includes("could not be marked as paused"));
      const calls = provider.calls.length;
      limitFiles("unlimited");
      expect((await run).code).toBe(130);
      expect(provider.calls).toHaveLength(calls);

      provider.reset();
      const both = await Promise.all([1, 2].map(() => halluhunter(folder, ["resume", signal])));
      expect(both.map(({ code }) => code)).toEqual([0, 0]);
      expect(readRecords(join(folder, signal))).toHaveLength(30);
    });
  },
);
