import { comparisonOf, comparisons } from "../comparison.ts";
import type { Step } from "./step.ts";

export const briefAnswer: Step = {
  name: "brief-answer",
  review: (given, verdict) =>
    comparisons.has(given) ? { ...verdict, choice: comparisonOf(given).briefAnswer } : undefined,
};
