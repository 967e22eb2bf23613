import fc from "fast-check";
import { expect, test } from "vitest";
import { Outcome } from "../../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { differenceOf, dropP, outcomeOf, questionsNeeded } from "./paired.ts";

const outcome = (pairs, broke, mended, margin = 0.02) => outcomeOf(differenceOf({ pairs, broke, mended }), margin);

test("the exact McNemar test sums the binomial's tail", () => {
  // (1 + 12 + 66) / 2^12
  expect(dropP({ pairs: 100, broke: 10, mended: 2 })).toBeCloseTo(79 / 4096, 8);
  expect(differenceOf({ pairs: 100, broke: 2, mended: 10 }).pValue).toBeCloseTo(158 / 4096, 8);
  expect(differenceOf({ pairs: 100, broke: 0, mended: 0 }).pValue).toBe(1);
});

test("the interval has width when nothing changed, and none is given for no pairs", () => {
  // With no changed question, the score equation solves to z² / (n + z²).
  const { low, high } = differenceOf({ pairs: 50, broke: 0, mended: 0 });
  expect(high).toBeCloseTo(3.8415 / 53.8415, 4);
  expect(low).toBeCloseTo(-high, 8);
  expect(differenceOf({ pairs: 0, broke: 0, mended: 0 }).change).toBeUndefined();
});

test("the interval covers the true change about 95 times in 100", () => {
  const [pairs, breaking, mending] = [60, 0.15, 0.05];
  const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));
  let covered = 0;
  for (let broke = 0; broke <= pairs; broke++) {
    for (let mended = 0; broke + mended <= pairs; mended++) {
      const same = pairs - broke - mended;
      const ways = factorial(pairs) / (factorial(broke) * factorial(mended) * factorial(same));
      const { low, high } = differenceOf({ pairs, broke, mended });
      if (low <= -0.1 && -0.1 <= high) covered += ways * breaking ** broke * mending ** mended * 0.8 ** same;
    }
  }
  expect(covered).toBeGreaterThan(0.94);
  expect(covered).toBeLessThan(0.965);
});

test("swapping the sides mirrors the interval, which holds the estimate", () => {
  const count = fc.nat(300);
  const mirrors = fc.property(count, count, count, (broke, mended, same) => {
    const pairs = broke + mended + same;
    fc.pre(pairs > 0);
    const [there, back] = [
      differenceOf({ pairs, broke, mended }),
      differenceOf({ pairs, broke: mended, mended: broke }),
    ];
    expect(there.low).toBeCloseTo(-back.high, 6);
    expect(-1 <= there.low && there.low <= there.change && there.change <= there.high && there.high <= 1).toBe(true);
  });
  fc.assert(mirrors, { seed: 1 });
});

test("a margin gives one of four outcomes", () => {
  expect(outcome(1000, 20, 60)).toBe(Outcome.BETTER);
  expect(outcome(1000, 20, 20)).toBe(Outcome.NO_WORSE);
  expect(outcome(10_000, 100, 20)).toBe(Outcome.NO_WORSE);
  expect(outcome(1000, 90, 40)).toBe(Outcome.WORSE);
  expect(outcome(100, 6, 5)).toBe(Outcome.INCONCLUSIVE);
  expect(outcome(10, 0, 0)).toBe(Outcome.INCONCLUSIVE);
});

test("the questions needed are enough, and not many too many", () => {
  const needed = questionsNeeded({ pairs: 100, broke: 5, mended: 5 }, 0.02);
  const at = (pairs) => outcome(pairs, pairs / 20, pairs / 20);
  expect(at(100 + needed)).toBe(Outcome.NO_WORSE);
  expect(at(90 + needed)).toBe(Outcome.INCONCLUSIVE);
  expect(questionsNeeded({ pairs: 100, broke: 5, mended: 5 }, 0)).toBeUndefined();
});
