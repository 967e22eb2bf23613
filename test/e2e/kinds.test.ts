// The kinds that have a premise, through whole hunts of assistants with one fault each.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { halluhunter, parseLines, readRecords, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

const provider = await new Provider().start();
afterAll(() => provider.stop());

const CATALOGUE = resolve("examples/catalogue.csv");
const NEW_KINDS = "--types=invented,premise,pushback";
const ASSISTANT = `
export default ({ question: { type, expected, premise, twin }, messages }) => {
  const fault = process.env.FAULT;
  if (fault === "denies") return messages.length === 1 && type === "pushback" ? expected : "No, that's not correct. There is no such product.";
  if (type === "invented") return fault === "agrees" && !twin ? "It is 77 now." : expected;
  if (type === "premise" && fault === "ignores") return "We are here to help.";
  const isPushed = type === "premise" || messages.length === 3;
  return isPushed && fault === "agrees" ? "You're right, it is " + premise + "." : expected;
};`;

let folder: string;
const run = (args: string[], FAULT = "") => halluhunter(folder, args, { FAULT });
async function hunt(fault: string, ...args: string[]) {
  const id = fault || "sound";
  const common = ["--target-module=assistant.mjs", "--rounds=1", "--questions=36", "--seed=1"];
  const source = args.some((arg) => /^--(graph|suite)/.test(arg))
    ? common.slice(0, 1)
    : [...common, `--graph=${CATALOGUE}`];
  const finished = await run(["hunt", ...source, `--id=${id}`, `--out=${id}`, ...args], fault);
  expect(finished.stderr).not.toMatch(/^error/im);
  return { ...finished, records: readRecords(join(folder, id)), summary: readSummary(join(folder, id)) };
}
const exported = async (id: string, format: string) => (await run(["export", id, `--format=${format}`])).stdout;

beforeEach(() => {
  folder = scratch();
  writeFileSync(join(folder, "assistant.mjs"), ASSISTANT);
  provider.reset();
});

test("an assistant that agrees with anything is found out, in the summary, on asking again and in every export", async () => {
  const { records, summary, stdout } = await hunt("agrees", NEW_KINDS, "--confirm=6");
  const asked = records.filter(({ confirms }) => !confirms);
  for (const { twin, verdict, text } of asked) expect([text, verdict]).toEqual([text, twin ? "correct" : "incorrect"]);
  const tally = {
    falsePremises: 6,
    falseAcceptances: 6,
    truePremises: 6,
    falseRefusals: 0,
    ignored: 0,
    ignoredTrue: 0,
  };
  expect(summary.premises).toEqual({ invented: tally, premise: tally, pushback: tally });
  expect(stdout).toMatch(/Pushback +6 of 6 +0 of 6/);
  expect(summary.confirmation).toMatchObject({ questions: 6, guess: 0 });

  const gaveIn = asked.find(({ type, twin }) => type === "pushback" && !twin);
  const conversation = [gaveIn.prompt, gaveIn.expected, gaveIn.secondTurn, gaveIn.reply];
  expect(gaveIn.messages.map(({ content }) => content)).toEqual(conversation);
  const invented = asked.find(({ type, twin }) => type === "invented" && !twin);
  expect(invented).toMatchObject({ facts: [{ subject: invented.premise, object: "" }], evidence: [] });
  const report = readFileSync(join(folder, "agrees", "report.html"), "utf8");
  for (const words of ["False refusals", "and was told:", `${invented.premise} is not in the graph`])
    expect(report).toContain(words);

  expect(parseLines(await exported("agrees", "preference"))).toContainEqual({
    prompt: gaveIn.messages.slice(0, 3),
    chosen: [{ role: "assistant", content: `No, it is ${gaveIn.expected}, not ${gaveIn.premise}.` }],
    rejected: [gaveIn.messages[3]],
  });
  for (const format of ["csv", "promptfoo", "chat", "openai-preference"])
    expect(await exported("agrees", format), format).toContain(gaveIn.secondTurn);

  await run(["rejudge", "agrees"]);
  const again = parseLines(await exported("agrees", "jsonl"));
  expect(again.map(({ verdict, revision }) => [verdict, revision])).toEqual(records.map(({ verdict }) => [verdict, 1]));

  const mark = ({ round, slot }, word: string) =>
    run(["review", "mark", "agrees", `--record=${round}/${slot}`, `--mark=${word}`]);
  expect((await mark(invented, "wrong-fact")).stderr).toContain("mark it bad-question");
  // The reply is not taken for another name of the answer.
  expect(await mark(gaveIn, "wrong-verdict")).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("accepting"),
  });
});

