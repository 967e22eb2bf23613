import { has } from "../names/spelling.ts";
import { isCity, isCountry, isNationality } from "../names/vocabulary.ts";
import { contentOf, textOf, type Word } from "../names/words.ts";
import { type Claim, isBound } from "./claims.ts";
import { conceptOf } from "./relations.ts";
import { namesIn, type Topic } from "./topic.ts";

export interface Stated<T> {
  choice: T;
  claim: Claim;
  /** Whether it rests on a number or a date, which leaves less doubt than words do. */
  byValue: boolean;
  /** Whether the question's own figure stands anywhere in the reply. */
  isMentioned?: boolean;
}

export const COLOUR =
  /^(?:black|white|gr[ae]y|silver|gold|red|blue|green|yellow|orange|pink|purple|brown|beige|navy|teal|cream|sand|graphite|charcoal)$/;
/** Kinds of value of which one excludes another: a reply that names Lyon has not named Paris. */
const SORTS: ((word: string) => boolean)[] = [(word) => COLOUR.test(word), isCity, isCountry, isNationality];
export const NEGATION =
  /n't\b|\b(?:not|never|cannot|no|without|lacks?|neither|nor|unavailable|unsupported|incompatible)\b(?! only)/i;

/** Whether a claim gives the topic a value in words that is none of these. */
export function namesRival(claim: Claim, topic: Topic, values: Word[][]): boolean {
  if (claim.standing !== "plain" || claim.isQuestion || NEGATION.test(claim.text)) return false;
  const known = [...topic.subjects, ...values].flat();
  const own = contentOf(claim.words).filter((word) => !has(known, word) && !topic.relation.has(conceptOf(word.stem)));
  const sorts = SORTS.filter((isSort) => values.some((value) => isSort(textOf(value))));
  if (own.some(({ text }) => sorts.some((isSort) => isSort(text))))
    return isBound(claim) || claim.relation > 0 || claim.words.length <= 2;
  const isNamed = namesIn(claim.words).some((name) =>
    name.some((word) => own.includes(word) && word !== claim.words[0]),
  );
  const isOfSubject =
    claim.about === "subject" || claim.sentence === 0 || claim.relation >= Math.max(topic.relation.size, 1);
  const isKindOf =
    topic.relation.has(conceptOf("famili")) && /\b(?:one of (?:our|the)|belongs|part of)\b/.test(claim.text);
  const isCopula = /\b(?:is|are|was|were)\b|:/.test(claim.text) && own.length <= 4;
  return (
    isOfSubject && own.length > 0 && (isKindOf || (claim.relation > 0 && (isNamed || (isCopula && sorts.length === 0))))
  );
}

/** Denies without a "not". */
export const EXCLUSION =
  /\b(?:excluded?|free (?:of|from)|(?:is|are|costs?|it's) (?:an )?extra|except|rather than|instead of|removed|out of stock|sold out|back in stock|coming soon|stopped|closed|sold separately|waive[sd]?|prohibited|discontinued|non-\w+)\b|-free\b/i;
