// Statistics of two runs on the same questions. Only the questions that changed tell the runs apart.
import { create } from "@bufbuild/protobuf";
import {
  type Difference,
  DifferenceSchema,
  Outcome,
} from "../../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { binomialCdf, normalQuantile } from "../../hunt/results/distributions.ts";

const LEVEL = 0.05;
const Z = normalQuantile(1 - LEVEL / 2);
const MAX_QUESTIONS_NEEDED = 1_000_000;
/** Shares are ratios of counts, so one that equals a limit may miss it by rounding. */
export const ROUNDING = 1e-9;

export interface Counts {
  pairs: number;
  broke: number;
  mended: number;
}

/** The exact one-sided McNemar test: the chance of so few fixed questions if both directions were equally likely. */
export const dropP = ({ broke, mended }: Counts): number => binomialCdf(mended, broke + mended, 0.5);

const twoSidedP = ({ broke, mended }: Counts): number =>
  Math.min(1, 2 * binomialCdf(Math.min(broke, mended), broke + mended, 0.5));

/** Tango's score for the hypothesis that the true change is `change`. It falls as `change` rises. */
function score({ pairs, broke, mended }: Counts, change: number): number {
  const linear = (2 * pairs - mended + broke) * change - broke - mended;
  const constant = -broke * change * (1 - change);
  // The likeliest chance that a question breaks, given that change.
  const breaking = (Math.sqrt(Math.max(0, linear ** 2 - 8 * pairs * constant)) - linear) / (4 * pairs);
  return (mended - broke - pairs * change) / Math.sqrt(pairs * (2 * breaking + change * (1 - change)));
}

/** The end of the interval between the estimate and `limit`. It has width even when no question changed. */
function bound(counts: Counts, estimate: number, limit: number): number {
  let [inside, outside] = [estimate, limit];
  for (let step = 0; step < 40; step++) {
    const middle = (inside + outside) / 2;
    if (Math.abs(score(counts, middle)) > Z) outside = middle;
    else inside = middle;
  }
  return inside;
}

export function differenceOf(counts: Counts): Difference {
  const { pairs, broke, mended } = counts;
  const change = (mended - broke) / pairs;
  return create(DifferenceSchema, {
    ...{ pairs, broke, mended, pValue: twoSidedP(counts) },
    ...(pairs > 0 && { change, low: bound(counts, change, -1), high: bound(counts, change, 1) }),
  });
}

export function outcomeOf({ change, low, pValue }: Difference, margin: number): Outcome {
  if (change === undefined) return Outcome.INCONCLUSIVE;
  if (change > 0 && pValue <= LEVEL) return Outcome.BETTER;
  if (low! > -margin) return Outcome.NO_WORSE;
  return pValue <= LEVEL && change <= ROUNDING - margin ? Outcome.WORSE : Outcome.INCONCLUSIVE;
}

/** How many more pairs would give an outcome, were questions to go on breaking and mending at these rates. */
export function questionsNeeded({ pairs, broke, mended }: Counts, margin: number): number | undefined {
  const settles = (more: number): boolean => {
    const scale = (pairs + more) / pairs;
    const difference = differenceOf({ pairs: pairs + more, broke: broke * scale, mended: mended * scale });
    return outcomeOf(difference, margin) !== Outcome.INCONCLUSIVE;
  };
  if (pairs === 0 || !settles(MAX_QUESTIONS_NEEDED)) return undefined;
  let [tooFew, enough] = [0, MAX_QUESTIONS_NEEDED];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (settles(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}
