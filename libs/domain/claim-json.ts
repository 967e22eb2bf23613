import { type Claim, ClaimOutcome } from "../proto/halluhunter/kg/v1/check_pb.ts";
import { type CauseJson, causeJson } from "./causes.ts";
import type { EvidenceJson } from "./evidence.ts";
import type { FactJson } from "./question.ts";

export interface ClaimJson extends CauseJson {
  outcome: string;
  span: string;
  stated: string;
  fact: (FactJson & { subjectLabel: string; relationLabel: string; objectLabel: string }) | null;
  evidence?: EvidenceJson;
  byModel?: true;
}

export function claimJson(claim: Claim): ClaimJson {
  const { outcome, span, stated, fact, byModel } = claim;
  const evidence = fact?.evidence;
  return {
    outcome: ClaimOutcome[outcome].toLowerCase(),
    span,
    stated,
    fact: fact
      ? {
          subject: fact.subject,
          relation: fact.relation,
          object: fact.object,
          subjectLabel: fact.subjectLabel,
          relationLabel: fact.relationLabel,
          objectLabel: fact.objectLabel,
        }
      : null,
    ...(evidence && { evidence: { file: evidence.file, place: evidence.place, quote: evidence.quote } }),
    ...causeJson(claim),
    ...(byModel && { byModel }),
  };
}
