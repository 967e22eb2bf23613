import { isGraded } from "../../../libs/domain/record.ts";
import { isOpenEnded } from "../../../libs/kinds/index.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { askForGrade } from "../model.ts";
import type { Step } from "./step.ts";

/**
 * In a longer reply the rules may pick the wrong claim, so the model checks their findings unless they are nearly
 * certain. On labelled long replies, these limits send about a fifth to the model.
 */
const LONG_REPLY_CHARS = 200;
const NEARLY_CERTAIN = 0.95;

/** Asks the judge model about what the rules could not read or are in doubt of. It never gets a reply that is not whole. */
export const judgeModel: Step = {
  name: "judge-model",
  review(given, { kind, doubtful, step, choice, uptake, confidence = 1 }) {
    const { settings, question, cutOff, text } = given;
    const isRiskyFinding =
      kind === VerdictKind.INCORRECT && text.length > LONG_REPLY_CHARS && confidence < NEARLY_CERTAIN;
    const isUnsettled = kind === VerdictKind.UNREADABLE || (doubtful && isGraded(kind)) || isRiskyFinding;
    // With --judge llm, the model may have been asked already.
    if (!settings.model || !isUnsettled || cutOff || step === "model" || !(question.expected || question.premise))
      return undefined;
    return askForGrade(given, isOpenEnded(question) ? choice : "", step === "premise" ? uptake : undefined);
  },
};
