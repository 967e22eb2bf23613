import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { chainKey } from "../../libs/domain/question.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { Outcome } from "../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { SuiteSource } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";
import { CHOICES, launch, missing, right, target, wrong } from "./support.ts";

const DRAW = { graph: "world", types: CHOICES, questions: 100, seed: 3 };
const folder = scratch();
const world = writeWorld(folder);
let running: Awaited<ReturnType<typeof launch>>;
let api: typeof running.api;
let firstVersion: string;

async function questionsOf(name) {
  const all = [];
  for await (const { questions } of api.suites.exportSuite({ name })) all.push(...questions);
  return all;
}
const compare = async (a, b, more = {}) => (await api.comparisons.compareHunts({ a, b, ...more })).comparison;
const findingsOf = async (huntId) =>
  (await api.records.listRecords({ huntId, verdict: VerdictKind.INCORRECT, pageSize: 1000 })).records;

beforeAll(async () => {
  running = await launch(folder);
  api = running.api;
  firstVersion = await running.importGraph(world);
  await api.suites.createSuite({ name: "core", settings: DRAW });
  await running.run("good", missing(0.1), { suite: "core" });
  await running.run("bad", missing(0.4), { suite: "core" });
});
afterAll(() => running.system.stop());

test("a run asks the frozen questions, whatever else its settings say", async () => {
  const { hunt } = await running.run("frozen", right, { suite: "core", seed: 9, rounds: 4, questions: 7 });
  expect(target.asked.toSorted()).toEqual((await questionsOf("core")).map(({ id }) => id).sort());
  expect(hunt).toMatchObject({ judged: 100, manifest: { suite: { name: "core" }, settings: { rounds: 1 } } });
});

test("a name keeps its questions", async () => {
  expect((await api.suites.createSuite({ name: "core", settings: DRAW })).suite.createdBy).toBe("ada");
  await expect(api.suites.createSuite({ name: "core", settings: { ...DRAW, seed: 4 } })).rejects.toThrow("already");
});

test("a comparison pairs the questions, and shows what broke", async () => {
  const [before, after] = [await findingsOf("good"), await findingsOf("bad")];
  const comparison = await compare("good", "bad", { margin: 0.02, examples: 5 });
  expect(comparison.difference).toMatchObject({ pairs: 100, broke: after.length - before.length, mended: 0 });
  expect(comparison).toMatchObject({ outcome: Outcome.WORSE, caveats: [], a: { tally: { incorrect: before.length } } });
  expect(comparison.broke).toHaveLength(5);
  for (const { a, b } of comparison.broke) {
    expect([a.question.id, a.verdict.kind, b.verdict.kind]).toEqual([
      b.question.id,
      VerdictKind.CORRECT,
      VerdictKind.INCORRECT,
    ]);
  }
  expect((await compare("bad", "good", { margin: 0.02 })).outcome).toBe(Outcome.BETTER);
});

test("rounds after the first are never compared", async () => {
  const adaptive = { ...DRAW, strategy: "random", rounds: 2, questions: 20 };
  await running.run("adaptive-1", missing(0.5), adaptive);
  await running.run("adaptive-2", missing(0.5), adaptive);
  const comparison = await compare("adaptive-1", "adaptive-2", { margin: 0.02 });
  expect(comparison).toMatchObject({ difference: { pairs: 20 }, outcome: Outcome.INCONCLUSIVE });
  expect(comparison.questionsNeeded).toBeGreaterThan(100);
  expect(comparison.caveats).toEqual([expect.stringContaining("Only round 0")]);
  await running.run("apart", right, { ...adaptive, rounds: 1, hops: [2] });
  await expect(compare("adaptive-1", "apart")).rejects.toThrow("share no question");
});

test("a comparison warns of different judges, until one side is judged again", async () => {
  await running.run("strict", right, { suite: "core", judge: { tolerance: 0 } });
  expect((await compare("good", "strict")).caveats).toEqual([expect.stringContaining("judged with different")]);
  for await (const _ of api.rejudging.rejudgeHunt({ id: "strict", judge: { tolerance: 0.02 } }));
  expect(await compare("good", "strict")).toMatchObject({ caveats: [], difference: { pairs: 100, broke: 0 } });
});

test("many ungraded replies leave a comparison inconclusive", async () => {
  await running.run(
    "mumbles",
    missing(0.4, () => "banana"),
    { suite: "core" },
  );
  const comparison = await compare("bad", "mumbles", { margin: 0.5 });
  expect(comparison).toMatchObject({ outcome: Outcome.INCONCLUSIVE, caveats: [expect.stringContaining("ungraded")] });
  expect(comparison.ungraded + comparison.difference.pairs).toBe(100);
});

test("a suite of one target's errors says whom it favours", async () => {
  await api.suites.createSuite({ name: "errors", source: SuiteSource.FINDINGS, huntId: "bad" });
  const ids = (await findingsOf("bad")).map(({ question }) => question.id);
  expect((await questionsOf("errors")).map(({ id }) => id)).toEqual(ids);
  await running.run("errors-1", wrong, { suite: "errors" });
  expect((await compare("bad", "errors-1")).caveats).toEqual([
    expect.stringMatching(/errors of app.mjs.*favours every other/),
  ]);
});

