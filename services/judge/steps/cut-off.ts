import { sentencesOf } from "../../../libs/english/reading/visible.ts";
import { unanswered } from "../../../libs/kinds/verdicts.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { comparisonOf } from "../comparison.ts";
import type { Step } from "./step.ts";

/** The right answer may have been about to come, so only a wrong one in a finished sentence counts. */
export const cutOff: Step = {
  name: "cut-off",
  decide(given) {
    if (!given.cutOff) return undefined;
    const comparison = comparisonOf(given);
    const earlier = comparison.weigh(sentencesOf(comparison.stance.claim).slice(0, -1).join("\n"), comparison.truth);
    return earlier?.kind === VerdictKind.INCORRECT ? earlier : unanswered(given);
  },
};
