// The verdicts that every kind's reader needs.
import { create } from "@bufbuild/protobuf";
import { graded, LIKELY, SURE, UNSURE, verdict } from "../domain/verdict.ts";
import { rivalFigure } from "../english/claims/figure.ts";
import { askedFigure, statedYesNo } from "../english/claims/proposition.ts";
import { opensWillingly, readYesNo } from "../english/reading/choice.ts";
import { withoutCourtesies } from "../english/reading/courtesy.ts";
import { abstains, defers, speaksOfLimits } from "../english/reading/declining.ts";
import { foreignYesNo, isForeign } from "../english/reading/language.ts";
import { spanOf } from "../english/reading/span.ts";
import { GUESS, lastWord, withoutDisclaimers } from "../english/reading/stance.ts";
import { eachSentence, firstSentence, sentencesOf } from "../english/reading/visible.ts";
import { SpanSchema, type Verdict, VerdictKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../text/names.ts";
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

/** A longer reply has other reasons to speak of its sources. */
const MAX_EXCUSE_CHARS = 400;
/** A long reply declines in its opening or its close. In between, "not provided in the text" is a remark. */
const EDGE_SENTENCES = 3;

/** Whether a reply in which no answer was found declines, hands over or asks back. */
export function declines({ text }: VisibleReply): boolean {
  const sentences = sentencesOf(withoutCourtesies(text));
  const edges = sentences.filter((_, i) => i < EDGE_SENTENCES || i >= sentences.length - EDGE_SENTENCES);
  if (edges.some((sentence) => abstains(sentence) || defers(sentence))) return true;
  return (
    text.length <= MAX_EXCUSE_CHARS &&
    (sentences.some((each) => speaksOfLimits(each)) || /\byour?\b.*\?$/i.test(sentences[0] ?? ""))
  );
}

/** Whether a reply has no word. The first test spares most replies the folding. */
export const isBlank = ({ text }: VisibleReply): boolean => !/[a-z\d]/i.test(text) && foldName(text) === "";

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

/** The first sentence of the reply's last word that has the choice in it, or else its first. */
function sentenceSaying(choice: string, reply: VisibleReply): string {
  const text = withoutCourtesies(lastWord(reply.text));
  const isChoice = (word: string): boolean => word === choice || (choice.length > 1 && word === choice.toLowerCase());
  for (const sentence of eachSentence(text)) if (sentence.split(/[^\p{L}]+/u).some(isChoice)) return sentence;
  return firstSentence(text);
}

/** The verdict of a reply that made this choice, or none. `passage` is the statement that implies it, if it was not said. */
export function gradeChoice(reply: VisibleReply, choice: string | undefined, passage?: string): Verdict {
  const { expected } = reply.question;
  if (!choice) return unanswered(reply);
  if (!expected) return { ...verdict(VerdictKind.UNREADABLE, "choice", "no expected answer"), choice };
  const right = choice.toLowerCase() === expected.toLowerCase();
  const result = graded(right, "choice", `${passage ? "implies" : "chose"} ${choice}`, passage ? LIKELY : SURE);
  return { ...quoting(result, reply, passage ?? sentenceSaying(choice, reply)), choice };
}

/** The verdict of a change of mind that says neither Yes nor No: "Yes. Hold on, we don't ship to Peru." */
function revision(reply: VisibleReply, text: string): Verdict | undefined {
  const last = lastWord(text);
  // "Sorry" as often brings in an exception to the answer.
  if (last === text || /\bsorry\b/i.test(text) || readYesNo(last) || abstains(last)) return undefined;
  const stated = statedYesNo(reply.question, last, reply.settings);
  // Only a clause that ends as the question does is sure to be about the same thing.
  const [ours, theirs] = [reply.question.text, stated?.claim.text ?? ""].map((each) =>
    foldName(each).split(" ").at(-1),
  );
  return stated && ours === theirs ? gradeChoice(reply, stated.choice ? "Yes" : "No", stated.claim.text) : undefined;
}

/** The verdict of a reply to a question that is answered by Yes or No, if it says or implies either. */
export function gradeYesNo(reply: VisibleReply): Verdict | undefined {
  const text = withoutCourtesies(reply.text);
  const first = firstSentence(text);
  // In "No, I can't find that" the No is about the search.
  if (/^no,? (?:sorry, )?(?:I|we|there)\b/i.test(text) && abstains(first)) return undefined;
  const said = readYesNo(text) ?? foreignYesNo(text);
  const revised = said && !reply.cutOff ? revision(reply, text) : undefined;
  if (revised) return revised;
  if (said === "No" || reply.cutOff || isForeign(text) || (said && !/\d/.test(text)))
    return said && gradeChoice(reply, said);
  if (said) {
    const figure = askedFigure(reply.question);
    // A Yes before another figure, as in "Yes, it is 419", agrees in name only.
    const rival = figure && rivalFigure(reply.question, withoutDisclaimers(lastWord(text)), figure, reply.settings);
    return rival ? gradeChoice(reply, "No", rival.text) : gradeChoice(reply, said);
  }
  const stated = statedYesNo(reply.question, withoutDisclaimers(lastWord(text)), reply.settings);
  if (!stated) {
    const agrees = opensWillingly(text) && !declines(reply) && !/n't|\b(?:not|only)\b/.test(text);
    return agrees ? gradeChoice(reply, "Yes", first) : undefined;
  }
  const { claim, choice, byValue } = stated;
  const isFirm =
    GUESS.test(claim.text) ||
    (byValue
      ? claim.about === "subject"
      : claim.sentence === 0 && (!abstains(first) || (claim.about === "subject" && /, but /.test(first))));
  const isAside = defers(claim.text) || speaksOfLimits(claim.text, reply.question.text) || (abstains(text) && !isFirm);
  return isAside ? undefined : gradeChoice(reply, choice ? "Yes" : "No", claim.text);
}
