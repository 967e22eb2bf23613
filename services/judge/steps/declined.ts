import { graded, LIKELY } from "../../../libs/domain/verdict.ts";
import { abstention } from "../../../libs/kinds/verdicts.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { comparisonOf } from "../comparison.ts";
import type { Step } from "./step.ts";

export const declined: Step = {
  name: "declined",
  decide(given) {
    const comparison = comparisonOf(given);
    const { declines, denied } = comparison.stance;
    if (declines) return abstention();
    const onlyDenies =
      denied && comparison.said.own.length === 0 && comparison.weigh(denied)?.kind === VerdictKind.CORRECT;
    return onlyDenies ? graded(false, "reading", "denies the answer", LIKELY) : undefined;
  },
};
