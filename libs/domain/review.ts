import { VerdictKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../proto/halluhunter/common/v1/review_pb.ts";

/** What a verdict counts as after review. Undefined when its question does not count at all. */
export function afterReview(kind: VerdictKind, mark: ReviewMark | undefined): VerdictKind | undefined {
  if (mark === ReviewMark.REAL_ERROR) return VerdictKind.INCORRECT;
  if (mark === ReviewMark.WRONG_VERDICT) return VerdictKind.CORRECT;
  return mark === ReviewMark.BAD_QUESTION || mark === ReviewMark.WRONG_FACT ? undefined : kind;
}
