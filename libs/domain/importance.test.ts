import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { RecordSchema, Stance } from "../proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../proto/halluhunter/common/v1/review_pb.ts";
import { Belief } from "../proto/halluhunter/evaluator/v1/summary_pb.ts";
import { importanceOfRecord } from "./importance.ts";

const importance = (subjectFame, stance, { doubtful = false, mark = undefined, belief = undefined } = {}) =>
  importanceOfRecord(
    create(RecordSchema, {
      question: { subjectFame },
      verdict: { doubtful, appeal: { stance } },
      review: mark && { mark },
    }),
    belief,
  );

test("findings rank by firmness and fame, then come doubtful ones, then overturned ones", () => {
  const ranked = [
    importance(9, Stance.FIRM),
    importance(9, Stance.UNSPECIFIED),
    importance(2, Stance.FIRM),
    importance(9, Stance.RETRACTED),
    importance(0, Stance.RETRACTED),
    importance(10, Stance.FIRM, { doubtful: true }),
    importance(10, Stance.FIRM, { mark: ReviewMark.WRONG_VERDICT }),
  ];
  for (let i = 1; i < ranked.length; i++) expect(ranked[i]).toBeLessThan(ranked[i - 1]);
});

test("confirmation shows firmness as an appeal does, and a review lifts a doubt", () => {
  expect(importance(4, Stance.UNSPECIFIED, { belief: Belief.FIRM })).toBe(importance(4, Stance.FIRM));
  expect(importance(4, Stance.FIRM, { belief: Belief.GUESS })).toBe(importance(4, Stance.RETRACTED));
  expect(importance(4, Stance.FIRM, { doubtful: true, mark: ReviewMark.REAL_ERROR })).toBe(importance(4, Stance.FIRM));
});
