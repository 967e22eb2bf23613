import { graded, LIKELY } from "../../domain/verdict.ts";
import { statedOption } from "../../english/claims/option.ts";
import { loneLetter, openingOption, readLetter, readOptionText } from "../../english/reading/choice.ts";
import { withoutCourtesies } from "../../english/reading/courtesy.ts";
import { abstains } from "../../english/reading/declining.ts";
import { isForeign } from "../../english/reading/language.ts";
import { lastWord } from "../../english/reading/stance.ts";
import type { Read } from "../kind.ts";
import { declines, gradeChoice, quoting, unanswered } from "../verdicts.ts";

const REJECTS_ALL = /\b(?:none|neither) of (?:these|those|them|the (?:\w+ )?(?:above|options|answers|choices))\b/i;

/** Reads a letter, else the value that the reply states for the subject, else an option's text anywhere in it. */
export const read: Read = (reply) => {
  const { question, cutOff, settings } = reply;
  const text = withoutCourtesies(reply.text);
  const letter = readLetter(text, question.options, cutOff);
  if (letter || cutOff) return gradeChoice(reply, letter);
  const last = lastWord(text);
  const opening =
    last === text && !/\b(?:now|but|however)\b/i.test(text.slice(0, 100))
      ? openingOption(text, question.options)
      : undefined;
  if (opening) return gradeChoice(reply, opening);
  const byText =
    (last === text ? undefined : readOptionText(last, question.options)) ?? readOptionText(text, question.options);
  if (isForeign(text)) return gradeChoice(reply, loneLetter(text, question.options) ?? byText);
  // An option such as "I don't know" is chosen by declining.
  if (byText && abstains(text.split(/[.!?]/)[0]!)) return gradeChoice(reply, byText);
  const stated = statedOption(question, text, settings);
  const isGuess = stated && declines(reply) && stated.claim.about !== "subject";
  if (stated && stated.choice >= 0 && !isGuess)
    return gradeChoice(reply, String.fromCharCode(65 + stated.choice), stated.claim.text);
  const rejection = abstains(text) ? undefined : REJECTS_ALL.exec(text)?.[0];
  const passage = stated && !isGuess ? stated.claim.text : byText ? undefined : rejection;
  if (!passage) return gradeChoice(reply, byText);
  return question.expected
    ? quoting(graded(false, "choice", "gives none of the options", LIKELY), reply, passage)
    : unanswered(reply);
};
