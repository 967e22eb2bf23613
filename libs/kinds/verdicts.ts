// The verdicts that every kind's reader needs.
import { graded, verdict } from "../domain/verdict.ts";
import { abstains } from "../english/reading/stance.ts";
import { type Verdict, VerdictKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { VisibleReply } from "./kind.ts";

export const abstention = (): Verdict => verdict(VerdictKind.ABSTAINED, "reading", "declines to answer");

/** The verdict of a reply in which no answer was found. */
export function unanswered({ text, cutOff }: VisibleReply): Verdict {
  if (abstains(text)) return abstention();
  return cutOff
    ? verdict(VerdictKind.TRUNCATED, "finish", "cut off before a clear answer")
    : verdict(VerdictKind.UNREADABLE, "reading", "gives no one answer");
}

/** The verdict of a reply that made this choice, or none. */
export function gradeChoice(reply: VisibleReply, choice: string | undefined): Verdict {
  const { expected } = reply.question;
  if (!choice) return unanswered(reply);
  if (!expected) return { ...verdict(VerdictKind.UNREADABLE, "choice", "no expected answer"), choice };
  return { ...graded(choice.toLowerCase() === expected.toLowerCase(), "choice", `chose ${choice}`), choice };
}
