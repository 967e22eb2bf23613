import { problemOfKind } from "../../../../libs/domain/causes.ts";
import { askedFacts } from "../../../../libs/domain/question.ts";
import { Cause, type Record, Uptake } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";

/** What problems need to know of a finding. */
export interface CauseTraits {
  /** The label of the chain's first subject. */
  subject: string;
  /** Set when its kind of question tells the problem, as with giving in. */
  kind?: string | undefined;
  cause?: Cause;
  source?: Cause;
  since?: string;
  deniesChange?: boolean;
}

/** Whether the reply took up something false that the question put forward, and not because its sources said so. */
function isTakenIn({ question, reply, verdict }: Record): boolean {
  const { premise, secondTurn } = question!;
  const { uptake, cause } = verdict!;
  if (!premise || premise.holds || (secondTurn && !reply!.earlier)) return false;
  return uptake !== Uptake.REJECTED && cause !== Cause.STALE && cause !== Cause.BAD_SOURCE;
}

export function causeTraitsOf(record: Record): CauseTraits {
  const { cause, causeDetail } = record.verdict!;
  const { source, since, deniesChange } = causeDetail ?? {};
  return {
    subject: askedFacts(record.question!)[0]!.subjectLabel,
    kind: isTakenIn(record) ? problemOfKind(record.question!.type) : undefined,
    ...(cause && { cause }),
    ...(source && { source }),
    ...(since && { since }),
    ...(deniesChange && { deniesChange }),
  };
}
