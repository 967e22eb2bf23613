// Planning against the real kg and question-gen.

import { afterAll, expect, test } from "vitest";
import { groupBy } from "../../../../libs/collections.ts";
import { chainKey } from "../../../../libs/domain/question.ts";
import { Ask, QuestionType } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { openPlanner, verdictOf } from "../../../../test/support/planner.ts";
import { scratch } from "../../../../test/support/processes.ts";
import { writeWorld } from "../../../../test/support/world.ts";

const { YES_NO, MC, WH } = QuestionType;
const planner = await openPlanner();
afterAll(() => planner.close());
const { peers } = planner;
await planner.importFolder("world", writeWorld(scratch()));

/** Plans rounds until one is empty. `isWrong` says which questions the target gets wrong. */
async function plan(given, rounds, isWrong = () => false) {
  const played = await planner.play({ graph: "world", rounds, ...given }, (question) => verdictOf(isWrong(question)));
  return played.map(({ records }) => records.map(({ question }) => question));
}
const counts = (items, keyOf) => [...groupBy(items, keyOf).values()].map(({ length }) => length);
const spread = (numbers) => Math.max(...numbers) - Math.min(...numbers);

test("every round is shared evenly among types, topics and ends, and balanced among answers", async () => {
  const given = { types: [YES_NO, MC], topics: ["people", "places"], ask: [Ask.OBJECT, Ask.SUBJECT], questions: 37 };
  for (const round of await plan(given, 3, ({ id }) => id < "8")) {
    expect(round).toHaveLength(37);
    for (const key of ["type", "topic", "ask"])
      expect(counts(round, (question) => question[key]).sort()).toEqual([18, 19]);
    for (const [type, ofType] of groupBy(round, (question) => question.type)) {
      const expected = counts(ofType, (question) => question.expected);
      expect(expected).toHaveLength(type === MC ? 4 : 2);
      expect(spread(expected)).toBeLessThanOrEqual(1);
    }
  }
});

test("the seed decides the questions, and round 0 is the same for every strategy", async () => {
  const [first] = await plan({ seed: 1, strategy: "paper" }, 1);
  expect((await plan({ seed: 1, strategy: "random" }, 1))[0]).toEqual(first);
  expect((await plan({ seed: 2 }, 1))[0]).not.toEqual(first);
});

test("an error is followed by a question of its type about a similar subject", async () => {
  const [first, second] = await plan(
    { strategy: "paper", questions: 12, paper: { explore: 0, similar: 10 } },
    2,
    () => true,
  );
  const entities = first.map(({ facts }) => facts[0].subject);
  const { similar } = await peers.search.findSimilar({ graph: "world", entities, count: 10 });
  for (const [slot, { type, facts }] of second.entries()) {
    expect(type).toBe(first[slot].type);
    expect(similar[slot].entities).toContain(facts[0].subject);
  }
});

test("exploring asks the weak relation, and falls back to random chains when it is used up", async () => {
  const isFounder = ({ facts }) => facts[0].relation === "founder";
  const [first, second] = await plan(
    { strategy: "paper", types: [WH], questions: 100, paper: { explore: 1 } },
    2,
    isFounder,
  );
  const left = 12 - first.filter(isFounder).length;
  expect(left).toBeGreaterThan(0);
  expect(second.slice(0, left).every(isFounder)).toBe(true);
  expect(second).toHaveLength(100);
});

test("a chain is asked once per type, until the topic is used up", async () => {
  const rounds = await plan({ types: [MC, WH], topics: ["places"], questions: 20 }, 10, () => true);
  const keys = rounds.flat().map(({ type, facts }) => `${type} ${chainKey(facts)}`);
  expect(rounds.map(({ length }) => length)).toEqual([20, 20, 20, 12]);
  expect(new Set(keys).size).toBe(2 * (24 + 12));
});

test("the slots of a kind that is used up go to its own type first", async () => {
  // No WH question can ask for a subject here.
  const rounds = await plan({ types: [MC, WH], ask: [Ask.OBJECT, Ask.SUBJECT], topics: ["people"], questions: 24 }, 2);
  for (const round of rounds) {
    expect(round.filter(({ type, ask }) => type === WH && ask === Ask.SUBJECT)).toEqual([]);
    expect(counts(round, ({ type }) => type)).toEqual([12, 12]);
  }
});

test("a named wrong answer is shown if it is surely false, and ignored if it is true", async () => {
  const [[{ facts, options, expected }], others] = await plan({ types: [MC], topics: ["people"], questions: 30 }, 2);
  const wrong = others.find(
    (other) => other.facts[0].relation === facts[0].relation && !options.includes(other.facts[0].objectLabel),
  ).facts[0];
  const make = async (order) =>
    (await peers.questions.makeQuestions({ graph: "world", orders: [{ facts, ...order }] })).made[0].result.value;
  const wrongAnswer = wrong.objectLabel.toUpperCase();
  expect((await make({ type: YES_NO, expected: "No", wrongAnswer })).candidates).toEqual([wrong.object]);
  expect((await make({ type: MC, expected, wrongAnswer })).candidates).toContain(wrong.object);
  expect(await make({ type: MC, expected, wrongAnswer: facts[0].objectLabel })).toEqual(
    await make({ type: MC, expected }),
  );
});
