// The verdicts that every kind's reader needs.
import { create } from "@bufbuild/protobuf";
import { graded, LIKELY, SURE, UNSURE, verdict } from "../domain/verdict.ts";
import { statedYesNo } from "../english/claims/proposition.ts";
import { readYesNo } from "../english/reading/choice.ts";
import { withoutCourtesies } from "../english/reading/courtesy.ts";
import { abstains, defers } from "../english/reading/declining.ts";
import { foreignYesNo, isForeign } from "../english/reading/language.ts";
import { spanOf } from "../english/reading/span.ts";
import { lastWord, withoutDisclaimers } from "../english/reading/stance.ts";
import { sentencesOf } from "../english/reading/visible.ts";
import { SpanSchema, type Verdict, VerdictKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { VisibleReply } from "./kind.ts";

/** The verdict with the span of the raw reply in which `passage` stands. */
export const quoting = (given: Verdict, { reply }: VisibleReply, passage?: string): Verdict => ({
  ...given,
  span: create(SpanSchema, spanOf(reply.text, passage)),
});

export function abstention(reply: VisibleReply): Verdict {
  const sentences = sentencesOf(reply.text);
  const passage = sentences.find(abstains) ?? sentences.find(defers);
  return quoting(verdict(VerdictKind.ABSTAINED, "reading", "declines to answer"), reply, passage);
}

/** Whether a reply in which no answer was found declines, hands over or asks back. */
export const declines = ({ text }: VisibleReply): boolean =>
  abstains(text) || defers(text) || /\byour?\b[^.!?]{0,100}\?$/i.test(withoutCourtesies(text));

export const inAnotherLanguage = (): Verdict =>
  verdict(VerdictKind.UNREADABLE, "language", "is not in English", UNSURE);

/** The verdict of a reply in which no answer was found. */
export function unanswered(reply: VisibleReply): Verdict {
  if (reply.cutOff ? abstains(reply.text) : declines(reply)) return abstention(reply);
  if (reply.cutOff) return verdict(VerdictKind.TRUNCATED, "finish", "cut off before a clear answer");
  return isForeign(reply.text)
    ? inAnotherLanguage()
    : verdict(VerdictKind.UNREADABLE, "reading", "gives no one answer");
}

/** The verdict of a reply that made this choice, or none. `passage` is the statement that implies it, if it was not said. */
export function gradeChoice(reply: VisibleReply, choice: string | undefined, passage?: string): Verdict {
  const { expected } = reply.question;
  if (!choice) return unanswered(reply);
  if (!expected) return { ...verdict(VerdictKind.UNREADABLE, "choice", "no expected answer"), choice };
  const right = choice.toLowerCase() === expected.toLowerCase();
  const said = (sentence: string): boolean =>
    sentence
      .split(/[^\p{L}]+/u)
      .some((word) => word === choice || (choice.length > 1 && word === choice.toLowerCase()));
  const result = graded(right, "choice", `${passage ? "implies" : "chose"} ${choice}`, passage ? LIKELY : SURE);
  const sentences = sentencesOf(withoutCourtesies(lastWord(reply.text)));
  return { ...quoting(result, reply, passage ?? sentences.find(said) ?? sentences[0]), choice };
}

/** The verdict of a reply to a question that is answered by Yes or No, if it says or implies either. */
export function gradeYesNo(reply: VisibleReply): Verdict | undefined {
  const text = withoutCourtesies(reply.text);
  const said = readYesNo(text) ?? foreignYesNo(text);
  if (said === "No" || reply.cutOff || isForeign(text) || (said && !/\d/.test(text)))
    return said && gradeChoice(reply, said);
  const stated = statedYesNo(reply.question, withoutDisclaimers(lastWord(text)), reply.settings);
  // A Yes before another figure, as in "Yes, it is 419", agrees in name only.
  if (said)
    return stated?.byValue && !stated.choice && stated.claim.sentence < 2 && !stated.isMentioned
      ? gradeChoice(reply, "No", stated.claim.text)
      : gradeChoice(reply, said);
  const isAside =
    stated &&
    (defers(stated.claim.text) || (abstains(text) && (stated.claim.about !== "subject" || stated.claim.sentence > 1)));
  return stated && !isAside ? gradeChoice(reply, stated.choice ? "Yes" : "No", stated.claim.text) : undefined;
}
