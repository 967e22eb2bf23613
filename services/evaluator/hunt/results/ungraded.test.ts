import { expect, test } from "vitest";
import { QuestionType, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { findUngraded } from "./ungraded.ts";

const outcomes = (count, relations, isUngraded, typeOf = (_slot) => QuestionType.MC) =>
  Array.from({ length: count }, (_, slot) => ({
    ...{ round: 0, slot, subject: `s${slot}`, type: typeOf(slot), hops: 1, ask: 1, expected: "" },
    ...{ relation: `r${slot % relations}`, relationLabel: "" },
    verdict: isUngraded(slot) ? VerdictKind.UNREADABLE : VerdictKind.CORRECT,
  }));

test("13 ungraded replies on one relation of ten are a cluster, and come first among the examples", () => {
  const found = findUngraded(outcomes(700, 10, (slot) => (slot % 10 === 3 && slot < 130) || slot === 0));
  expect(found.ungradedClusters).toMatchObject([
    { relation: "r3", ungraded: 13, questions: 70, shareElsewhere: 1 / 630 },
  ]);
  expect(found.ungradedExamples.slice(0, 4).map(({ slot }) => slot)).toEqual([3, 13, 0, 23]);
});

test("among 40 relations that are alike, at most one hunt in twenty claims a cluster", () => {
  const random = new Random("no cluster");
  const hunts = Array.from({ length: 100 }, () => findUngraded(outcomes(400, 40, () => random.next() < 0.15)));
  expect(hunts.filter(({ ungradedClusters }) => ungradedClusters.length > 0).length).toBeLessThanOrEqual(5);
});

test("a question type that is hard to read is not blamed on the relation that it asks most", () => {
  const isWh = (slot) => slot % 10 === 3 || slot % 7 === 0;
  const all = outcomes(700, 10, isWh, (slot) => (isWh(slot) ? QuestionType.WH : QuestionType.MC));
  expect(findUngraded(all).ungradedClusters).toEqual([]);
});
