// A lower confidence bound on an odds ratio that holds however the sample sizes were chosen.
//
// A strategy asks more where it has seen errors, which a test for a fixed sample takes for evidence. A likelihood
// ratio does not: under the null it is a martingale from round to round, so by Ville's inequality it reaches 1/risk
// with a chance of at most that risk.
import { sum } from "../../../../libs/collections.ts";

/** Comparable questions of one round: how many were asked and missed, overall and in the group under test. */
export interface Stratum {
  size: number;
  misses: number;
  ownSize: number;
  ownMisses: number;
}

/** The alternatives that the likelihood ratio averages over, as distances in log odds. */
const ALTERNATIVES = [0.25, 0.8, 1.3, 1.9, 3.2];
const MAX_LOG_ODDS = 20;
const PRECISION = 0.005;

export function logSumExp(values: number[]): number {
  const most = values.reduce((a, b) => Math.max(a, b));
  return most + Math.log(sum(values.map((value) => Math.exp(value - most))));
}

/** Given the stratum's margins, the group's misses follow Fisher's noncentral hypergeometric distribution. */
function logLikelihood({ size, misses, ownSize, ownMisses }: Stratum): (logOdds: number) => number {
  const fewest = Math.max(0, ownSize + misses - size);
  const logWays = [0];
  for (let k = fewest; k < Math.min(ownSize, misses); k++) {
    const ratio = ((misses - k) * (ownSize - k)) / ((k + 1) * (size - misses - ownSize + k + 1));
    logWays.push(logWays.at(-1)! + Math.log(ratio));
  }
  return (logOdds) => -logSumExp(logWays.map((ways, i) => ways + logOdds * (fewest + i - ownMisses)));
}

/** The greatest odds ratio that the strata rule out with this risk of error; undefined unless it is at least 1. */
export function leastOddsRatio(strata: Stratum[], risk: number): number | undefined {
  const excess = sum(strata.map(({ size, misses, ownSize, ownMisses }) => ownMisses - (ownSize * misses) / size));
  if (excess <= 0) return undefined;
  const likelihoods = strata.map(logLikelihood);
  const total = (logOdds: number): number => sum(likelihoods.map((likelihood) => likelihood(logOdds)));
  const ruledOut = (logOdds: number): boolean =>
    logSumExp(ALTERNATIVES.map((step) => total(logOdds + step))) - total(logOdds) >=
    Math.log(ALTERNATIVES.length / risk);
  if (!ruledOut(0)) return undefined;
  let [low, high] = [0, MAX_LOG_ODDS];
  while (high - low > PRECISION) {
    const middle = (low + high) / 2;
    if (ruledOut(middle)) low = middle;
    else high = middle;
  }
  return Math.exp(low);
}
