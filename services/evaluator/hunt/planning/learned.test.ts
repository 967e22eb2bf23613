// The learned strategy against the real kg and question-gen, on targets whose weaknesses are known.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { groupBy } from "../../../../libs/collections.ts";
import { chainKey } from "../../../../libs/domain/question.ts";
import { Ask, QuestionType, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { errorRate, laterRecords, spreadOfErrors } from "../../../../test/support/hunting.ts";
import { openPlanner, verdictOf } from "../../../../test/support/planner.ts";
import { scratch } from "../../../../test/support/processes.ts";

const { YES_NO, MC, WH } = QuestionType;

/** People with six relations each, whose objects have a maker. Nothing is surely false of "award received". */
function writeGraph() {
  const random = new Random("graph");
  const name = (...seed) => {
    const letters = new Random(...seed);
    return Array.from({ length: 9 }, (_, i) => String.fromCharCode((i ? 97 : 65) + letters.below(26))).join("");
  };
  const relations = ["mentor", "patron", "rival", "tailor", "banker", "award received"];
  const triples = relations.flatMap((relation) => [
    ...Array.from({ length: 300 }, (_, person) => [name(person), relation, name(relation, random.below(60))]),
    ...Array.from({ length: 60 }, (_, object) => [
      name(relation, object),
      `${relation.split(" ")[0]} town`,
      name("town", random.below(90)),
    ]),
  ]);
  const folder = join(scratch(), "people");
  mkdirSync(folder);
  writeFileSync(
    join(folder, "triples.tsv"),
    [["subject", "relation", "object"], ...triples].map((row) => row.join("\t")).join("\n"),
  );
  return folder;
}

const planner = await openPlanner();
afterAll(() => planner.close());
await planner.importFolder("people", writeGraph());

const play = (settings, judge, earlier) =>
  planner.play({ graph: "people", rounds: 3, questions: 48, ...settings }, judge, earlier);
const on =
  (relation) =>
  ({ facts }) =>
    facts[0].relationLabel === relation;
const weakOn = (relation) => (question) =>
  verdictOf(new Random(question.id).next() < (on(relation)(question) ? 0.9 : 0.1));
const questionsOf = (rounds) => laterRecords(rounds).map(({ question }) => question);
const shareOf = (rounds, test) => questionsOf(rounds).filter(test).length / questionsOf(rounds).length;

test.each([
  [YES_NO, 1, Ask.OBJECT],
  [MC, 1, Ask.SUBJECT],
  [WH, 1, Ask.OBJECT],
  [YES_NO, 2, Ask.SUBJECT],
  [MC, 2, Ask.OBJECT],
  [WH, 2, Ask.OBJECT],
])("it finds a weak relation sooner than chance (type %i, %i hops, ask %i)", async (type, hops, ask) => {
  const settings = { types: [type], hops: [hops], ask: [ask], seed: 1 };
  const [learned, random] = [
    await play(settings, weakOn("rival")),
    await play({ ...settings, strategy: "random" }, weakOn("rival")),
  ];
  expect(learned[0].records).toEqual(random[0].records);
  expect(errorRate(laterRecords(learned))).toBeGreaterThan(1.3 * errorRate(laterRecords(random)));
});

test("it keeps up with a random hunt's coverage and spread, and asks no chain twice in any type", async () => {
  const settings = { rounds: 4, questions: 36, seed: 2 };
  const judge = (question) =>
    verdictOf(new Random(question.id).next() < (/rival|town/.test(question.facts[0].relation) ? 0.8 : 0.3));
  const [learned, random] = [await play(settings, judge), await play({ ...settings, strategy: "random" }, judge)];
  expect(learned.at(-1).coverage).toBeGreaterThanOrEqual(random.at(-1).coverage);
  expect(spreadOfErrors(learned)).toBeGreaterThanOrEqual(spreadOfErrors(random));
  const chains = new Set(
    [...learned[0].records.map(({ question }) => question), ...questionsOf(learned)].map(({ facts }) =>
      chainKey(facts),
    ),
  );
  expect(chains.size).toBe(new Set(learned[0].records.map(({ question }) => chainKey(question.facts))).size + 3 * 36);
});

test("the only weak relation does not take a whole round", async () => {
  const share = shareOf(await play({ types: [WH] }, (question) => verdictOf(on("rival")(question))), on("rival"));
  expect(share).toBeGreaterThan(0.4);
  expect(share).toBeLessThan(0.7);
});

test("it gains nothing from a target that only guesses, even one whose guess depends on the relation", async () => {
  const guess = (question) =>
    ["mentor", "patron", "award received"].some((each) => on(each)(question)) ? "No" : "Yes";
  const rounds = await play({ types: [YES_NO], rounds: 5, questions: 80 }, (question) =>
    verdictOf(question.expected !== guess(question)),
  );
  for (const { records } of rounds)
    expect(records.filter(({ question }) => question.expected === "Yes")).toHaveLength(40);
  expect(Math.abs(errorRate(laterRecords(rounds)) - 0.5)).toBeLessThan(0.07);
  expect(rounds[0].records.some(({ question }) => on("award received")(question))).toBe(true);
  expect(shareOf(rounds, on("award received"))).toBe(0);
});

test("it does not shift the round toward a type that goes wrong", async () => {
  for (const { records } of await play({}, ({ type }) => verdictOf(type === WH))) {
    expect([...groupBy(records, ({ question }) => question.type).values()].map(({ length }) => length)).toEqual([
      16, 16, 16,
    ]);
  }
});

test.each([
  ["doubtful findings", { ...verdictOf(true), doubtful: true, confidence: 0.6 }],
  ["abstentions", { ...verdictOf(true), kind: VerdictKind.ABSTAINED }],
  ["ungraded replies", { ...verdictOf(true), kind: VerdictKind.FAILED }],
])("%s draw it less than sure findings", async (_, verdict) => {
  const rounds = await play({ types: [WH] }, (question) =>
    on("mentor")(question) ? verdict : verdictOf(on("rival")(question)),
  );
  expect(shareOf(rounds, on("rival"))).toBeGreaterThan(1.3 * shareOf(rounds, on("mentor")));
});

test("earlier hunts leave round 0 alone, make round 1 sharper, and are not asked again", async () => {
  const earlier = (await play({ types: [WH], rounds: 1, questions: 300, seed: 9 }, weakOn("rival")))[0].records;
  const gone = {
    ...earlier[0],
    question: { ...earlier[0].question, facts: [{ subject: "no", relation: "such", object: "fact" }] },
  };
  // Its own round 0 teaches nothing.
  const failing = () => ({ ...verdictOf(true), kind: VerdictKind.FAILED });
  const settings = { types: [WH], rounds: 2 };
  const [alone, taught] = [await play(settings, failing), await play(settings, failing, [gone, ...earlier])];
  expect(taught[0].records).toEqual(alone[0].records);
  expect(shareOf(taught, on("rival"))).toBeGreaterThan(2 * shareOf(alone, on("rival")));
  const before = new Set(earlier.map(({ question }) => question.id));
  expect(shareOf(alone, ({ id }) => before.has(id))).toBeGreaterThan(0);
  expect(shareOf(taught, ({ id }) => before.has(id))).toBe(0);
});

const appealed = (kind, calls = 2) => ({ ...verdictOf(false), kind, appeal: { heard: true, calls } });

test.each([
  ["cleared", VerdictKind.CORRECT],
  ["disputed", VerdictKind.DISPUTED],
  ["ruled unfair", VerdictKind.UNREADABLE],
])(
  "it leaves a relation whose suspected errors are %s on appeal, though it is as weak as the rest",
  async (_, kind) => {
    const judgeWith = (calls) => (question) => {
      const draw = new Random(question.id).next();
      return draw > 0.6 && on("mentor")(question) ? appealed(kind, calls) : verdictOf(draw < 0.2);
    };
    const shareWith = async (calls) => shareOf(await play({ types: [WH], rounds: 4 }, judgeWith(calls)), on("mentor"));
    expect(await shareWith(3)).toBeLessThan(0.6 * (await shareWith(0)));
  },
);

test("abstentions draw it no more than correct replies", async () => {
  const ids = async (kind) => {
    const judge = (question) => (on("mentor")(question) ? { ...verdictOf(false), kind } : weakOn("rival")(question));
    return questionsOf(await play({ types: [WH] }, judge)).map(({ id }) => id);
  };
  expect(await ids(VerdictKind.ABSTAINED)).toEqual(await ids(VerdictKind.CORRECT));
});

test("it follows a weak relation when errors are rare", async () => {
  const judge = (question) => verdictOf(on("rival")(question) && new Random(question.id).next() < 0.08);
  const rounds = await play({ types: [WH], rounds: 2, questions: 150 }, judge);
  expect(errorRate(rounds[0].records)).toBeLessThan(0.04);
  expect(shareOf(rounds, on("rival"))).toBeGreaterThan(0.35);
});
