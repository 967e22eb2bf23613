import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { QuestionType, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { ManifestSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Belief } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { applyReviews } from "./review.ts";
import { summarise } from "./summary.ts";

const { CORRECT, INCORRECT } = VerdictKind;
const manifest = create(ManifestSchema, {
  settings: { types: [QuestionType.WH], hops: [1, 2], topics: ["art", "law"] },
  topicDomains: ["art", "law"].map((name) => ({ name, domain: "humanities" })),
});

/** Ten questions, the first `errors` of them wrong. The first five have two hops and are about art. */
const round = (number, errors, more = () => ({})) =>
  Array.from({ length: 10 }, (_, slot) => ({
    ...{ round: number, slot, subject: `${number}/${slot}`, subjectTypes: [], relation: "r", relationLabel: "r" },
    ...{ type: QuestionType.WH, hops: slot < 5 ? 2 : 1, topic: slot < 5 ? "art" : "law", step: "name" },
    ...{ verdict: slot < errors ? INCORRECT : CORRECT, ...more(slot) },
  }));
const rows = ["", "", "", "confirmation", "gate"].map((purpose, number) => ({
  ...{ round: number, purpose, questions: 10, digest: "closed", skipped: "{}" },
}));
const summary = summarise(manifest, rows, [
  ...[...round(0, 2), ...round(1, 4), ...round(2, 6)],
  ...round(3, 1, (slot) => ({ confirms: { position: slot, answers: ["x", "x"] } })),
  ...round(4, 10),
]);

test("figures by round, hops and domain leave out the questions asked again", () => {
  expect(summary.total).toMatchObject({ correct: 18, incorrect: 12 });
  expect(summary.rounds.map(({ relativeChange }) => relativeChange)).toEqual([
    undefined,
    expect.closeTo(-0.25),
    expect.closeTo(-0.5),
  ]);
  expect(summary.rounds[2].hops.map(({ tally }) => tally.accuracy)).toEqual([0.8, 0]);
  expect(summary.domains[0].rounds.map(({ accuracy }) => accuracy)).toEqual([0.8, 0.6, 0.4]);
  expect(summary.trends.map(({ hops, slope }) => [hops, slope])).toEqual([
    [0, expect.closeTo(-0.2)],
    [1, expect.closeTo(-0.1)],
    [2, expect.closeTo(-0.3)],
  ]);
});

test("only records that are still findings have a belief", () => {
  expect(summary.confirmation.findings).toMatchObject([
    { slot: 0, belief: Belief.FIRM },
    { slot: 1, belief: Belief.GUESS },
  ]);
});

test("review makes a wrong verdict correct, and leaves out a bad question", () => {
  const count = (number, mark) => ({ round: number, verdict: INCORRECT, mark: ReviewMark[mark], count: 1 });
  const counts = [count(0, "WRONG_VERDICT"), count(0, "BAD_QUESTION"), count(1, "REAL_ERROR"), count(3, "WRONG_FACT")];
  expect(applyReviews(summary, counts)).toMatchObject({
    ...{ wrongVerdicts: 1, badQuestions: 1, realErrors: 1, wrongFacts: 0 },
    firstRound: { correct: 9, incorrect: 0, accuracy: 1 },
    total: { correct: 19, incorrect: 10 },
  });
  expect(applyReviews(summary, [])).toBeUndefined();
});
