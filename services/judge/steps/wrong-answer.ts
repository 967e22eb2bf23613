import { comparisonOf } from "../comparison.ts";
import type { Step } from "./step.ts";

export const wrongAnswer: Step = { name: "wrong-answer", decide: (given) => comparisonOf(given).result };
