// Which attribute a figure gives, by its unit, the words around it and its size.
import { periodIn } from "../../english/values/compare.ts";
import { roleOf } from "../../english/values/roles.ts";
import { isMoney, unitOf } from "../../english/values/units.ts";
import { type Attribute, conceptsIn, FILLER, isPrice, type KnownFact, PRICE, type Thing } from "../knowledge.ts";
import { NAME } from "../names.ts";
import { isSameUnit, NEAR, PLAUSIBLE, ratioOf, unitFor } from "./agreement.ts";
import type { Figure } from "./figure.ts";

/** What a figure is read with, besides its own words. */
export interface Hints {
  /** The concepts of the customer's last message. */
  asked: string[];
  /** The attribute that was just given for another thing or variant, as in "the A has 12 and the B has 8". */
  echo: Attribute | undefined;
}

/** `direct` if nothing but the attribute's words and filler stands by the figure, `likely` if other signs show it. */
export type Certainty = "direct" | "likely" | undefined;

const [CAPACITY, PERSON, MINIMUM] = conceptsIn("capacity person minimum") as [string, string, string];
/** The words of a label that name no attribute alone, as in "charging time". */
const GENERIC = new Set(conceptsIn("time size length count level amount range unit free"));
/** What is sold or offered beside a product, and has figures of its own. */
const EXTRAS = new Set(
  conceptsIn(`accessory adapter charger cable cord case strap cover bag box spare replacement refill cloud card expandable
    standby front selfie shipping return refund repair installation insurance wrap trial deposit credit`),
);
/** Units that measure many things, so that a unit alone does not show the attribute. */
const COMMON_UNITS = /^(?:s|m|kg|percent|kelvin)$/;
export const FORMER_PRICE = /\b(?:was|old|original|previous|former|regular|list|rrp|msrp|compare)\b/i;
const FORMER_WORDS =
  /\b(?:was|were|old|origin|previous|former|regular|normal|usual|full|list\b|rrp|msrp|from|instead)/i;
const SOFTENERS = String.raw`(?:(?:just|only|now|currently|still|about|around|an? \w+) )*`;
const PRICE_LEAD = new RegExp(
  String.raw`(?:^|[:,]|'s|\b(?:at|for|is|are|priced|costs?|costing|pay|charge|price of|you(?: back)?)) ?${SOFTENERS}$`,
  "i",
);
const SUBJECT_NOUN = new RegExp(
  String.raw`([\p{L}-]+) (?:is|are|costs?|(?:will|would) (?:be|cost)|(?:start|sell|come)s? (?:at|for|in at)) ${SOFTENERS}$`,
  "iu",
);
/** "the case for the A is" */
const OF_THE_THING = new RegExp(
  `\\b(?:an?|the|our|(?=shipping|delivery))\\b([\\p{L} ]{1,40}) (?:for|of|on|to) (?:the |your |an? )?${NAME}[^${NAME}]*\\b(?:is|are|costs?) (?:\\w+ )?$`,
  "iu",
);

const countsOf = ({ attribute, value }: KnownFact): string[] =>
  value.counts.length > 0
    ? value.counts
    : attribute.concepts.includes(CAPACITY) && !value.amount!.unit && !attribute.unit
      ? [PERSON]
      : attribute.counts;

/** How well the words around a figure name an attribute. Below 2, they only hint at it. */
export function cueFor(fact: KnownFact, { next, previous, above, further, amount, tail }: Figure): number {
  const { concepts } = fact.attribute;
  const period = tail && isMoney(amount.unit) ? conceptsIn(periodIn(tail) ?? "") : [];
  const weight = (concept: string): number => {
    const at = next.indexOf(concept);
    if ((at >= 0 && at < 3) || period.includes(concept)) return 3;
    return previous.includes(concept) || above.includes(concept) ? 2 : Number(further.includes(concept));
  };
  const [counted] = countsOf(fact);
  const found = [...new Set(counted ? [counted, ...concepts] : concepts)].filter(weight);
  if (concepts.length > 1 && found.every((concept) => GENERIC.has(concept))) return found.length && 0.5;
  return found.reduce((total, concept) => total + weight(concept), 0);
}

const isAsked = ({ attribute }: KnownFact, { asked }: Hints): boolean =>
  attribute.concepts.some((concept) => asked.includes(concept) && !GENERIC.has(concept));

function fitsUnit(fact: KnownFact, figure: Figure, hints: Hints): boolean {
  const { unit } = figure.amount;
  if (!fact.value.amount) return false;
  if (isMoney(unit)) return isPrice(fact);
  const own = unitFor(fact);
  if (unit && own) return unit.kind === own.kind;
  if (unit) return !isPrice(fact) && countsOf(fact).length === 0 && cueFor(fact, figure) >= 2;
  return (
    cueFor(fact, figure) >= 1 || (!isPrice(fact) && (fact.attribute === hints.echo || (!own && isAsked(fact, hints))))
  );
}

