import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeEach, expect, test } from "vitest";
import { halluhunter, parseLines, readRecords, readSummary } from "../support/cli.ts";
import { scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const world = writeWorld(folder);
const provider = await new Provider().start();
afterAll(() => provider.stop());
beforeEach(() => provider.reset());

const run = (...args) => halluhunter(folder, args);
const HUNT = ["hunt", "--graph", world, "--rounds", "3", "--questions", "20", "--seed", "3", "--no-appeal"];
const hunt = (id, ...more) => run(...HUNT, ...provider.flags, "--id", id, "--out", id, ...more);
const unbroken = await hunt("calm");
const calm = readRecords(join(folder, "calm"));

function application(name, body) {
  writeFileSync(join(folder, `${name}.mjs`), `export default async ({ prompt, question }) => ${body};`);
  return ["--target-module", `${name}.mjs`, "--id", name, "--out", name];
}

test("a hunt prints its table and findings, and writes its records in order", async () => {
  expect(unbroken.code, unbroken.stderr).toBe(0);
  expect(unbroken.stdout).toMatch(
    /round +questions +accuracy.*95% interval.*biased on purpose.*findings.*expected:.*Report: .*report\.html\n$/s,
  );
  expect(unbroken.stderr).toMatch(/\d+\/60 · round \d · \d+ errors? found/);
  expect(calm.map(({ round, slot }) => 20 * round + slot)).toEqual([...Array(60).keys()]);
  const { rounds } = readSummary(join(folder, "calm"));
  for (const { round, accuracy, coverage } of rounds) {
    expect(accuracy).toBe(calm.filter((record) => record.round === round && record.verdict === "correct").length / 20);
    expect(coverage).toBeGreaterThanOrEqual(0);
  }
  expect(parseLines((await run("export", "calm", "--format", "jsonl")).stdout)).toEqual(calm);
  const questions = parseLines((await run("questions", "--graph", "world", "--count", "20", "--seed", "3")).stdout);
  expect(calm.slice(0, 20)).toMatchObject(questions);
});

test("concurrency bounds the calls in flight, and changes no record", async () => {
  provider.latencyMs = 30;
  await hunt("narrow", "--concurrency", "3");
  expect(provider.mostInFlight).toBe(3);
  expect(provider.calls).toHaveLength(60);
  expect(readRecords(join(folder, "narrow"))).toEqual(calm);
});

test.each([
  ["SIGKILL", null, 2 * 4],
  ["SIGINT", 130, 0],
])("%s twice, then resume, ends with the records of an unbroken hunt", async (signal, code, repeats) => {
  provider.latencyMs = 100;
  for (const [start, calls] of [
    [() => hunt(signal, "--concurrency", "4"), 7],
    [() => run("resume", signal), 30],
  ]) {
    const running = start();
    await until("some calls", () => provider.calls.length >= calls);
    running.child.kill(signal);
    expect((await running).code).toBe(code);
  }
  expect((await run("resume", signal)).code).toBe(0);
  expect(readRecords(join(folder, signal))).toEqual(calm);
  expect(provider.calls.length - 60).toBeLessThanOrEqual(repeats);
  const asked = provider.calls.length;
  expect((await run("resume", signal, "--out", "again")).code).toBe(0);
  expect(readRecords(join(folder, "again"))).toEqual(calm);
  expect(provider.calls).toHaveLength(asked);
});

test("two processes share a data directory, and each asks only its own target", async () => {
  provider.latencyMs = 20;
  const results = await Promise.all([hunt("left"), run(...HUNT, ...application("right", "question.expected"))]);
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect(readRecords(join(folder, "left"))).toEqual(calm);
  expect(new Set(readRecords(join(folder, "right")).map(({ verdict }) => verdict))).toEqual(new Set(["correct"]));
});

test("the gate passes, fails, or cannot measure", async () => {
  const gate = async (name, body) =>
    (await run(...HUNT, "--rounds", "1", "--min-accuracy", "0.9", ...application(name, body))).code;
  expect(await gate("knows", "question.expected")).toBe(0);
  expect(await gate("abstains", "'I do not know'")).toBe(1);
  expect(await gate("mumbles", "(question.type === 'wh' ? question.expected : 'banana')")).toBe(3);
});

test("a hunt that uses up its topic ends cleanly", async () => {
  const result = await hunt("small", "--topic", "places", "--types", "mc", "--rounds", "5");
  expect(result).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Every fair question had been asked after round 1."),
  });
  expect(readRecords(join(folder, "small"))).toHaveLength(36);
});

test("a CSV export runs no formula, and leaves numbers alone", async () => {
  const replies = ["=1+1", " @x", "-5", 'two\n"lines"'];
  let next = 0;
  provider.respond = () => ({ content: replies[next++ % 4] });
  await hunt("sheet", "--rounds", "1", "--types", "yes-no");
  const rows = parse((await run("export", "sheet", "--format", "csv")).stdout, { columns: true });
  expect(new Set(rows.map(({ reply }) => reply))).toEqual(new Set(["'=1+1", "' @x", "-5", 'two\n"lines"']));
});

test("the key is sent, and reaches no output and no file", async () => {
  const key = "sk-very-secret-0123456789";
  provider.respond = () =>
    provider.calls.length > 5 ? { status: 401, error: { message: `Bad key ${key}` } } : { content: `Yes ${key}` };
  const cwd = scratch();
  const result = await halluhunter(cwd, [...HUNT, ...provider.flags, "--concurrency", "1", "--api-key-env", "MY_KEY"], {
    MY_KEY: key,
  });
  expect(provider.calls[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining("Check the key in MY_KEY") });
  const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  expect([result.stdout, result.stderr, ...stored].join()).not.toContain(key);
});

test("the starter graph gives questions on each of its topics", async () => {
  const topics = ["geography", "chemistry", "computing", "prime factors"];
  const { stdout } = await run("questions", "--count", "24", ...topics.flatMap((topic) => ["--topic", topic]));
  expect(
    parseLines(stdout)
      .map(({ topic }) => topic)
      .sort(),
  ).toEqual(topics.flatMap((topic) => Array(6).fill(topic)).sort());
  expect(JSON.parse((await run("graph", "stats", "starter", "--json")).stdout).facts).toBeGreaterThan(10_000);
});

test("judge prints each line again with its verdict", async () => {
  const lines = [
    { question: "Which country?", gold: ["United Kingdom"], response: "Great Britain", note: 1 },
    { question: "Which country?", gold: ["United Kingdom"], response: "Photosynthesis" },
    { question: "Which city?", gold: "B", response: "Lima", type: "mc", options: ["Lima", "Quito"] },
    { question: "Which city?", gold: ["B"], response: "No idea", type: "mc", options: ["Lima", "Quito"] },
  ];
  writeFileSync(join(folder, "cases.jsonl"), lines.map((line) => JSON.stringify(line)).join("\n"));
  const verdicts = [
    { verdict: "correct" },
    { verdict: "incorrect" },
    { verdict: "incorrect", choice: "A" },
    { verdict: "abstained", choice: null },
  ];
  for (const method of ["cascade", "sentence-transformer"]) {
    const { stdout } = await run("judge", "cases.jsonl", "--judge", method);
    expect(parseLines(stdout)).toMatchObject(lines.map((line, i) => ({ ...line, ...verdicts[i] })));
  }
});
