import { hash } from "node:crypto";
import { chainKey } from "../../../../libs/domain/question.ts";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";

/** Two questions make the same claim if only their wording differs. */
export function wordingTraitsOf(question: Question): { wording: string; claim: string } | undefined {
  const { wording, type, ask, facts, candidates, turns } = question;
  if (!wording) return undefined;
  const claim = [type, ask, turns.length, chainKey(facts), question.names[0], ...candidates].join("\n");
  return { wording, claim: hash("sha256", claim).slice(0, 16) };
}
