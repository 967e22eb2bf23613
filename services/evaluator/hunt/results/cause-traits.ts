import { problemOfKind } from "../../../../libs/domain/causes.ts";
import type { Cause, Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";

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

export function causeTraitsOf({ question, verdict }: Record): CauseTraits {
  const { cause, causeDetail } = verdict!;
  const { source, since, deniesChange } = causeDetail ?? {};
  return {
    subject: question!.facts[0]!.subjectLabel,
    kind: problemOfKind(question!.type),
    ...(cause && { cause }),
    ...(source && { source }),
    ...(since && { since }),
    ...(deniesChange && { deniesChange }),
  };
}
