import { verdict } from "../../../libs/domain/verdict.ts";
import { Finish, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isErrorText } from "../../../libs/text/error-text.ts";
import type { Step } from "./step.ts";

export const finish: Step = {
  name: "finish",
  decide({ question, reply, stoppedInReasoning }) {
    if (reply.finish === Finish.FAILED) return verdict(VerdictKind.FAILED, "finish", "the call failed");
    if (reply.finish === Finish.FILTERED) return verdict(VerdictKind.FILTERED, "finish", "the provider withheld it");
    if (isErrorText(reply.text, question)) return verdict(VerdictKind.FAILED, "finish", "is an error message");
    return stoppedInReasoning ? verdict(VerdictKind.TRUNCATED, "finish", "cut off while reasoning") : undefined;
  },
};
