import { expect, test } from "vitest";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Belief } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { beliefsOf } from "./beliefs.ts";

test.each([
  ["FIRM", "paris", "INCORRECT:paris, INCORRECT:he was born in paris"],
  ["FIRM", "paris", "INCORRECT:paris, FAILED:"],
  ["FIRM", "", "INCORRECT:paris, INCORRECT:paris"],
  ["REPEATED", "paris", "INCORRECT:paris, INCORRECT:lyon"],
  ["REPEATED", "paris", "INCORRECT:"],
  ["GUESS", "paris", "INCORRECT:paris, CORRECT:"],
  ["GUESS", "paris", "INCORRECT:paris, ABSTAINED:"],
  ["UNTESTED", "paris", "UNREADABLE:"],
])("%s after the answer '%s' and then %s", (belief, first, again) => {
  const outcomes = again.split(", ").map((each) => {
    const [verdict, answer] = each.split(":");
    return { verdict: VerdictKind[verdict], confirms: { position: 2_000_007, answers: [first, answer] } };
  });
  expect(beliefsOf(outcomes)).toEqual([{ round: 2, slot: 7, belief: Belief[belief] }]);
});
