import { expect, test } from "vitest";
import { Ask, QuestionType, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { WeakSpotKind } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { leastOddsRatio } from "./odds-ratio.ts";
import { findWeakSpots } from "./weak-spots.ts";

const { YES_NO, MC, WH } = QuestionType;

/** `count` outcomes, each on a subject of its own unless `make` says otherwise. */
const outcomes = (count, make) =>
  Array.from({ length: count }, (_, slot) => {
    const { wrong, ...own } = make(slot);
    return {
      ...{ round: 0, slot, type: WH, hops: 1, ask: Ask.OBJECT, expected: "", topic: "", subjectTypes: [] },
      ...{ subject: `s${slot}`, relation: "r", verdict: wrong ? VerdictKind.INCORRECT : VerdictKind.CORRECT, ...own },
    };
  });

const claims = (all) => findWeakSpots(all).spots.map(({ kind, id }) => `${WeakSpotKind[kind]} ${id}`);

test("a weak relation, entity type and topic are found, the weakest first", () => {
  const random = new Random("planted");
  const all = outcomes(3000, () => {
    const [relation, type, topic] = [random.below(20), random.below(10), random.below(5)];
    const rate = relation === 3 ? 0.95 : type === 2 ? 0.65 : topic === 1 ? 0.4 : 0.1;
    return {
      relation: `r${relation}`,
      subjectTypes: [`t${type}`, "thing"],
      topic: `p${topic}`,
      wrong: random.next() < rate,
    };
  });
  expect(claims(all)).toEqual(["RELATION r3", "ENTITY_TYPE t2", "TOPIC p1"]);
  const { spots, examined } = findWeakSpots(all);
  // "thing" is every subject's type, so nothing compares with it.
  expect(examined).toBe(35);
  expect(spots[0].accuracyElsewhere).toBeCloseTo(0.79, 1);
});

test.each([
  [
    "expected answers, under a target that always says Yes",
    { type: YES_NO, expected: "No" },
    { type: YES_NO, expected: "Yes" },
  ],
  ["types", { type: WH }, { type: MC, expected: "A" }],
  ["hops", { hops: 3 }, { hops: 1 }],
  ["ends asked for", { ask: Ask.SUBJECT }, { ask: Ask.OBJECT }],
  ["rounds, which the strategy makes harder", { round: 1 }, { round: 0 }],
])("a relation is not weak for its mix of %s", (_, hard, easy) => {
  const make = (marked) =>
    outcomes(400, (slot) => {
      const wrong = slot < 200 ? slot % 10 > 0 : slot % 10 === 0;
      return { relation: slot < 200 ? "a" : "b", wrong, ...(marked && (wrong ? hard : easy)) };
    });
  expect(claims(make(false))).toEqual(["RELATION a"]);
  expect(claims(make(true))).toEqual([]);
});

test("many questions on two unknown subjects do not make their type weak", () => {
  const make = (subjects) =>
    outcomes(300, (slot) =>
      slot < 40
        ? { subject: `bad${slot % subjects}`, subjectTypes: ["rare"], wrong: true }
        : { subjectTypes: ["common"], wrong: slot % 4 === 0 },
    );
  expect(claims(make(40))).toEqual(["ENTITY_TYPE rare"]);
  expect(claims(make(2))).toEqual([]);
});

test("the same evidence counts for less among more groups", () => {
  const make = (relations) =>
    outcomes(2000, (slot) =>
      slot < 6
        ? { relation: "a", wrong: true }
        : { relation: `r${Math.floor(slot / 4) % relations}`, wrong: slot % 4 === 0 },
    );
  expect(claims(make(1))).toEqual(["RELATION a"]);
  expect(claims(make(400))).toEqual([]);
});

test("a strategy that chases noise claims a weak spot in under 5% of hunts", () => {
  const random = new Random("chase");
  let claiming = 0;
  for (let hunt = 0; hunt < 150; hunt++) {
    const excess = new Array(8).fill(0);
    let chased = 0;
    const all = outcomes(600, (slot) => {
      if (slot % 40 === 0) chased = excess.indexOf(Math.max(...excess));
      const relation = slot >= 40 && slot % 2 ? chased : random.below(excess.length);
      const wrong = random.next() < 0.3;
      excess[relation] += Number(wrong) - 0.3;
      return { round: Math.floor(slot / 40), relation: `r${relation}`, wrong };
    });
    if (claims(all).length > 0) claiming++;
  }
  expect(claiming / 150).toBeLessThan(0.05);
});

test("weak relations are found even when later rounds hold little else", () => {
  const random = new Random("crowded");
  const all = outcomes(720, (slot) => {
    const weak = random.next() < (slot < 120 ? 0.25 : 0.8);
    const relation = weak ? `weak${random.below(4)}` : `sound${random.below(12)}`;
    return { round: Math.floor(slot / 120), relation, wrong: random.next() < (weak ? 0.6 : 0.15) };
  });
  expect(claims(all).sort()).toEqual([0, 1, 2, 3].map((i) => `RELATION weak${i}`));
});

test("a relation is not weak for being the way back to subjects that were missed", () => {
  const all = outcomes(400, (slot) => {
    const again = slot >= 200 && slot % 4 === 0;
    const relation = slot < 200 ? "first" : again ? "back" : "fresh";
    const wrong = again || slot % 8 === (slot < 200 ? 0 : 1) || (slot < 200 && slot % 4 === 0);
    return { round: Number(slot >= 200), relation, subject: `s${again ? slot - 200 : slot}`, wrong };
  });
  expect(claims(all)).toEqual([]);
  expect(claims(all.map((outcome) => ({ ...outcome, subject: `s${outcome.slot}` })))).toEqual(["RELATION back"]);
});

test("the bound lies under the true odds ratio, and nears it with more questions", () => {
  // 60% against 20% is an odds ratio of 6.
  const bound = (scale) =>
    leastOddsRatio([{ size: 20 * scale, misses: 6 * scale, ownSize: 5 * scale, ownMisses: 3 * scale }], 0.05);
  expect(bound(1)).toBeUndefined();
  expect(bound(10)).toBeGreaterThan(1.5);
  expect(bound(10)).toBeLessThan(bound(1000));
  expect(bound(1000)).toBeGreaterThan(5);
  expect(bound(1000)).toBeLessThan(6);
});

test("weak relations are found when they hold most of the questions from round 0 on", () => {
  const random = new Random("majority");
  const all = outcomes(600, (slot) => {
    const weak = random.next() < 0.72;
    const relation = weak ? `weak${random.below(3)}` : `sound${random.below(7)}`;
    return { round: Math.floor(slot / 100), relation, wrong: random.next() < (weak ? 0.6 : 0.25) };
  });
  expect(claims(all).sort()).toEqual([0, 1, 2].map((i) => `RELATION weak${i}`));
});
