import type { JSX } from "preact";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";

/** In the order of their keys, 1 to 4. */
export const MARKS = [
  { mark: ReviewMark.REAL_ERROR, name: "Real error", meaning: "The reply is wrong" },
  { mark: ReviewMark.WRONG_VERDICT, name: "Wrong verdict", meaning: "The reply is right" },
  { mark: ReviewMark.BAD_QUESTION, name: "Bad question", meaning: "It is unfair or unclear" },
  { mark: ReviewMark.WRONG_FACT, name: "Wrong fact", meaning: "The graph is wrong" },
];

/** Undefined when there is no review, or it was withdrawn. */
export const markName = (mark: ReviewMark | undefined): string | undefined =>
  MARKS.find((each) => each.mark === mark)?.name;

export function MarkBadge({ mark }: { mark: ReviewMark | undefined }): JSX.Element | null {
  const name = markName(mark);
  return name ? <span class="badge mark">{name}</span> : null;
}
