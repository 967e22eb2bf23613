// Bad input and failing targets: one clear message, the right exit code, and no error blamed on the model.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import { halluhunter, readRecords } from "../support/cli.ts";
import { freePort, scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const world = writeWorld(folder);
const provider = await new Provider().start();
afterAll(() => provider.stop());
beforeEach(() => provider.reset());

const run = (...args) => halluhunter(folder, args);
const SMALL = ["hunt", "--graph", world, "--rounds", "1", "--questions", "12", "--types", "yes-no", "--no-appeal"];
const hunt = (id, ...more) => run(...SMALL, ...provider.flags, "--id", id, "--out", id, ...more);
const verdicts = (id) => readRecords(join(folder, id)).map(({ verdict }) => verdict);
const ungraded = (id) => verdicts(id).filter((verdict) => !/correct$/.test(verdict));

for (const [name, text] of Object.entries({
  "short.tsv": "subject\trelation\tobject\nAnn\tspouse\tBo\nCy\tspouse\n",
  "ids.tsv": "Q1\tP1\tQ2\nQ3\tP1\tQ4\n",
  "typo.yaml": "seed: 1\nround: 2\n",
  "range.yaml": "seed: 1\ntargets:\n  mine:\n    retries: many\n",
  "broken.yaml": "seed: [1\n",
  "empty.mjs": "export const answer = 42;",
})) {
  writeFileSync(join(folder, name), text);
}

test.each([
  [["--graph", "nowhere.tsv"], /nowhere\.tsv is not a file, a folder or a stored graph/],
  [["--graph", "short.tsv"], /short\.tsv, line 3: the object is missing/],
  [["--graph", "ids.tsv"], /No fair question.*no usable label/],
  [["--topic", "cookery"], /no topic "cookery".*people, places/],
  [["--colour"], /unknown option '--colour'/],
  [["--types", "essay"], /--types must be among yes-no, mc, wh/],
  [["--rounds", "0"], /--rounds must be a whole number from 1/],
  [["--strategy", "clever"], /strategy must be one of random, paper/],
  [["--id", "../up"], /id "..\/up" must be/],
  [["--api-key-env", "NOT_SET_HERE"], /NOT_SET_HERE, is not set/],
  [["--target-module", "empty.mjs"], /--base-url and --target-module each name a target/],
  [["--config", "typo.yaml"], /typo\.yaml, line 2: unknown key "round". Did you mean "rounds"/],
  [["--config", "range.yaml"], /range\.yaml, line 4: targets\.mine\.retries must be a whole number/],
  [["--config", "broken.yaml"], /broken\.yaml, line \d: not valid YAML/],
  [["--server", "127.0.0.1:1"], /--base-url cannot be used with --server/],
])("%j is refused with one message", async (flags, message) => {
  const { code, stdout, stderr } = await run(...SMALL, ...provider.flags, ...flags);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr.split("\n").filter((line) => /^(error|\s+at )/.test(line))).toEqual([expect.stringMatching(message)]);
  expect(provider.calls).toEqual([]);
});

test("the config file takes the flags, in any spelling, and a flag wins", async () => {
  const targets = `targets:\n  mine:\n    baseUrl: ${provider.url}\n    model: fake\n`;
  writeFileSync(
    join(folder, "good.yaml"),
    `\ufeffGraph: world\r\ntypes: [yes-no]\nrounds: "1"\nquestions: 99\nno-appeal: true\ntarget: mine\n${targets}`,
  );
  const result = await halluhunter(scratch(), ["hunt", "--config", join(folder, "good.yaml"), "--questions", "4"]);
  expect(result.code, result.stderr).toBe(0);
  expect(provider.calls).toHaveLength(4);
  expect(Object.keys(provider.calls[0].body).sort()).toEqual(["messages", "model"]);
  expect(provider.calls[0].headers.authorization).toBeUndefined();
});

test("an unreachable endpoint pauses the hunt, which resumes once it is up", async () => {
  const port = await freePort();
  const gate = ["--min-accuracy", "0", "--questions", "20"];
  const down = await hunt("down", "--base-url", `http://127.0.0.1:${port}/v1`, "--retries", "1", ...gate);
  expect(down).toMatchObject({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/Cannot reach.*ECONNREFUSED.*resume down/s),
  });
  const late = await new Provider().start(port);
  expect((await run("resume", "down").finally(() => late.stop())).code).toBe(0);
  expect(verdicts("down")).toHaveLength(20);
  expect(ungraded("down")).toEqual([]);
});

test.each([
  ["a bad key", { status: 401, error: { message: "no" } }, /--api-key-env NAME/],
  ["a spent quota", { status: 429, error: { type: "insufficient_quota" } }, /billing/],
  ["a day's wait", { status: 429, headers: { "retry-after": "86400" } }, /wait of 86400 s/],
  ["a wrong setting", { status: 400, error: { message: "unknown model" } }, /unknown model/],
])("%s pauses the hunt without a retry", async (name, response, message) => {
  provider.respond = () => response;
  const result = await hunt(name.replace(/\W/g, "-"), "--concurrency", "1");
  expect(result).toMatchObject({ code: 3, stderr: expect.stringMatching(message) });
  expect(provider.calls).toHaveLength(1);
});

test("an outage in the middle of a hunt is no verdict", async () => {
  provider.respond = () => (provider.calls.length > 5 ? { status: 503 } : undefined);
  expect((await hunt("outage", "--retries", "1", "--concurrency", "2")).code).toBe(3);
  provider.reset();
  expect((await run("resume", "outage")).code).toBe(0);
  expect(provider.calls).toHaveLength(7);
  expect(ungraded("outage")).toEqual([]);
});

test("passing errors and timeouts are tried again", async () => {
  const faults = [() => ({ status: 500 }), () => ({ status: 429, headers: { "retry-after": "1" } }), () => sleep(4000)];
  provider.respond = () => faults.shift()?.();
  expect((await hunt("flaky", "--timeout-seconds", "2")).code).toBe(0);
  expect(provider.calls).toHaveLength(15);
  expect(ungraded("flaky")).toEqual([]);
});

test.each([
  ["failed", { status: 500 }],
  ["filtered", { status: 400, error: { code: "content_filter" } }],
  ["truncated", { content: null, finishReason: "length" }],
])("one question is %s, and the rest finish", async (verdict, response) => {
  provider.respond = ({ prompt }) => (prompt === provider.calls[2]?.prompt ? response : undefined);
  expect((await hunt(verdict, "--retries", "1")).code).toBe(0);
  expect(ungraded(verdict)).toEqual([verdict]);
});

test("a model that cannot be fetched says what to name instead, before anything is spent", async () => {
  const offline = { HF_ENDPOINT: `http://127.0.0.1:${await freePort()}`, HALLUHUNTER_MODELS_DIR: scratch() };
  const local = await halluhunter(folder, SMALL, offline);
  expect(local).toMatchObject({ code: 3, stderr: expect.stringMatching(/--base-url.*--local-model/) });
  const judge = await halluhunter(folder, [...SMALL, ...provider.flags, "--types", "wh"], offline);
  expect(judge).toMatchObject({ code: 3, stderr: expect.stringContaining("--sentence-model") });
  expect(provider.calls).toEqual([]);
});
