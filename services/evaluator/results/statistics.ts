import { create } from "@bufbuild/protobuf";
import { verdictKinds } from "../../../libs/domain/words.ts";
import { type Tally, TallySchema } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";

const Z_95 = 1.959964;

type Count = "correct" | "incorrect" | "abstained" | "unreadable" | "truncated" | "filtered" | "failed";

/** Wilson's 95% interval for a share. Of no trials there is no share. */
export function wilson(successes: number, trials: number): { low: number; high: number } | undefined {
  if (trials === 0) return undefined;
  const z2 = Z_95 ** 2;
  const centre = (successes + z2 / 2) / (trials + z2);
  const half = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + z2 / 4)) / (trials + z2);
  return { low: successes === 0 ? 0 : centre - half, high: successes === trials ? 1 : centre + half };
}

export function tallyOf(counts: readonly { verdict: number; count: number }[]): Tally {
  const tally = create(TallySchema);
  for (const { verdict, count } of counts) tally[verdictKinds.word(verdict) as Count] += count;
  const graded = tally.correct + tally.incorrect + tally.abstained;
  return graded === 0 ? tally : { ...tally, accuracy: tally.correct / graded, ...wilson(tally.correct, graded) };
}
