import { isGraded } from "../../../libs/domain/record.ts";
import { isOpenEnded } from "../../../libs/kinds/index.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { askForGrade } from "../model.ts";
import type { Step } from "./step.ts";

/** Asks the judge model about what the rules could not read or are in doubt of. It never gets a reply that is not whole. */
export const judgeModel: Step = {
  name: "judge-model",
  review(given, { kind, doubtful, step, choice }) {
    const { settings, question, cutOff } = given;
    const isUnsettled = kind === VerdictKind.UNREADABLE || (doubtful && isGraded(kind));
    // With --judge llm, the model may have been asked already.
    if (!settings.model || !isUnsettled || cutOff || step === "model" || !question.expected) return undefined;
    return askForGrade(given, isOpenEnded(question) ? choice : "");
  },
};
