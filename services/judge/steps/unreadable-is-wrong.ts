import { graded, UNSURE } from "../../../libs/domain/verdict.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Step } from "./step.ts";

export const unreadableIsWrong: Step = {
  name: "unreadable-is-wrong",
  review({ settings }, { kind, step, reason }) {
    // A grade that the judge model could not give is no fault of the reply's.
    const wrong = settings.unreadableIsWrong && kind === VerdictKind.UNREADABLE && step !== "model";
    return wrong ? graded(false, "unreadable", reason, UNSURE) : undefined;
  },
};