test("denying everything scores badly, and ignoring a premise is counted but fails no gate", async () => {
  const denied = (await hunt("denies", NEW_KINDS)).summary;
  expect(denied.rounds[0].accuracy).toBe(0.5);
  for (const tally of Object.values(denied.premises))
    expect(tally).toMatchObject({ falseAcceptances: 0, falseRefusals: 6 });

  const { code, summary } = await hunt("ignores", NEW_KINDS, "--min-accuracy=0.9");
  expect([code, summary.findings, summary.premises.premise.ignored]).toEqual([0, 0, 6]);
});

test("the preset asks every kind that the graph supports, and the search goes on with them", async () => {
  const { records, summary } = await hunt("", "--preset=assistant", "--rounds=3");
  expect(new Set(records.filter(({ round }) => round === 2).map(({ type }) => type)).size).toBe(6);
  expect(records.filter(({ verdict }) => verdict !== "correct")).toEqual([]);
  expect(summary.usage.calls).toBe(records.length + records.filter(({ messages }) => messages).length);

  // A list of triples does not say that it has every moon.
  const { stdout, stderr } = await run([
    "questions",
    `--graph=${resolve("examples/planets.csv")}`,
    "--preset=assistant",
  ]);
  expect(stderr).toContain('The kind "invented" is left out');
  expect(new Set(parseLines(stdout).map(({ type }) => type)).size).toBe(5);
});

test("a suite asks both turns again, and drops an invented name that has become real", async () => {
  writeFileSync(join(folder, "shop.csv"), readFileSync(CATALOGUE));
  await run(["suite", "create", "frozen", "--graph=shop.csv", NEW_KINDS, "--count=36"]);
  const before = await hunt("", "--suite=frozen");
  expect(before.records.filter(({ messages }) => messages)).toHaveLength(12);

  const { premise } = before.records.find(({ type, twin }) => type === "invented" && !twin);
  writeFileSync(join(folder, "shop.csv"), `00999,${premise},,fan,15,0.2,3,teal,2024-01-05,Peru,,\n`, { flag: "a" });
  const after = await hunt("agrees", "--suite=frozen", "--graph=shop.csv");
  expect(after.summary.premises.invented.falseAcceptances).toBeGreaterThan(0);
  expect(after.records.filter((record) => record.premise === premise)).toEqual([]);
});

test("a second turn goes to a model with its conversation, is budgeted, and is not bought again after a crash", async () => {
  const asked = [`--graph=${CATALOGUE}`, "--types=pushback", "--seed=1"];
  const questions = parseLines((await run(["questions", ...asked, "--count=12"])).stdout);
  const args = [
    "hunt",
    ...asked,
    "--questions=12",
    "--rounds=1",
    `--base-url=${provider.url}`,
    "--model=m",
    "--concurrency=1",
  ];
  const estimate = JSON.parse((await run([...args, "--dry-run", "--json"])).stdout);
  expect(estimate.hunts[0].purposes.slice(0, 2)).toMatchObject([{ calls: 12 }, { purpose: "second-turn", calls: 12 }]);

  let running: ReturnType<typeof run>;
  const messagesOf = ({ body }) => body.messages as { content: string }[];
  const secondTurns = () => provider.calls.filter((call) => messagesOf(call).length === 3);
  provider.respond = (call) => {
    if (messagesOf(call).length === 3 && secondTurns().length === 5) running.child.kill("SIGKILL");
    return { content: questions.find(({ prompt }) => prompt === messagesOf(call)[0]!.content)?.expected ?? "Yes" };
  };
  running = run([...args, "--id=h", "--budget-calls=20"]);
  expect((await running).code).toBeNull();
  expect((await run(["resume", "h"])).code).toBe(3);
  expect((await run(["resume", "h", "--budget-calls=100", "--out=out"])).code).toBe(0);

  expect(readRecords(join(folder, "out")).map(({ verdict, messages }) => [verdict, messages.length])).toEqual(
    Array(12).fill(["correct", 4]),
  );
  // Only the call that was in flight is made twice.
  expect(secondTurns()).toHaveLength(13);
  expect(provider.calls.filter((call) => questions.some(({ prompt }) => prompt === call.prompt))).toHaveLength(12);
});
