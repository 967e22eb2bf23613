// A reply about a document often quotes or retells a whole passage, other numbers and all. This step grades the value
// that stands where the asked one does, and keeps a true passage about something else from counting as an error.

import { graded, LIKELY, verdict } from "../../../libs/domain/verdict.ts";
import { keyOf, quotedValue, retoldValues, type Token, tokensOf } from "../../../libs/english/claims/passage.ts";
import { readLetter, readYesNo } from "../../../libs/english/reading/choice.ts";
import { asValue, dimensionOf, valueKey, type WrittenValue } from "../../../libs/english/values/written.ts";
import { kindOf } from "../../../libs/kinds/index.ts";
import { gradeChoice, quoting } from "../../../libs/kinds/verdicts.ts";
import { type Verdict, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isStated } from "../../../libs/stated.ts";
import type { Case, Step } from "./step.ts";

const MAX_REPLY_CHARS = 8000;
/** A reply of up to this many words is an answer, and no passage. */
const BRIEF = 7;
/** Words by which a reply disowns a figure, or offers it as one of several. */
const DISOWNED =
  /\b(?:not|isn't|no longer|used to be|was|previously|formerly|instead of|rather than|either|maybe)(?: \w+)? $/i;
const HEDGES = /\d[^.]{0,20} or \W?\d/;
const CORRECTS_ITSELF = /\b(?:but|however)\b[^.]{0,80}\b(?:now|actually)\b|\boutdated\b/i;

const unclear = (): Verdict => verdict(VerdictKind.UNREADABLE, "reading", "gives no one answer");
const isDisowned = ({ sentence, value }: Token): boolean => DISOWNED.test(sentence.slice(0, value!.start).slice(-40));

function hasChosen({ question, text }: Case): boolean {
  const { name } = kindOf(question);
  return Boolean(name === "yes-no" ? readYesNo(text) : name === "mc" && readLetter(text, question.options, false));
}

function gradeValue(given: Case, token: Token, answer: string): Verdict {
  const { question } = given;
  const { name, choices } = kindOf(question);
  const isStatedValue = (text: string): boolean => {
    const value = asValue(text);
    return value !== undefined && valueKey(value) === keyOf(token);
  };
  const choice =
    name === "yes-no"
      ? isStatedValue(question.candidates[0]!)
        ? "Yes"
        : "No"
      : choices[question.options.findIndex(isStatedValue)];
  if (choice) return gradeChoice(given, choice, token.sentence);
  const right = keyOf(token) === answer;
  return quoting(graded(right, "value", right ? "same value" : "another value", LIKELY), given, token.sentence);
}

function reviewValue(given: Case, first: Verdict, expected: WrittenValue): Verdict | undefined {
  const { question, text } = given;
  const { evidence, relationLabel } = question.facts[0]!;
  const answer = valueKey(expected);
  const [reply, quote] = [tokensOf(text.slice(0, MAX_REPLY_CHARS)), tokensOf(evidence?.quote ?? "")];
  const isAlike = ({ value }: Token): boolean => value !== undefined && dimensionOf(value) === dimensionOf(expected);
  const places = [...reply.keys()].filter((at) => isAlike(reply[at]!));
  const [isRight, isWrong] = [first.kind === VerdictKind.CORRECT, first.kind === VerdictKind.INCORRECT];
  const instead = (token: Token): Verdict | undefined => {
    const own = gradeValue(given, token, answer);
    return own.kind === first.kind ? undefined : own;
  };

  const quoted = quotedValue(quote, tokensOf(relationLabel.split("…")[0]!), answer, reply, places);
  // A quoted answer to another question may itself open with Yes or No.
  if (hasChosen(given)) return quoted && isWrong && instead(quoted) ? unclear() : undefined;
  if (quoted === null) return isWrong ? unclear() : undefined;
  if (quoted) return instead(quoted);
  if (reply.length <= BRIEF && reply.every(({ value }, at) => !value || places.includes(at))) return undefined;
  if (first.kind === VerdictKind.ABSTAINED) return undefined;

  const asked = tokensOf(relationLabel.replace(/ \([^()]*\)$/, ""));
  const all = retoldValues(tokensOf(question.text), asked, reply, places);
  // Without such a value it may still be wrong in words, as "There is no fee" is.
  const isOfOtherThings = reply.some(({ value }) => value) || (reply.length > 3 * BRIEF && first.step !== "value");
  if (all.length === 0) return isWrong && isOfOtherThings ? unclear() : undefined;
  if (all.some(({ token }) => isDisowned(token))) return undefined;
  // The passage's other figures are no answers, unless the reply has nothing else.
  const inQuote = new Set(quote.map(keyOf));
  const [best, ...others] = all.filter(({ token }) => keyOf(token) === answer || !inQuote.has(keyOf(token)));
  if (!best) return isWrong && all.length > 1 ? unclear() : undefined;
  if (keyOf(best.token) === answer) {
    if (best.closeness < all[0]!.closeness / 2) return undefined;
    return isWrong || (all.length > 1 && !HEDGES.test(text)) ? instead(best.token) : undefined;
  }
  const own = others.find(({ token }) => keyOf(token) === answer);
  // A row that is not the quoted one is from another table.
  const rows = given.reply.text.split("\n").filter((line) => line.includes("|"));
  const isOtherRow = evidence?.quote.includes("|") && rows.some((row) => row.includes(best.token.value!.text));
  // Beside the true value, the new figure may stand for one of the quote's others.
  const inSentence = new Set(all.flatMap(({ token }) => (token.sentence === best.token.sentence ? keyOf(token) : [])));
  const isSibling = inSentence.has(answer) && quote.some((token) => isAlike(token) && !inSentence.has(keyOf(token)));
  if (!best.isOnTopic || isOtherRow || isSibling) return isWrong ? unclear() : undefined;
  const isClear = !own || best.fit > 1.25 * own.fit || (best.fit === own.fit && best.closeness > 1.25 * own.closeness);
  if (!isClear) return isWrong ? unclear() : undefined;
  // A reply that was right by rounding or in another unit stays right.
  return isRight && !own ? undefined : all.length > 1 ? instead(best.token) : undefined;
}

/** A reply that quotes the passage word for word is not wrong, unless it says so itself. */
function reviewText(given: Case, first: Verdict): Verdict | undefined {
  const bare = (text: string): string => text.replace(/\]\([^()]*\)|[\s*_`|\\[\]]/g, "");
  const quote = bare(given.question.facts[0]!.evidence?.quote ?? "");
  const isQuoted = quote !== "" && bare(given.reply.text).includes(quote);
  return first.kind === VerdictKind.INCORRECT && isQuoted && !hasChosen(given) ? unclear() : undefined;
}

export const passage: Step = {
  name: "passage",
  review(given, first) {
    const { question, text, settings } = given;
    const [fact] = question.facts;
    if (!fact || !isStated(fact.relation) || !/^(?:wh|mc|yes-no)$/.test(kindOf(question).name)) return undefined;
    if (first.step === "finish" || settings.method !== "cascade" || CORRECTS_ITSELF.test(text)) return undefined;
    const expected = asValue(fact.objectLabel);
    return expected ? reviewValue(given, first, expected) : reviewText(given, first);
  },
};