/** The facts of a thing that a figure may state, and those of the attributes that it fits best. */
export function candidates(thing: Thing, figure: Figure, hints: Hints): { all: KnownFact[]; best: KnownFact[] } {
  const all = thing.facts.filter((fact) => fitsUnit(fact, figure, hints));
  if (all.every(({ attribute }) => attribute === all[0]!.attribute)) return { all, best: all };
  const isFormer = FORMER_WORDS.test(`${figure.clause.above?.text} ${figure.lead}`);
  const scores = new Map<Attribute, number>();
  for (const fact of all) {
    const { attribute } = fact;
    const ratio = ratioOf(figure.amount, fact);
    const score =
      cueFor(fact, figure) +
      (ratio <= NEAR ? 1.75 : ratio <= PLAUSIBLE ? 1.25 : 0) +
      (attribute === hints.echo ? 1.2 : 0) +
      (!isFormer && isPrice(fact) && FORMER_PRICE.test(attribute.label) ? -4 : 0) +
      (isAsked(fact, hints) && !attribute.concepts.includes(PRICE) ? 0.6 : 0) +
      (isSameUnit(figure.amount.unit, unitFor(fact)) ? 0.3 : 0);
    scores.set(attribute, Math.max(scores.get(attribute) ?? 0, score));
  }
  const top = Math.max(...scores.values());
  return { all, best: all.filter(({ attribute }) => scores.get(attribute) === top) };
}

/** The signs for and against one attribute. */
interface Signs {
  cue: number;
  ratio: number;
  isEcho: boolean;
  isAsked: boolean;
  /** Whether no other attribute fits as well. */
  isOnlyFit: boolean;
  /** Those of some concepts that are neither filler nor about the thing or the attribute. */
  foreign(concepts: string[]): string[];
}

function ofPrice(
  figure: Figure,
  fact: KnownFact,
  { cue, ratio, isOnlyFit, foreign }: Signs,
  isOnlyPrice: boolean,
): Certainty {
  const { amount, lead, tail, next, noun, previous, above, before } = figure;
  const { label, concepts } = fact.attribute;
  const period = tail ? periodIn(tail.replace(/^ an? (?!month|year|week|day)/, "")) : undefined;
  const per = unitFor(fact)?.per;
  // A list of subscriptions may not say that its prices are monthly. An instalment is far below the price.
  const ownPeriod =
    periodIn(`per ${per} ${label} ${fact.value.label}`) ?? (ratio <= NEAR && isOnlyPrice ? period : undefined);
  if (period && period !== ownPeriod) return undefined;
  const [, each] = /^ ?(?:per |\/ ?)(?!unit|item|piece|each|pair|night|user|seat|person)(\p{L}+)/u.exec(tail) ?? [];
  if (each && !period && !per && foreign(conceptsIn(each)).length > 0) return undefined;
  if (!amount.unit && (cue < 2 || next.length > 0)) return undefined;
  if (foreign(above).some((word) => word !== PERSON) || (cue < 2 && !concepts.includes(PRICE) && !isOnlyFit))
    return undefined;
  // "$20 for the case", "a $20 voucher", "the case for the A is $20", "shipping is $20"
  const isForOther = /^ for /.test(tail) && !/[¤¦]|^ for (?:an? \w+ of |$)/.test(tail) && noun.length === 0;
  const head = conceptsIn(OF_THE_THING.exec(before)?.[1] ?? SUBJECT_NOUN.exec(lead)?.[1] ?? "").slice(-1);
  if (foreign([...(isForOther ? next : []), ...head]).length > 0) return undefined;
  if (foreign(noun).length > 0 && /\b(?:an?|the|our) $/.test(lead)) return undefined;
  if (foreign(previous).length === 0) return "direct";
  return ratio <= NEAR && (cue >= 3 || PRICE_LEAD.test(lead)) ? "likely" : undefined;
}

