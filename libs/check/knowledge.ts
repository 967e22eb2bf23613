// What a check needs to know of a graph, in the form that the rules read.
import { LRUCache } from "lru-cache";
import { shopConceptOf } from "../english/claims/relations.ts";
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
  /** Its label without spaces, and its first letters, in lower case. */
  compact: string;
  initials: string;
  /** A unit that its label gives, as in "screen size (inches)". */
  unit: Unit | undefined;
  /** The concepts of such a unit, if it cannot be converted. */
  counts: string[];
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
  /** Whether a concept is in its name, or in one of its values in words. */
  describes(concept: string): boolean;
}

/** A sentence of a document, with a gap where its value stands. */
export interface Passage {
  fact: KnownFact;
  concepts: Set<string>;
  /** The concepts of the headings above it. */
  context: Set<string>;
  /** Those of its concepts that are names, such as a plan's. */
  names: string[];
}

export interface Knowledge {
  readonly hasPassages: boolean;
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
  /** Whether some sentence of a document has a concept as a name. */
  isName(concept: string): boolean;
  /** The sentences of documents that share a concept with these. */
  passagesWith(concepts: Iterable<string>): Passage[];
}

/** What the rest of the conversation says. */
export interface Setting {
  inPlay: Thing[];
  /** The concepts of the customer's last message. */
  asked: string[];
  /** Every figure of the customer's. */
  customers: Amount[];
}

export const conceptFor = ({ stem }: Word): string => shopConceptOf(stem);

/** The same short phrases stand around the figures of most replies. */
const phrases = new LRUCache<string, string[]>({
  max: 20_000,
  memoMethod: (text) => contentOf(wordsOf(text)).map(conceptFor),
});
const MAX_CACHED_CHARS = 60;

export const conceptsIn = (text: string): string[] =>
  text.length > MAX_CACHED_CHARS ? contentOf(wordsOf(text)).map(conceptFor) : phrases.memo(text);

/** Words that stand by a value and say nothing of its attribute. */
export const FILLER = new Set(
  conceptsIn(`just only about around approximately roughly up now currently still also actually indeed exactly really right today
    get give offer come go feature include provide boast pack sport listed list yes no sure both each all either same
    full solid generous impressive huge big massive large small compact light lightweight mere modest decent great good respectable handy
    whopping roomy spacious powerful affordable reasonable longer shorter lighter heavier bigger larger smaller cheaper pricier higher lower
    apiece per unit item piece one model version option pick choice bit little slightly much even too well here correct confirm
    compared versus vs than against unlike whereas while though although however because since which new current standard regular normally usually
    ours youll youd youre ill id thats its theyre single respectively instead rather so then overall best most least cheapest lightest largest
    make manage reach expect plus plan tier main moment total with allow`),
);

const LABEL_FILLER = /^(?:number|no|num|count|max|maximum|total|approx|avg|average|per|include[sd]?|support(?:s|ed)?)$/;

export function attributeOf(label: string, complete: boolean): Attribute {
  const [, name = label, bracketed = ""] = /^(.+?) ?\(([^()]{1,12})\)$/.exec(label) ?? [];
  const words = contentOf(wordsOf(name.replace(/(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/gu, " ")));
  // The unit of "horsepower" and of "weight in kg" is its last word. "Calls per month" has none.
  const isMeasured = words.at(-2)?.text !== "per" && !/\d/.test(name) && name.length > 1;
  const last = isMeasured ? unitOf(words.at(-1)?.written ?? "?") : undefined;
  const unit = unitOf(bracketed || "?") ?? last;
  const named = last && words.length > 1 ? words.slice(0, -1) : words;
  const own = named.filter(({ text }) => !LABEL_FILLER.test(text));
  const concepts = [...new Set((own.length > 0 ? own : named).map(conceptFor))];
  const [compact, initials] = [name.toLowerCase().replace(/\W/g, ""), own.map(({ text }) => text[0]).join("")];
  return { label, concepts, compact, initials, unit, counts: unit ? [] : conceptsIn(bracketed), complete };
}

export const PRICE = conceptsIn("price")[0]!;

export const isPrice = ({ attribute, value }: KnownFact): boolean =>
  value.amount !== undefined &&
  (isMoney(value.amount.unit ?? attribute.unit) || (!value.amount.unit && attribute.concepts.includes(PRICE)));

/** It starts with a digit, and is no amount. */
const CODE = /^\d(?:[GK]|WD)$/;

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
  if (
    amounts.length === 1 &&
    gaps[0] === "" &&
    /^(?:[ /]?\p{L}+){0,2}$/u.test(gaps[1]!) &&
    /\d/.test(label) &&
    !CODE.test(label)
  )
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
  gives?: ((value: KnownValue) => boolean) | undefined;
}
