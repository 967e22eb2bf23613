import { expect, test } from "vitest";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { binomialCdf } from "./distributions.ts";
import { regress, tallyOf, wilson } from "./statistics.ts";

const { CORRECT, INCORRECT } = VerdictKind;

/** Each on a subject of its own. */
const tally = (counts) =>
  tallyOf(
    Object.entries(counts).flatMap(([kind, count]) =>
      Array.from({ length: count }, (_, i) => ({ subject: `${kind}${i}`, verdict: VerdictKind[kind] })),
    ),
  );

test("Wilson intervals", () => {
  expect(tally({ CORRECT: 17, INCORRECT: 3 })).toMatchObject({
    low: expect.closeTo(0.64, 3),
    high: expect.closeTo(0.948, 3),
  });
  expect(tally({ CORRECT: 5 })).toMatchObject({ low: expect.closeTo(0.566, 3), high: 1 });
  expect(wilson(0, 0)).toBeUndefined();
});

test("abstaining counts against accuracy, and ungraded replies do not count", () => {
  expect(tally({ CORRECT: 6, INCORRECT: 1, ABSTAINED: 1, FAILED: 9, UNREADABLE: 2 })).toMatchObject({
    accuracy: 0.75,
    failed: 9,
  });
  expect(tally({ FAILED: 3 }).accuracy).toBeUndefined();
});

test("ten like verdicts on each subject say no more than one", () => {
  const outcomes = Array.from({ length: 200 }, (_, i) => ({
    subject: `s${i % 20}`,
    verdict: i % 20 < 17 ? CORRECT : INCORRECT,
  }));
  const { low, high } = wilson(17, 20);
  expect(tallyOf(outcomes)).toMatchObject({ low: expect.closeTo(low, 6), high: expect.closeTo(high, 6) });
});

test("intervals keep their coverage when subjects differ, where plain ones do not", () => {
  const random = new Random("coverage");
  const covered = { ours: 0, plain: 0 };
  for (let run = 0; run < 1000; run++) {
    const outcomes = Array.from({ length: 40 }, (_, subject) => {
      const known = random.next() < 0.75 ? 0.9 : 0.1;
      return Array.from({ length: 1 + random.below(10) }, () => ({
        subject: String(subject),
        verdict: random.next() < known ? CORRECT : INCORRECT,
      }));
    }).flat();
    const ours = tallyOf(outcomes);
    for (const [name, { low, high }] of Object.entries({ ours, plain: wilson(ours.correct, outcomes.length) })) {
      if (low <= 0.7 && 0.7 <= high) covered[name]++;
    }
  }
  expect(covered.ours).toBeGreaterThan(925);
  expect(covered.plain).toBeLessThan(750);
});

test("a perfect score has a narrower interval than one with a miss, though its questions share subjects", () => {
  const of = (misses) =>
    tallyOf(
      Array.from({ length: 219 }, (_, i) => ({ subject: `s${i % 14}`, verdict: i < misses ? INCORRECT : CORRECT })),
    );
  expect(of(0).low).toBeGreaterThan(Math.max(0.98, of(1).low));
  expect(of(219).high).toBeLessThan(Math.min(0.02, of(218).high));
});

test("intervals keep their coverage near 0 and 100%", () => {
  for (const trials of [20, 60, 219, 1000]) {
    for (let expected = 0.05; expected < 6; expected += 0.05) {
      const p = expected / trials;
      let coverage = 0;
      for (let k = 0; k <= 20; k++) {
        const [near0, near1] = [wilson(k, trials), wilson(trials - k, trials)];
        expect(near1.high).toBeCloseTo(1 - near0.low, 12);
        if (near0.low <= p && p <= near0.high) coverage += binomialCdf(k, trials, p) - binomialCdf(k - 1, trials, p);
      }
      expect(coverage).toBeGreaterThan(0.92);
    }
  }
});

test("the regression agrees with SciPy's linregress", () => {
  const line = (ys) => regress(ys.map((y, x) => ({ x, y })));
  expect(line([0.712, 0.542, 0.516, 0.492, 0.495, 0.462])).toEqual({
    slope: expect.closeTo(-0.0404286, 6),
    intercept: expect.closeTo(0.6375714, 6),
    rSquared: expect.closeTo(0.7061912, 6),
    pValue: expect.closeTo(0.0361968, 6),
  });
  expect(line([0.1, 0.1, 0.1])).toMatchObject({ slope: 0, pValue: 1 });
  expect(line([0.75, 0.5, 0.25])).toMatchObject({ slope: -0.25, pValue: 0 });
  expect(line([0.7, 0.5])).toBeUndefined();
});
