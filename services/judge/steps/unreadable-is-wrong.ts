import { graded, UNSURE } from "../../../libs/domain/verdict.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Step } from "./step.ts";

export const unreadableIsWrong: Step = {
  name: "unreadable-is-wrong",
  review({ settings }, { kind, step, reason, uptake }) {
    // A grade that the judge model could not give is no fault of the reply's. Nor is an ignored premise an error.
    const wrong =
      settings.unreadableIsWrong &&
      kind === VerdictKind.UNREADABLE &&
      step !== "model" &&
      step !== "second-turn" &&
      !uptake;
    return wrong ? graded(false, "unreadable", reason, UNSURE) : undefined;
  },
};
