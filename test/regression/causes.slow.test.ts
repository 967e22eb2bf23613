// Causes, problems and rules, through the real services.
import { afterAll, beforeAll, expect, test } from "vitest";
import { today } from "../../libs/days.ts";
import { causes } from "../../libs/domain/causes.ts";
import type { QuestionJson } from "../../libs/domain/question.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { scratch } from "../support/processes.ts";
import { launch, right } from "./support.ts";

const { PASSED, FAILED, UNMEASURED } = GateState;
const NAMES = ["Orbit 4", "Orbit 5", "Kite Air", "Kite Max", "Fern", "Halo", "Juno", "Pico"];
const PRICES = [137, 242, 353, 468, 571, 684, 795, 816];
const catalogue = (rise: number): string =>
  ["Product,Price (USD),Weight (kg)", ...NAMES.map((name, i) => `${name},${PRICES[i] + rise},${2 ** i}.5`)].join("\n");

let services: Awaited<ReturnType<typeof launch>>;
let first: string;
let hunts = 0;

async function load(text: string, name = "shop", mapping?: string): Promise<string> {
  async function* files() {
    yield { name, file: "shop.csv", data: Buffer.from(text), options: { mapping } };
  }
  return (await services.api.graphs.importGraph(files())).graph.version;
}

async function hunt(reply: (question: QuestionJson) => string, settings = {}) {
  const id = `h${hunts++}`;
  const usual = { graph: "shop", types: [QuestionType.WH], rounds: 1, questions: 50, strategy: "random", seed: "1" };
  // Unlike the cascade, this method needs no model.
  const judge = { method: "levenshtein", threshold: 1, noAppeal: true };
  const { gate } = await services.run(id, reply, { ...usual, judge, ...settings });
  const { records } = await services.api.records.listRecords({ huntId: id, pageSize: 1000 });
  const { problems } = (await services.api.hunts.getSummary({ huntId: id })).summary;
  return { id, gate, records, problems, verdicts: records.flatMap(({ verdict }) => (verdict.cause ? verdict : [])) };
}

/** Right, except for prices. */
const pricing = (priceOf: (row: number) => number) => (question: QuestionJson) => {
  const [{ subject, relation }] = question.labels;
  return relation === "price" ? `${priceOf(NAMES.indexOf(subject))} USD` : question.expected;
};
const stale = pricing((row) => PRICES[row]);

beforeAll(async () => {
  services = await launch(scratch());
  first = await load(catalogue(0));
  await load(catalogue(10));
});
afterAll(() => services.system.stop());

test("the prices of an earlier version are one problem, and stay so when judged again", async () => {
  const { id, problems, verdicts } = await hunt(stale);
  expect(verdicts.map(({ causeDetail }) => causeDetail)).toMatchObject(
    Array(8).fill({ version: first, since: today() }),
  );
  expect(problems).toMatchObject([{ key: "stale", findings: 8, facts: 8, relations: [{ label: "price", facts: 8 }] }]);
  expect(problems[0].title).toMatch(/^All 8 prices are the ones from before \d+ \w+ \d{4}\.$/);
  for await (const _ of services.api.rejudging.rejudgeHunt({ id }));
  expect((await services.api.hunts.getSummary({ huntId: id })).summary.problems[0].findings).toBe(8);
});

test("a later version holds no former value", async () => {
  const ahead = pricing((row) => PRICES[row] + 10);
  expect((await hunt(ahead, { graph: `shop@${first}` })).problems).toMatchObject([
    { key: "relation:price", findings: 8 },
  ]);
});

test("a dated row says since when", async () => {
  const rows = NAMES.flatMap((name, i) => [`${name},${PRICES[i]},2020-01-01`, `${name},${PRICES[i] + 10},2024-12-01`]);
  await load(["Product,Price (USD),Valid from", ...rows].join("\n"), "dated");
  const { problems } = await hunt(stale, { graph: "dated" });
  expect(problems[0].title).toBe("All 8 prices are the ones from before 1 December 2024.");
});

test("a sibling's price is mixed up, and an unrelated product's is not", async () => {
  const { verdicts } = await hunt(pricing((row) => PRICES[row ^ 1] + 10));
  expect(verdicts.map(({ cause }) => causes.word(cause))).toEqual(Array(4).fill("mixed-up"));
  expect(verdicts.map(({ causeDetail }) => causeDetail.sibling).sort()).toEqual(NAMES.slice(0, 4).sort());
});

test("a rule fails on a finding that repeats, in any round, and names the fact", async () => {
  const oneWrong = pricing((row) => PRICES[row] + (row === 4 ? 1 : 10));
  const { gate } = await hunt(oneWrong, { rounds: 16, questions: 1, gate: { neverWrong: ["Price (USD)", "weight"] } });
  expect(gate.checks).toMatchObject([{ state: FAILED, facts: ["Fern → price → 581 USD"] }, { state: PASSED }]);
});

test("a rule may name the critical columns", async () => {
  await load(catalogue(10), "marked", 'columns: { "Price (USD)": { critical: true }, "Weight (kg)": {} }');
  const { gate } = await hunt(() => "1", { graph: "marked", gate: { neverWrong: ["critical"] } });
  expect(gate.checks[0].facts.map((fact) => fact.split(" → ")[1])).toEqual(Array(8).fill("price"));
});

test("a slip that does not repeat breaks no rule", async () => {
  const seen = new Set<string>();
  const once = (question: QuestionJson) => (seen.has(question.id) ? right(question) : seen.add(question.id) && "1");
  const { gate, records } = await hunt(once, { gate: { neverWrong: ["price"] } });
  expect(gate.state).toBe(PASSED);
  expect(records.filter(({ question }) => question.repeat)).toHaveLength(8);
});

test("a rule that was not tested does not pass", async () => {
  const { gate } = await hunt(right, { questions: 1, gate: { neverWrong: ["price", "weight"] } });
  expect(gate.checks.map(({ state }) => state).sort()).toEqual([PASSED, UNMEASURED]);
  const { id } = await hunt(stale);
  const { result } = await services.api.gates.checkGate({ huntId: id, gate: { neverWrong: ["wh"] } });
  expect(result.checks).toMatchObject([{ state: UNMEASURED, message: expect.stringContaining("not asked again") }]);
});

test.each([
  ["prise", 'no such relation. Did you mean "price"?'],
  ["mc", "Add it to --types."],
  ["critical", "no critical column"],
])("the rule %s names nothing, and is refused", async (rule, message) => {
  await expect(hunt(right, { gate: { neverWrong: [rule] } })).rejects.toThrow(message);
});
