import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { groupBy } from "../../libs/collections.ts";
import { chainKey, type QuestionJson } from "../../libs/domain/question.ts";
import { Authority, QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";
import { CHOICES, launch, right, wrong } from "./support.ts";

const folder = scratch();
const DRAW = { graph: "world", types: CHOICES, questions: 80, rounds: 1, questionSettings: { customerWords: true } };
let running: Awaited<ReturnType<typeof launch>>;

/** Every second lamp shares its alias with the next. */
async function importLamps(rise: number): Promise<void> {
  const rows = Array.from(
    { length: 60 },
    (_, i) => `Lamp L${i},${i < 20 ? `Duo${i >> 1}` : `Nick${i}`},${Math.round(100 * 1.1 ** i) + rise}`,
  );
  mkdirSync(join(folder, "lamps"), { recursive: true });
  writeFileSync(join(folder, "lamps", "lamps.csv"), ["Name,Alias,Price (USD)", ...rows].join("\n"));
  await running.importGraph(join(folder, "lamps"));
}

const recordsOf = async (huntId: string) => (await running.api.records.listRecords({ huntId, pageSize: 1000 })).records;
const pairsOf = async (huntId: string) =>
  [
    ...groupBy(await recordsOf(huntId), ({ question }) => `${question!.type}${chainKey(question!.facts)}`).values(),
  ].filter(({ length }) => length > 1);
const failsInLowerCase = (question: QuestionJson) => (question.wording === "lower-case" ? wrong : right)(question);

beforeAll(async () => {
  running = await launch(folder);
  await importLamps(0);
  await running.api.suites.createSuite({ name: "typed", settings: DRAW });
  await running.run("first", failsInLowerCase, { suite: "typed" });
});
afterAll(() => running.system.stop());

test("a round keeps its size, sends its questions bare, and repeats some with the same options in other words", async () => {
  const questions = (await recordsOf("first")).map(({ question }) => question!);
  expect(new Set(questions.map(({ id }) => id)).size).toBe(80);
  for (const { prompt, text } of questions) expect(prompt.split("\n")[0]).toBe(text);
  const pairs = await pairsOf("first");
  expect(pairs).toHaveLength(16);
  for (const [a, b] of pairs.map((pair) => pair.map(({ question }) => question!))) {
    expect(b).toMatchObject({ expected: a!.expected, candidates: a!.candidates });
    expect(b!.text).not.toBe(a!.text);
  }
});

test("an alias is used only if it fits one entity", async () => {
  const texts = (await recordsOf("first")).map(({ question }) => question!.text).join("\n");
  expect(texts).toMatch(/Nick\d/);
  expect(texts).not.toMatch(/duo/i);
});

test("the summary lists each fact that is right in one wording and wrong in another", async () => {
  const split = (await pairsOf("first")).filter(([a, b]) => a!.verdict!.kind !== b!.verdict!.kind);
  const { wordings } = (await running.api.hunts.getSummary({ huntId: "first" })).summary!;
  expect(split.length).toBeGreaterThan(0);
  expect(wordings).toMatchObject({ compared: 16, inconsistent: split.length, facts: { length: split.length } });
  for (const fact of wordings!.facts) {
    expect(fact.wrong).toMatchObject({ question: { wording: "lower-case" }, verdict: { kind: VerdictKind.INCORRECT } });
    expect(fact.right!.question!.facts).toEqual(fact.wrong!.question!.facts);
  }
});

test("a suite keeps both wordings of a fact that has changed", async () => {
  await importLamps(1);
  await running.run("second", right, { suite: "typed" });
  const records = await recordsOf("second");
  expect(records.filter(({ question }) => question!.replaces && question!.wording)).toHaveLength(80);
  expect(await pairsOf("second")).toHaveLength(16);
  const { comparison } = await running.api.comparisons.compareHunts({ a: "first", b: "second" });
  expect(comparison!.difference!.pairs).toBe(80);
});

test("an appeal's follow-ups are tidy, whatever the wording of the question", async () => {
  const world = writeWorld(folder);
  async function* files() {
    for (const file of readdirSync(world))
      yield { name: "world", file, data: readFileSync(join(world, file)), authority: Authority.PUBLIC };
  }
  await running.api.graphs.importGraph(files());
  const followUps: string[] = [];
  const reply = (question: QuestionJson) => {
    if (question.purpose === "appeal") followUps.push(question.text);
    return failsInLowerCase(question);
  };
  await running.run("appealed", reply, { ...DRAW, types: [QuestionType.MC], questions: 20 });
  expect(followUps.length).toBeGreaterThan(0);
  for (const text of followUps) expect(text).toMatch(/^(Is|Was|Does|Did) .*\?$/);
});