/** A figure with no unit: a count, a score, or a measure whose unit the sentence gave before. */
function ofNumber(figure: Figure, fact: KnownFact, signs: Signs): Certainty {
  const { amount, clause, lead, tail, next, noun, previous, above, before, place } = figure;
  const { cue, ratio, foreign } = signs;
  const named = [...fact.attribute.concepts, ...countsOf(fact)];
  const isMeasure = unitFor(fact) !== undefined || (countsOf(fact)[0] ?? PERSON) !== PERSON;
  const isCounted = next.slice(0, 2).some((word) => named.includes(word));
  const isOperand =
    roleOf(amount) === "none" && !(isCounted && (before.endsWith(" / ") || /^ \w+ \//.test(amount.after!)));
  if (place === undefined && (isOperand || /\bout of $|\/$/.test(before))) return undefined;
  if (amount.value === 1 && !/\d/.test(clause.text)) return undefined;
  if (isCounted) {
    // "2 batteries" is no battery life.
    if (isMeasure) return ratio <= NEAR && !/^ \p{Ll}+s\b/u.test(tail) ? "likely" : undefined;
    if (foreign([...previous, next[0]!]).length === 0) return "direct";
    return ratio <= (foreign([next[0]!]).length > 0 ? NEAR : PLAUSIBLE) ? "likely" : undefined;
  }
  if (foreign(noun).length > 0) return undefined;
  const isLabelled = clause.isCell ? previous.length === 0 : /^[^:]*: ?$/.test(lead) || place !== undefined;
  if (cue >= 2 && foreign(above).length === 0 && (isLabelled || !isMeasure)) {
    if (foreign(previous).length === 0) return "direct";
    const last = previous.findLast((word) => named.includes(word) || !FILLER.has(word));
    if (ratio <= PLAUSIBLE && (named.includes(last!) || place !== undefined)) return "likely";
  }
  if (ratio > NEAR || !signs.isOnlyFit || foreign(above).length > 0) return undefined;
  return signs.isEcho || (signs.isAsked && !isMeasure && foreign(previous).length === 0) ? "likely" : undefined;
}

function ofMeasure(figure: Figure, fact: KnownFact, signs: Signs): Certainty {
  const { amount, lead, noun, previous, above } = figure;
  const { cue, ratio, foreign } = signs;
  const [before, after, over] = [foreign(previous), foreign(noun), foreign(above)];
  const isBare = before.length + after.length + over.length === 0;
  if (cue >= 2 && isBare) return "direct";
  if (ratio > PLAUSIBLE || !signs.isOnlyFit) return undefined;
  if (fact.attribute.concepts.some((concept) => noun.includes(concept) && !GENERIC.has(concept))) return "likely";
  // "The battery charges in 2 hours" has a word of "battery life", and a verb that is not its own.
  const isPlain = foreign(previous.slice(-1)).length + after.length === 0;
  if (isPlain && (cue >= 2 || signs.isEcho || (signs.isAsked && over.length === 0))) return "likely";
  const kind = amount.unit?.kind ?? "";
  if (!COMMON_UNITS.test(kind)) return after.length === 0 || ratio <= NEAR ? "likely" : undefined;
  if (kind === "s" && !isSameUnit(amount.unit, unitFor(fact))) return undefined;
  if (isBare) return "likely";
  if (ratio > NEAR) return undefined;
  if (signs.isEcho || (after.length === 0 && cue >= 3)) return "likely";
  return kind !== "s" && over.length === 0 && (isPlain || /(?:\bat|\bonly|\bjust|:) $/.test(lead)) && after.length === 0
    ? "likely"
    : undefined;
}

export function certainty(figure: Figure, fact: KnownFact, thing: Thing, isOnlyFit: boolean, hints: Hints): Certainty {
  const { attribute } = fact;
  const counts = countsOf(fact);
  const foreign = (concepts: string[]): string[] =>
    concepts.filter(
      (word) =>
        !FILLER.has(word) &&
        !attribute.concepts.includes(word) &&
        !counts.includes(word) &&
        !/^\d/.test(word) &&
        !isMoney(unitOf(word)) &&
        !thing.describes(word),
    );
  const signs: Signs = {
    cue: cueFor(fact, figure),
    ratio: ratioOf(figure.amount, fact),
    isEcho: attribute === hints.echo,
    isAsked: isAsked(fact, hints),
    isOnlyFit,
    foreign,
  };
  // The answer to "How much is shipping?" needs no word of its own.
  const around = [...figure.previous.slice(-3), ...figure.noun, ...figure.above];
  const isAnswer = signs.cue < 2 && !figure.before.includes(NAME) && figure.clause.sentence === 0;
  if (foreign(isAnswer ? [...around, ...hints.asked] : around).some((word) => EXTRAS.has(word))) return undefined;
  // "Storage for 3 users" is worked out, and "3 seats" is no "minimum seats".
  if (/\b(?:for|x) \d|×|(?:^|, )\d+ \p{Ll}+s\b/u.test(figure.clause.above?.text ?? "")) return undefined;
  if (
    attribute.concepts.includes(MINIMUM) &&
    ![...figure.further, ...figure.next, ...figure.above, ...hints.asked].includes(MINIMUM)
  )
    return undefined;
  if (isPrice(fact))
    return ofPrice(
      figure,
      fact,
      signs,
      thing.facts.every((each) => each.attribute === attribute || !isPrice(each)),
    );
  const hasUnit = figure.amount.unit || (counts[0] !== PERSON && counts.includes(figure.next[0]!));
  return hasUnit ? ofMeasure(figure, fact, signs) : ofNumber(figure, fact, signs);
}
