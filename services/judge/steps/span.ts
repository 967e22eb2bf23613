import { quoting } from "../../../libs/kinds/verdicts.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { comparisons } from "../comparison.ts";
import type { Step } from "./step.ts";

/** Where no one clause decided, the span is the whole answer. */
export const span: Step = {
  name: "span",
  review(given, verdict) {
    if (verdict.span || !given.text) return undefined;
    const clause = comparisons.get(given)?.decidingClause(verdict.kind === VerdictKind.CORRECT);
    return quoting(verdict, given, clause);
  },
};
