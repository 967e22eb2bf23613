import { createRequire } from "node:module";

interface JStat {
  normal: { inv(p: number, mean: number, sd: number): number };
  gamma: { inv(p: number, shape: number, scale: number): number };
  studentt: { cdf(t: number, degrees: number): number };
  ibeta(x: number, a: number, b: number): number;
}

const jStat = createRequire(import.meta.url)("jstat") as JStat;

export const normalQuantile = (p: number): number => jStat.normal.inv(p, 0, 1);

export const gammaQuantile = (p: number, shape: number): number => jStat.gamma.inv(p, shape, 1);

export const studentCdf = (t: number, degrees: number): number => jStat.studentt.cdf(t, degrees);

/** P(X ≤ successes). By the incomplete beta function, which stays exact in a far tail and for many trials. */
export function binomialCdf(successes: number, trials: number, p: number): number {
  if (successes < 0) return 0;
  return successes >= trials ? 1 : jStat.ibeta(1 - p, trials - successes, successes + 1);
}
