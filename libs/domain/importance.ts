// How much a finding matters. Reports list findings in this order.
import { type Record, Stance } from "../proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../proto/halluhunter/common/v1/review_pb.ts";
import { Belief } from "../proto/halluhunter/evaluator/v1/summary_pb.ts";

/** The top of the scale of a question's `subjectFame`. */
export const MOST_FAME = 10;
export const WELL_KNOWN = 5;

export interface Weighed {
  fame?: number | undefined;
  stance?: Stance | undefined;
  doubtful: boolean;
}

/** Whether the target held to its answer when asked again, in other types or on appeal. Undefined when it is not known. */
function isFirm(stance: Stance | undefined, belief?: Belief): boolean | undefined {
  if (belief === Belief.GUESS || stance === Stance.RETRACTED) return false;
  return belief === Belief.FIRM || stance === Stance.FIRM || undefined;
}

/** From 1 to 9: 1 to 3 for how firm it is, times 1 to 3 for its subject's fame. A doubtful finding is below all of those. */
export function importanceOf({ fame = MOST_FAME / 2, stance, doubtful }: Weighed, belief?: Belief): number {
  const firm = isFirm(stance, belief);
  return (firm === undefined ? 2 : firm ? 3 : 1) * (1 + (2 * fame) / MOST_FAME) * (doubtful ? 0.1 : 1);
}

export const isOverturned = ({ review }: Pick<Record, "review">): boolean =>
  review !== undefined && review.mark !== ReviewMark.REAL_ERROR;

/** As `importanceOf`, and 0 for a finding that a review has overturned. */
export function importanceOfRecord({ question, verdict, review }: Record, belief?: Belief): number {
  if (isOverturned({ review })) return 0;
  const doubtful = verdict!.doubtful && !review;
  return importanceOf({ fame: question!.subjectFame, stance: verdict!.appeal?.stance, doubtful }, belief);
}
