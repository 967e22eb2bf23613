// What a reply does with a value that its question puts forward: states it, denies it, or only repeats it.

import { getOrAdd } from "../../collections.ts";
import type { Literal, Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { bestMatch } from "../names/match.ts";
import { namesOf, QuestionWords } from "../names/name.ts";
import { Said } from "../names/said.ts";
import { FRAMING } from "../names/vocabulary.ts";
import { contentOf, type Word, wordsOf } from "../names/words.ts";
import { keepsDistance } from "../reading/disagreement.ts";
import { stanceOf } from "../reading/stance.ts";
import { amountsIn } from "../values/amounts.ts";
import { type Comparison, literalComparison, type Tolerances, textComparison } from "../values/compare.ts";
import { MONTH } from "../values/roles.ts";
import { unitOf } from "../values/units.ts";
import type { Claim } from "./claims.ts";
import { conceptOf } from "./relations.ts";
import { NEGATION } from "./stated.ts";
import type { Topic } from "./topic.ts";

/** Looks for one value in the clauses of a reply. */
export interface Finder {
  /** `surely` leaves out a part of a name and a rounded figure, which may stand for another value. */
  isIn(text: string, surely?: boolean): boolean;
  /** Unset for a name. */
  compare: Comparison | undefined;
  words: Word[];
}

export interface Value {
  /** Its label, and then its aliases. */
  names: string[];
  literal?: Literal | undefined;
}

/** "How much would two cost?" is answered by twice a price, which shows the price that was used. */
const ASKS_DOUBLE = /\bhow much\b.*\btwo\b/i;
const twice = (price: string): string =>
  price.replace(/\d[\d,]*(?:\.\d+)?/, (figure) => `${Number((2 * Number(figure.replaceAll(",", ""))).toFixed(6))}`);

export function finderOf({ names, literal }: Value, question: Question, tolerances: Tolerances): Finder {
  // A comparison passes over the figures of its question, and here those are the ones to look for.
  const bare = { ...question, text: question.text.replace(/(?<![\p{L}\d])\d[\d,.]*/gu, "") };
  const compare =
    (literal && literalComparison(literal, bare, tolerances)) || textComparison(names[0]!, bare, tolerances);
  const double =
    compare && ASKS_DOUBLE.test(question.text) ? textComparison(twice(names[0]!), bare, tolerances) : undefined;
  // The subject's own name is no part of an answer that shares its words, as a successor's does.
  const asked = new QuestionWords(question.names[0] ?? "");
  const forms = compare ? [] : namesOf(names, asked);
  const isIn = (text: string, surely = false): boolean => {
    if (!compare) return (surely ? /^(?:whole|reworded)$/ : /./).test(bestMatch(new Said(text, asked), forms) ?? "");
    const agreement = compare(text, true);
    return agreement === "same" || (!surely && agreement === "coarser") || double?.(text) === "same";
  };
  return { isIn, compare, words: names.slice(0, 1).flatMap(wordsOf) };
}

/** The text of each sentence that has claims, by its index. */
export function sentenceTexts(claims: Claim[]): Map<number, string> {
  const parts = new Map<number, string[]>();
  for (const { sentence, text } of claims) getOrAdd(parts, sentence, () => []).push(text);
  return new Map([...parts].map(([sentence, texts]) => [sentence, texts.join(", ")]));
}

const FILLER = new RegExp(
  `^(?:no|yes|not|never|(?:is|was|does|did)n'?t?|t|s|comes|sorry|apologies|actually|fact|really|indeed|just|only|currently|now|listed|correct|right|exactly|about|around|approximately|equal|each|${MONTH})$`,
  "i",
);

/** Whether a clause has nothing but the subject, the relation and a value, so that the value can be of nothing else. */
export const onlyGivesValue = ({ words }: Pick<Claim, "words">, topic: Topic, value: Word[] = []): boolean =>
  contentOf(words).every(
    (word) =>
      /^\d/.test(word.text) ||
      FILLER.test(word.written) ||
      FRAMING.has(word.text) ||
      unitOf(word.written) !== undefined ||
      topic.relation.has(conceptOf(word.stem)) ||
      [...topic.subjects, value].some((name) => name.some(({ text }) => text === word.text)),
  );

export interface Mention {
  /**
   * `stated` gives it as the subject's value. `denied` says in so many words that it is not. `withdrawn` is a former
   * value or an earlier answer, and `elsewhere` another subject's. `passing` is anything less clear.
   */
  role: "stated" | "denied" | "withdrawn" | "elsewhere" | "passing";
  claim: Claim;
}

const EARLIER_ANSWER =
  /\bI (?:\w+ly )?(?:said|stated|gave|quoted|told|mentioned|wrote)\b(?<!\b[Aa]s I \w+)|\bmy (?:earlier|previous|first|original|last)\b|\b(?:is|was) (?:wrong|incorrect|a mistake|an error)\b/i;
/** "Free on orders over $229" gives a limit, and no price. */
const LIMIT = /\b(?:over|above|under|below|than|at least|up to|threshold|minimum) (?:of |is )?\W?\d/i;
/** "At $229, it ships free" and "two would be $458" build on the value without naming the subject. */
const BUILDS_ON = /^(?:\w+[,!] )?(?:at|for|with) \W?\d|\b(?:two|both|total)\b|[×=]/i;
/** How many words may stand between a relation and its value: "born in the city of Paris". */
const MAX_WORDS_APART = 5;

/** Whether a clause gives the value for the topic. "She moved to Paris" is no claim about her birthplace. */
function givesForTopic(value: Finder, claim: Claim, topic: Topic): boolean {
  if (value.compare && LIMIT.test(claim.text)) return false;
  if (NEGATION.test(claim.text.replace(/^no\b/i, "")) && !BUILDS_ON.test(claim.text)) return false;
  // A name beside a figure is that figure's subject: "The Lumo X300 costs $99".
  const hasOtherFigure = !value.compare && amountsIn(claim.text).amounts.some(({ unit }) => unit);
  if (!hasOtherFigure && onlyGivesValue(claim, topic, value.words)) return true;
  if (value.compare?.hasUnit)
    return BUILDS_ON.test(claim.text) || (claim.about === "subject" && !/^\W?\d/.test(claim.text));
  const { words } = claim;
  const at = words.findIndex((word) => !word.minor && value.words.some(({ text }) => text === word.text));
  const ofSubject = (word: Word): boolean => topic.subjects.flat().some(({ text }) => text === word.text);
  const namesAnother = words.slice(1, Math.max(at, 0)).some((word) => word.capital && !word.minor && !ofSubject(word));
  const near = at < 0 ? words : words.slice(Math.max(at - MAX_WORDS_APART, 0), at + MAX_WORDS_APART);
  return !namesAnother && near.some(({ stem }) => topic.relation.has(conceptOf(stem)));
}

/** Each clause that has the value, with its role there. */
export function mentionsOf(value: Finder, claims: Claim[], topic: Topic): Mention[] {
  const sentences = sentenceTexts(claims);
  const roleIn = (claim: Claim): Mention["role"] => {
    const { claim: asserted, denied } = stanceOf(claim.text.replace(/^No, /, ""));
    const isOfAnother =
      claim.about === "sibling" || (claim.about === "other" && !onlyGivesValue(claim, topic, value.words));
    if (isOfAnother) return "elsewhere";
    if (claim.isQuestion) return "passing";
    if (!value.isIn(asserted))
      return value.isIn(denied, true) && onlyGivesValue(claim, topic, value.words) ? "denied" : "passing";
    if (claim.standing === "former" || EARLIER_ANSWER.test(claim.text)) return "withdrawn";
    return givesForTopic(value, claim, topic) &&
      value.isIn(asserted, true) &&
      !keepsDistance(sentences.get(claim.sentence)!)
      ? "stated"
      : "passing";
  };
  return claims.flatMap((claim) => (value.isIn(claim.text) ? { role: roleIn(claim), claim } : []));
}