test("the same facts come in other types, and the control shares none of them", async () => {
  const findings = (await findingsOf("bad")).map(({ question }) => question);
  const chains = new Set(findings.map(({ facts }) => chainKey(facts)));
  const trained = new Set(findings.map(({ type, facts }) => `${type} ${chainKey(facts)}`));
  await api.suites.createSuite({ name: "same", source: SuiteSource.SAME_FACTS, huntId: "bad" });
  await api.suites.createSuite({ name: "control", source: SuiteSource.CONTROL, huntId: "bad" });
  const [same, control] = [await questionsOf("same"), await questionsOf("control")];
  expect(same.length).toBeGreaterThan(findings.length);
  expect(same.some(({ type }) => type === QuestionType.WH)).toBe(true);
  expect(
    same.filter(({ type, facts }) => !chains.has(chainKey(facts)) || trained.has(`${type} ${chainKey(facts)}`)),
  ).toEqual([]);
  expect(control).toHaveLength(findings.length);
  expect(control.filter(({ facts }) => chains.has(chainKey(facts)))).toEqual([]);
});

test("questions that review rejects or whose facts are gone are retired from both sides, and counted", async () => {
  const questions = await questionsOf("core");
  const alone = questions.filter(
    ({ facts }) => questions.filter((other) => other.facts[0].subject === facts[0].subject).length === 1,
  );
  const rejected = (await findingsOf("bad")).find(({ question }) => alone.some(({ id }) => id === question.id));
  await api.reviews.reviewRecord({ huntId: "bad", round: 0, slot: rejected.slot, mark: ReviewMark.BAD_QUESTION });
  const members = alone.filter(({ id, facts }) => id !== rejected.question.id && facts[0].relation === "member");
  const [gone, untouched] = members.filter(({ expected }) => expected === "Yes");
  const nowTrue = members.find(({ expected }) => expected === "No");
  const triples = join(world, "triples.tsv");
  writeFileSync(triples, readFileSync(triples, "utf8").replace(`\n${chainKey(gone.facts)}\n`, "\n"));
  // A second guild makes a false statement true, and leaves a true one true.
  appendFileSync(triples, `${nowTrue.facts[0].subject}\tmember\t${nowTrue.candidates[0]}\n`);
  const other = members.find(({ facts }) => facts[0].object !== untouched.facts[0].object).facts[0].object;
  appendFileSync(triples, `${untouched.facts[0].subject}\tmember\t${other}\n`);
  const secondVersion = await running.importGraph(world);

  const retired = { "review rejected the question": 1, "its fact is gone": 1 };
  expect(await compare("good", "bad")).toMatchObject({ retired, graph: secondVersion, difference: { pairs: 98 } });
  expect((await compare("good", "bad", { graph: firstVersion })).difference.pairs).toBe(99);

  const { hunt, gate } = await running.run("later", right, { suite: "core", gate: { minAccuracy: 1 } });
  expect(hunt.manifest.settings.graph).toBe(secondVersion);
  expect(
    questions
      .filter(({ id }) => !target.asked.includes(id))
      .map(({ id }) => id)
      .sort(),
  ).toEqual([rejected.question.id, gone.id, nowTrue.id].sort());
  expect(gate).toMatchObject({ retired, renewed: [{ asked: 1, missed: 0 }] });
  expect(await compare("good", "later")).toMatchObject({ retired, difference: { pairs: 98 } });
  await running.run("later-2", right, { suite: "core" });
  expect((await compare("later", "later-2")).retired).toEqual({ "before either run": 2 });
});

test("a suite pins its version of the graph until it is deleted", async () => {
  appendFileSync(join(world, "triples.tsv"), "e1\tmember\te150\ne1\tmember\te151\n");
  const graph = await running.importGraph(world);
  await api.suites.createSuite({ name: "pins", settings: { ...DRAW, questions: 4 } });
  await expect(api.hunts.deleteGraph({ graph })).rejects.toThrow('the suite "pins" pins it');
  await api.suites.deleteSuite({ name: "pins" });
  expect((await api.hunts.deleteGraph({ graph })).deleted).toEqual([graph]);
});

test("a suite outlives a topic that a new version of its graph drops", async () => {
  await api.suites.createSuite({ name: "topical", settings: { ...DRAW, topics: ["people", "places"], questions: 20 } });
  writeFileSync(join(world, "topics.tsv"), "name\tdomain\tcriteria\nplaces\tsociety\ttype: town | guild\n");
  await running.importGraph(world);

  const { hunt, gate } = await running.run("dropped", wrong, {
    suite: "topical",
    gate: { minTopicAccuracy: { "*": 0.5 } },
  });
  expect(hunt).toMatchObject({ state: HuntState.FINISHED, judged: 20 });
  expect(gate.checks.map(({ name }) => name)).toEqual(["accuracy on people", "accuracy on places"]);

  await api.suites.createSuite({ name: "dropped-same", source: SuiteSource.SAME_FACTS, huntId: "dropped" });
  expect((await questionsOf("dropped-same")).map(({ topic }) => topic)).toContain("people");
});
