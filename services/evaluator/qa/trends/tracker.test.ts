import { expect, test } from "vitest";
import { Ask, Cause, QuestionType, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ProblemState } from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import type { Outcome } from "../../hunt/results/outcome.ts";
import { Tracker } from "./tracker.ts";

const { CORRECT, INCORRECT, ABSTAINED, FAILED } = VerdictKind;
const { WH, YES_NO, PUSHBACK } = QuestionType;

const asked = (subject: string, verdict: VerdictKind, type = WH): Outcome => ({
  ...{ round: 0, slot: 0, subject, type, verdict, hops: 1, ask: Ask.OBJECT, expected: "", topic: "", step: "" },
  ...{ relation: "price", relationLabel: "price", subjectTypes: [], doubtful: false },
  ...(verdict === INCORRECT && {
    why: { subject, ...(type === PUSHBACK ? { kind: "pushback" } : { cause: Cause.STALE }) },
  }),
});

/** The first problem's state after each run. */
function statesAfter(...runs: Outcome[][]): string[] {
  const tracker = new Tracker();
  return runs.map((outcomes, i) => {
    tracker.add({ id: `h${i}`, graph: "shop", time: undefined, outcomes });
    const { state, changed, openFacts } = tracker.problems[0]!;
    return `${ProblemState[state]} ${openFacts}${changed ? " changed" : ""}`;
  });
}

test("a problem is new, still there, mended once all its facts were right, and back", () => {
  expect(
    statesAfter(
      [asked("a", INCORRECT)],
      [asked("b", INCORRECT)],
      [asked("b", CORRECT)],
      [asked("a", CORRECT)],
      [asked("c", CORRECT)],
      [asked("c", INCORRECT)],
    ),
  ).toEqual(["NEW 1 changed", "STILL_THERE 2", "UNVERIFIED 1", "MENDED 0 changed", "MENDED 0", "BACK 1 changed"]);
});

test.each([
  ["another fact", WH, [asked("b", CORRECT)]],
  ["a refusal", WH, [asked("a", ABSTAINED)]],
  ["a failed call", WH, [asked("a", FAILED)]],
  ["a right answer beside a refusal", WH, [asked("a", CORRECT), asked("a", ABSTAINED, YES_NO)]],
  ["what may be a guess", WH, [asked("a", CORRECT, YES_NO)]],
  ["an answer that nobody pushed back on", PUSHBACK, [asked("a", CORRECT)]],
])("%s does not mend a problem", (_, type, next) => {
  expect(statesAfter([asked("a", INCORRECT, type)], next)[1]).toBe("UNVERIFIED 1");
});

test("a run of another graph leaves a problem as it was", () => {
  const tracker = new Tracker();
  tracker.add({ id: "h1", graph: "shop", time: undefined, outcomes: [asked("a", INCORRECT)] });
  tracker.add({ id: "h2", graph: "other", time: undefined, outcomes: [asked("a", CORRECT)] });
  expect(tracker.problems).toMatchObject([{ state: ProblemState.NEW, changed: false, huntId: "h1" }]);
});
