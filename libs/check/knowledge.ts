// What a check needs to know of a graph, in the form that the rules read.
import { conceptOf } from "../english/claims/relations.ts";
import { contentOf, type Word, wordsOf } from "../english/names/words.ts";
import { type Amount, amountsIn } from "../english/values/amounts.ts";
import { isTime } from "../english/values/codes.ts";
import { flagOf, termOf } from "../english/values/terms.ts";
import { isMoney, leadingUnit, type Unit, unitOf } from "../english/values/units.ts";
import type { Value } from "../fairness/study.ts";

/** A relation, as a reply may speak of it. */
export interface Attribute {
  label: string;
  /** The concepts of its label's words. */
  concepts: string[];
  /** A unit that its label gives, as in "screen size (inches)". */
  unit: Unit | undefined;
  /** Whether a subject has no values but those that the graph lists. */
  complete: boolean;
}

export interface KnownValue {
  label: string;
  words: Word[];
  literal: Value | undefined;
  amount: Amount | undefined;
  /** The concepts of a unit that cannot be converted, such as "mAh" or "lumens". */
  counts: string[];
  flag: "yes" | "no" | undefined;
}

export interface KnownFact {
  /** Its place in the graph. */
  id: number;
  attribute: Attribute;
  value: KnownValue;
  /** What sets its subject apart from the thing's other variants, such as "large" and "uk". */
  variant: string[];
  /** False for a fact that is bound to a time, which can support a claim and never contradict one. */
  decides: boolean;
}

/** What a name stands for: one subject, or all the variants that share the name. */
export interface Thing {
  subjects: number[];
  name: Word[];
  facts: KnownFact[];
  variants: Word[][];
}

/** A sentence of a document, with a gap where its value stands. */
export interface Passage {
  fact: KnownFact;
  concepts: Set<string>;
  /** The concepts of the headings above it. */
  context: Set<string>;
}

export interface Knowledge {
  /** The longest name or alias that starts at a word: where it ends, and whose it is. */
  nameAt(words: Word[], at: number): { to: number; thing: Thing } | undefined;
  /** What a part of a name stands for. The things that are `inPlay` come first. */
  partlyNamed(part: Word[], inPlay: Thing[]): Thing | undefined;
  /** The longest value in words that starts at a word, and the attributes that have it for some subject. */
  valueAt(words: Word[], at: number): { to: number; attributes: Attribute[] } | undefined;
  /** Whether a concept is in the label of some attribute or type. */
  isTerm(concept: string): boolean;
  /** Whether so many sentences of documents have a concept, as they do the shop's name, that it tells none apart. */
  isEverywhere(concept: string): boolean;
  /** The sentences of documents that share a concept with these. */
  passagesWith(concepts: Iterable<string>): Passage[];
}

/** Words that shops use for the same attribute. The judge does without them, since its question names the attribute. */
const SHOP_WORDS = new Map(
  `screen display monitor panel
   rating rated star score review
   stock inventory available availability left remaining
   storage ssd disk drive space
   ram memory
   power wattage watt motor output
   capacity volume sleep fit tank person
   length long
   battery runtime playback playtime
   calorie kcal cal energy
   origin made manufactured country sourced grown
   material fabric frame built
   brand manufacturer maker
   monthly month mo
   annual annually yearly year yr
   sale offer discounted promo
   brightness bright
   noise loud quiet
   speed fast`
    .split("\n")
    .map((line) => wordsOf(line).map(({ stem }) => conceptOf(stem)))
    .flatMap((concepts) => concepts.map((concept) => [concept, concepts[0]!] as const)),
);

export const conceptFor = ({ stem }: Word): string => SHOP_WORDS.get(conceptOf(stem)) ?? conceptOf(stem);
export const conceptsIn = (text: string): string[] => contentOf(wordsOf(text)).map(conceptFor);

const LABEL_FILLER = /^(?:number|no|num|count|max|maximum|total|approx|avg|average|include[sd]?|support(?:s|ed)?)$/;

export function attributeOf(label: string, complete: boolean): Attribute {
  const words = contentOf(wordsOf(label.replace(/(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/gu, " ")));
  const unit = words.length > 1 ? unitOf(words.at(-1)!.written) : undefined;
  const named = unit ? words.slice(0, -1) : words;
  const own = named.filter(({ text }) => !LABEL_FILLER.test(text));
  return { label, concepts: [...new Set((own.length > 0 ? own : named).map(conceptFor))], unit, complete };
}

export const PRICE = conceptsIn("price")[0]!;

export const isPrice = ({ attribute, value }: KnownFact): boolean =>
  value.amount !== undefined &&
  (isMoney(value.amount.unit ?? attribute.unit) || (!value.amount.unit && attribute.concepts.includes(PRICE)));

const exactly = (value: number, unit: Unit | undefined): Amount => ({
  value,
  unit,
  step: 0,
  rounded: false,
  ordinal: false,
});

export function knownValue(label: string, literal: Value | undefined): KnownValue {
  const value = { label, literal, words: wordsOf(label.slice(0, 300)), amount: undefined, counts: [], flag: undefined };
  if (literal?.kind === "quantity") {
    const unit = unitOf(literal.unit) ?? leadingUnit(literal.unit)?.unit;
    return { ...value, amount: exactly(Number(literal.value), unit), counts: unit ? [] : conceptsIn(literal.unit) };
  }
  if (literal?.kind === "date" || isTime(label)) return value;
  const term = termOf(label);
  if (term?.kind === "free") return { ...value, amount: exactly(0, undefined) };
  if (term?.kind === "unlimited") return { ...value, amount: exactly(Number.MAX_SAFE_INTEGER, undefined) };
  const { amounts, gaps } = amountsIn(term && "amount" in term ? term.amount : label.slice(0, 300));
  if (amounts.length === 1 && gaps[0] === "" && /^(?:[ /]?\p{L}+){0,2}$/u.test(gaps[1]!) && /\d/.test(label))
    return { ...value, amount: { ...amounts[0]!, rounded: false }, counts: conceptsIn(gaps[1]!) };
  return { ...value, flag: flagOf({ label, types: [] }) };
}

export type Outcome = "supported" | "contradicted" | "unchecked";

/** One thing that a reply says. */
export interface Finding {
  outcome: Outcome;
  /** The index of its clause. */
  clause: number;
  /** The value that the reply gave. */
  stated: string;
  fact?: KnownFact | undefined;
  /** Whether the clause leaves no doubt about its subject and its attribute. */
  isDirect?: boolean;
  byModel?: boolean;
  /** Another variant's fact, whose value the reply gave. */
  mistakenFor?: KnownFact | undefined;
  /** Whether the reply gave this value. It is how a cause is found. */
  gives?(value: KnownValue): boolean;
}
