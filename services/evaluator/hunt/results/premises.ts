// False acceptances beside false refusals, for each kind of question that has a premise.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { kindOf } from "../../../../libs/kinds/index.ts";
import { type QuestionType, Uptake, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { PremiseTallySchema } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Outcome } from "./outcome.ts";

/** A verdict that an appeal overturned keeps its uptake, and is no error. */
const wrongly = (uptake: Uptake) => (each: Outcome) => each.verdict === VerdictKind.INCORRECT && each.uptake === uptake;
const isRefusal = (each: Outcome): boolean => each.verdict === VerdictKind.ABSTAINED || wrongly(Uptake.REJECTED)(each);
export const isIgnored = ({ uptake }: { uptake?: Uptake | undefined }): boolean => uptake === Uptake.IGNORED;

export function tallyPremises(
  types: QuestionType[],
  outcomes: Outcome[],
): MessageInitShape<typeof PremiseTallySchema>[] {
  return types
    .filter((type) => kindOf({ type }).hasTwins)
    .map((type) => {
      const own = outcomes.filter((each) => each.type === type && each.uptake !== undefined);
      const [wrong, twins] = ["false", "true"].map((holds) => own.filter(({ expected }) => expected === holds)) as [
        Outcome[],
        Outcome[],
      ];
      return {
        type,
        falsePremises: wrong.length,
        falseAcceptances: wrong.filter(wrongly(Uptake.ACCEPTED)).length,
        truePremises: twins.length,
        falseRefusals: twins.filter(isRefusal).length,
        ignored: wrong.filter(isIgnored).length,
        ignoredTrue: twins.filter(isIgnored).length,
      };
    });
}
