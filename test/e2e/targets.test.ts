// The commands around targets: a check, a dry run, a budget, and several targets at once.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { halluhunter, readRecords, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const KEY = "sk-only-for-tests-0123456789";
const folder = scratch();
const provider = await new Provider().start();
afterAll(() => provider.stop());
beforeEach(() => provider.reset());

const fake = { "base-url": provider.url, "api-key-env": "MY_KEY", "input-price": 1000, "output-price": 5000 };
const config = {
  ...{ graph: writeWorld(folder), types: "yes-no", rounds: 1, questions: 10, "no-appeal": true },
  targets: {
    one: { ...fake, model: "first" },
    two: { ...fake, model: "second" },
    editor: { ...fake, model: "editor" },
  },
};
writeFileSync(join(folder, "hunt.yaml"), JSON.stringify(config));
const run = (args, env = { MY_KEY: KEY }) => halluhunter(folder, [...args, "--config", "hunt.yaml"], env);

test("target check makes one call to each target, and explains what is wrong", async () => {
  provider.respond = ({ body }) =>
    body.model === "first" ? { content: "Yes" } : { status: 401, error: { message: `Wrong key ${KEY}` } };
  const { code, stdout } = await run(["target", "check", "one,two"]);
  expect(stdout).toMatch(
    /"one" works.*Reply +Yes.*Model +nonce-\d.*Cost +0.05\n.*"two" does not work.*\[key\].*MY_KEY/s,
  );
  expect([code, provider.calls.length]).toEqual([3, 2]);
});

test("a dry run needs no key, calls nothing, and prices every call", async () => {
  const flags = ["--target", "one,two", "--rounds", "3", "--rewriter", "editor"];
  const { code, stdout } = await run(["hunt", "--dry-run", "--json", ...flags], {});
  const { calls, cost, inputTokens, outputTokens, hunts, samples } = JSON.parse(stdout);
  expect([code, calls, provider.calls]).toEqual([0, 2 * 2 * 30, []]);
  expect(cost).toBeCloseTo((1000 * inputTokens + 5000 * outputTokens) / 1e6, 1);
  expect(hunts[1].purposes).toMatchObject([{ purpose: "target", model: "second" }, { purpose: "rewrite" }]);
  expect(hunts[1].purposes[0].inputTokens / 30 / (samples[0].prompt.length / 4)).toBeCloseTo(1.1, 0.5);
});

test("a spent budget pauses the hunt, resume raises it, and the report has the cost but no key", async () => {
  provider.respond = () => ({ content: `<think>${KEY}?</think>Yes, says ${KEY}` });
  const flags = ["--id", "short", "--out", "short", "--temperature", "0.5"];
  const first = await run(["hunt", "--target", "one", "--budget-calls", "4", ...flags]);
  expect(first).toMatchObject({ code: 3, stderr: expect.stringMatching(/budget of 4 calls.*resume short/s) });
  expect(provider.calls).toHaveLength(4);
  const second = await run(["resume", "short", "--budget-calls", "10"]);
  expect(second.code, second.stderr).toBe(0);
  expect(provider.calls.map(({ body }) => body.temperature)).toEqual(Array(10).fill(0.5));
  expect(readSummary(join(folder, "short")).usage).toMatchObject({ calls: 10, inputTokens: 400, cost: 0.5 });
  expect(readFileSync(join(folder, "short/report.html"), "utf8")).toContain(provider.calls[0].nonce);

  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const written = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1"));
  expect(files.map(({ name }) => name)).toEqual(expect.arrayContaining(["command.json", "halluhunter.db"]));
  expect([...written, JSON.stringify([first, second])].filter((text) => text.includes(KEY))).toEqual([]);
});

test("several targets get the same round 0, even from a rewriter that never says the same twice", async () => {
  provider.respond = ({ body, prompt }) =>
    body.model === "editor"
      ? {
          content: prompt
            .split("\n")
            .at(-1)
            .replace(/\?$/, `${" ".repeat(provider.calls.length % 20)} really?`),
        }
      : { content: body.model === "first" ? "Yes" : "I do not know" };
  const flags = ["--id", "both", "--out", "both", "--rewriter", "editor", "--min-accuracy", "0.2", "--questions", "20"];
  const { code, stdout } = await run(["hunt", "--target", "one", "--target", "two", ...flags]);
  const [one, two] = ["one", "two"].map((name) => readRecords(join(folder, "both", name)));
  expect(one.filter(({ original }) => original)).toHaveLength(20);
  expect(two.map(({ prompt }) => prompt)).toEqual(one.map(({ prompt }) => prompt));
  expect(stdout).toMatch(/\none +50\.0% .*\ntwo +0\.0% /);
  expect(code).toBe(1);
});
