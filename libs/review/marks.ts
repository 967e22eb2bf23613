import { asksAgain } from "../domain/question.ts";
import { type Record, VerdictKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../proto/halluhunter/common/v1/review_pb.ts";
import { foldName } from "../text/names.ts";
import type { Corrections } from "./corrections.ts";

/** What a verdict counts as after review. Undefined when its question does not count at all. */
export function afterReview(kind: VerdictKind, mark: ReviewMark | undefined): VerdictKind | undefined {
  if (mark === ReviewMark.REAL_ERROR) return VerdictKind.INCORRECT;
  if (mark === ReviewMark.WRONG_VERDICT) return VerdictKind.CORRECT;
  return mark === ReviewMark.BAD_QUESTION || mark === ReviewMark.WRONG_FACT ? undefined : kind;
}

/** Whether the judge or a reviewer has called the reply wrong. */
export const wasCalledWrong = ({ question, verdict, review }: Record): boolean =>
  !asksAgain(question!) && (verdict!.kind === VerdictKind.INCORRECT || review?.mark === ReviewMark.REAL_ERROR);

/** The whole answer must match: "New York" and "Not York, but Leeds" both mention York. */
export function givesOneOf({ reply, verdict }: Record, answers: string[]): boolean {
  const given = [reply!.text, verdict!.choice].map(foldName).filter(Boolean);
  return answers.some((answer) => given.includes(foldName(answer)));
}

/** Why a reply that was called wrong is not sure enough to train on, if it is not. Other hunts' reviews count too. */
export function whyUntrusted(record: Record, corrections: Corrections): string | undefined {
  const { question, verdict, review } = record;
  if (review?.mark === ReviewMark.WRONG_VERDICT) return "review accepted the reply";
  const rejection = corrections.rejection(question!);
  if (rejection || review?.mark === ReviewMark.REAL_ERROR) return rejection;
  if (givesOneOf(record, corrections.accepted(question!))) return "review accepted the reply";
  return verdict!.doubtful ? "doubtful, and not reviewed" : undefined;
}
