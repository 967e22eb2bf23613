import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { CorrectionSchema } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { QuestionType, RecordSchema, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { Corrections } from "../../../../libs/review/corrections.ts";
import { reviewedVerdict } from "./answers.ts";

const { CORRECT, INCORRECT } = VerdictKind;
const question = { type: QuestionType.WH, facts: [{ subject: "e1", object: "e2", objectLabel: "Eboracum" }] };

test.each([
  ["York", "york.", "", CORRECT],
  ["York", "The answer is York.", "York", CORRECT],
  ["York", "New York", "New York", INCORRECT],
  ["York", "Not York, but Leeds", "Leeds", INCORRECT],
  ["?", "Leeds", "", INCORRECT],
])("once review accepts %j, the reply %j must equal it", (answer, text, choice, kind) => {
  const corrections = new Corrections();
  corrections.add(create(CorrectionSchema, { question, slot: 1, review: { mark: ReviewMark.WRONG_VERDICT, answer } }));
  const record = create(RecordSchema, { question, reply: { text }, verdict: { kind: INCORRECT, choice } });
  expect(reviewedVerdict(record, corrections)).toBe(kind);
});

test("a correction with no digest of its reply holds for its own record alone", () => {
  const corrections = new Corrections();
  corrections.add(create(CorrectionSchema, { huntId: "a", question, review: { mark: ReviewMark.WRONG_VERDICT } }));
  const verdictIn = (huntId) =>
    reviewedVerdict(create(RecordSchema, { huntId, question, reply: {}, verdict: { kind: INCORRECT } }), corrections);
  expect(["a", "b"].map(verdictIn)).toEqual([CORRECT, INCORRECT]);
});
