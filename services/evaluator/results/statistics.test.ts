import { expect, test } from "vitest";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { tallyOf, wilson } from "./statistics.ts";

test("Wilson intervals", () => {
  expect(wilson(17, 20)).toEqual({ low: expect.closeTo(0.64, 3), high: expect.closeTo(0.948, 3) });
  expect(wilson(5, 5)).toEqual({ low: expect.closeTo(0.566, 3), high: 1 });
  expect(wilson(0, 0)).toBeUndefined();
});

test("abstaining counts against accuracy, and ungraded replies do not count", () => {
  const tally = (counts) =>
    tallyOf(Object.entries(counts).map(([kind, count]) => ({ verdict: VerdictKind[kind], count })));
  expect(tally({ CORRECT: 6, INCORRECT: 1, ABSTAINED: 1, FAILED: 9, UNREADABLE: 2 })).toMatchObject({
    accuracy: 0.75,
    failed: 9,
  });
  expect(tally({ FAILED: 3 }).accuracy).toBeUndefined();
});
