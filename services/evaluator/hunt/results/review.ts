import { create } from "@bufbuild/protobuf";
import { sum } from "../../../../libs/collections.ts";
import { isOverturned } from "../../../../libs/domain/importance.ts";
import { positionOf } from "../../../../libs/domain/record.ts";
import { QueueFilter, type ReviewCount } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import {
  type AfterReview,
  AfterReviewSchema,
  type Summary,
  type Tally,
} from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { afterReview } from "../../../../libs/review/marks.ts";
import { pages } from "../../../../libs/rpc/pages.ts";
import type { Peers } from "../peers.ts";
import { countOf, withAccuracy } from "./statistics.ts";

function corrected(before: Tally, counts: ReviewCount[]): Tally {
  // `doubtful` counts the judge's doubts, so it applies only to the figures before review.
  const after = { ...before, doubtful: 0 };
  for (const { verdict, mark, count } of counts) {
    // Clamped, because the audit service may have newer verdicts than these figures.
    const moved = Math.min(count, after[countOf(verdict)]);
    const kind = afterReview(verdict, mark);
    after[countOf(verdict)] -= moved;
    if (kind !== undefined) after[countOf(kind)] += moved;
  }
  return withAccuracy(after);
}

/** Undefined when none of the summary's records has a review. */
export function applyReviews({ rounds, total }: Summary, all: ReviewCount[]): AfterReview | undefined {
  const counts = all.filter(({ round }) => round < rounds.length);
  if (counts.length === 0) return undefined;
  const marked = (mark: ReviewMark): number => sum(counts.map((each) => (each.mark === mark ? each.count : 0)));
  return create(AfterReviewSchema, {
    realErrors: marked(ReviewMark.REAL_ERROR),
    wrongVerdicts: marked(ReviewMark.WRONG_VERDICT),
    badQuestions: marked(ReviewMark.BAD_QUESTION),
    wrongFacts: marked(ReviewMark.WRONG_FACT),
    firstRound: corrected(
      rounds[0]!.tally!,
      counts.filter(({ round }) => round === 0),
    ),
    total: corrected(total!, counts),
  });
}

/** The positions of the records that a review has found to be no error of the target's. */
export async function overturnedIn({ reviews }: Peers, huntId: string): Promise<Set<number>> {
  const positions = new Set<number>();
  for await (const page of pages((paging) => reviews.listQueue({ huntId, filter: QueueFilter.REVIEWED, ...paging }))) {
    for (const record of page.records.filter(isOverturned)) positions.add(positionOf(record));
  }
  return positions;
}
