import { create } from "@bufbuild/protobuf";
import { getOrAdd, sum } from "../../../../libs/collections.ts";
import { isGraded } from "../../../../libs/domain/record.ts";
import { verdictKinds } from "../../../../libs/domain/words.ts";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Tally, TallySchema } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { gammaQuantile, normalQuantile, studentCdf } from "./distributions.ts";
import type { Outcome } from "./outcome.ts";

const Z_95 = normalQuantile(0.975);

type Count = "correct" | "incorrect" | "abstained" | "disputed" | "unreadable" | "truncated" | "filtered" | "failed";

/** The graded questions on one subject. */
interface Cluster {
  correct: number;
  size: number;
}

/** Wilson's lower bound is too high for up to three successes, so there Poisson's is used (Brown, Cai and DasGupta). */
function lowerBound(successes: number, trials: number): number {
  if (successes === 0) return 0;
  const z2 = Z_95 ** 2;
  const spread = Z_95 * Math.sqrt((successes * (trials - successes)) / trials + z2 / 4);
  const bound = (successes + z2 / 2 - spread) / (trials + z2);
  return successes > (trials > 50 ? 3 : 2) ? bound : Math.min(bound, gammaQuantile(0.05, successes) / trials);
}

/** Wilson's 95% interval for a proportion. Undefined for zero trials. */
export const wilson = (successes: number, trials: number): { low: number; high: number } | undefined =>
  trials === 0 ? undefined : { low: lowerBound(successes, trials), high: 1 - lowerBound(trials - successes, trials) };

/** How many of these questions carry the information of one independent question: from 1 to Kish's worst case. */
function designEffect(clusters: Cluster[]): number {
  const graded = sum(clusters.map(({ size }) => size));
  if (graded === 0) return 1;
  const accuracy = sum(clusters.map(({ correct }) => correct)) / graded;
  const worst = sum(clusters.map(({ size }) => size ** 2)) / graded;
  // Facts are drawn at random, not by subject, so nothing but a difference between subjects widens the interval.
  if (accuracy === 0 || accuracy === 1) return 1;
  if (clusters.length === 1) return worst;
  const squares = sum(clusters.map(({ correct, size }) => (correct - accuracy * size) ** 2));
  const variance = (squares * clusters.length) / (clusters.length - 1);
  return Math.min(worst, Math.max(1, variance / (graded * accuracy * (1 - accuracy))));
}

/** The field of a tally that counts this verdict. */
export const countOf = (verdict: VerdictKind): Count => verdictKinds.word(verdict) as Count;

/** The tally with the accuracy and interval that its counts give. */
export function withAccuracy({ accuracy, low, high, ...tally }: Tally): Tally {
  const { correct, incorrect, abstained, disputed, designEffect: effect } = tally;
  const graded = correct + incorrect + abstained + disputed;
  return graded === 0 ? tally : { ...tally, accuracy: correct / graded, ...wilson(correct / effect, graded / effect) };
}

export function tallyOf(outcomes: readonly Pick<Outcome, "subject" | "verdict" | "doubtful">[]): Tally {
  const tally = create(TallySchema);
  const clusters = new Map<string, Cluster>();
  for (const { subject, verdict, doubtful } of outcomes) {
    tally[countOf(verdict)]++;
    if (doubtful && verdict === VerdictKind.INCORRECT) tally.doubtful++;
    if (!isGraded(verdict)) continue;
    const cluster = getOrAdd(clusters, subject, () => ({ correct: 0, size: 0 }));
    cluster.size++;
    if (verdict === VerdictKind.CORRECT) cluster.correct++;
  }
  return withAccuracy({ ...tally, designEffect: designEffect([...clusters.values()]) });
}

export interface Line {
  slope: number;
  intercept: number;
  rSquared: number;
  /** Two-sided, for a slope of 0. */
  pValue: number;
}

/** The least-squares line. Through fewer than three points it could not be tested. */
export function regress(points: { x: number; y: number }[]): Line | undefined {
  if (points.length < 3) return undefined;
  if (points.every(({ y }) => y === points[0]!.y)) return { slope: 0, intercept: points[0]!.y, rSquared: 0, pValue: 1 };
  const meanX = sum(points.map(({ x }) => x)) / points.length;
  const meanY = sum(points.map(({ y }) => y)) / points.length;
  const xx = sum(points.map(({ x }) => (x - meanX) ** 2));
  const yy = sum(points.map(({ y }) => (y - meanY) ** 2));
  const xy = sum(points.map(({ x, y }) => (x - meanX) * (y - meanY)));
  const slope = xy / xx;
  const rSquared = Math.min(1, xy ** 2 / (xx * yy));
  const degrees = points.length - 2;
  const pValue = rSquared === 1 ? 0 : 2 * studentCdf(-Math.sqrt((degrees * rSquared) / (1 - rSquared)), degrees);
  return { slope, intercept: meanY - slope * meanX, rSquared, pValue };
}
