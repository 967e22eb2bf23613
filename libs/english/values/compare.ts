// Dates and numbers are compared as values: 1912 and 1921 look alike and are not.
import { type Literal, LiteralKind, type Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../../text/names.ts";
import { type Amount, amountsIn, ROUGHLY } from "./amounts.ts";
import { compareDates, type DateValue, dateOf, datesIn } from "./dates.ts";
import { isMoney, unitOf } from "./units.ts";

/** `vague` agrees with the answer but says too little, or cannot be converted. `absent` holds no such value. */
export type Agreement = "same" | "coarser" | "vague" | "different" | "absent";
export type Comparison = (claim: string) => Agreement;

/** The share by which a measurement may be off. */
export interface Tolerances {
  tolerance: number;
  /** By a relation's folded id or label. */
  relationTolerances: ReadonlyMap<string, number>;
}

/** A value that is stated outright outweighs one that merely does not clash. */
const PRECEDENCE: Agreement[] = ["same", "coarser", "vague", "different"];
export const bestAgreement = (all: Agreement[]): Agreement => PRECEDENCE.find((each) => all.includes(each)) ?? "absent";

/** A rounded number may be this far off, if it is rounded rightly. */
const MAX_ROUNDING = 0.1;
/** A count below this is never rounded. */
const LEAST_ROUNDED = 1000;

const ASKS_DATE = /\bwhen\b|\b(?:what|which) (?:\w+ )?(?:year|date|day|month|decade|century)\b|\bdate of\b/i;
const ASKS_DAY = /\b(?:what|which|exact|full) (?:date|day|month)\b|\(.*\bmonth\b.*\)/i;
const ASKS_AMOUNT =
  /\bhow (?:many|much|long|old|far|tall|high|big|deep|fast|large|wide|heavy)\b|\b(?:number of|population|percent(?:age)?|rate|size|speed|length|height|weight|capacity|temperature|price|cost)\b/i;
const PRICE = /\b(?:prices?|costs?|fees?|salary|fare|msrp)\b/i;
const MEASURED =
  /\bhow (?:far|tall|high|big|deep|fast|large|wide|heavy)\b|\b(?:population|inhabitants|people live|height|length|width|depth|area|(?<!mass )weight|mass(?! number)|elevation|distance|speed|density)\b/i;
const DATE_FILLER =
  /\b(?:in|on|by|at|of|the|since|from|to|until|and|between|during|around|about|circa|ca?|early|mid|late|year|ad|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/g;
const AMOUNT_FILLER = new RegExp(`^(?:(?:${ROUGHLY}|between|the|an?|at|in|age) ?)*`, "i");

function dateComparison(expected: DateValue[], question: string): Comparison {
  const stated = new Set(datesIn(question).dates.map((date) => JSON.stringify(date)));
  const early = expected.some(({ years }) => years && years[0] > 0 && years[1] < 100);
  return (claim) => {
    const dated = early ? claim.replace(/\b(?:in|year) \d\d?(?=[.,;!]?(?:\n|$)|[.,;] )/gi, "$& AD") : claim;
    const { dates } = datesIn(dated.replace(/^\W*(\d\d?)\W*$/, "$1 AD"));
    const own = dates.filter((date) => !stated.has(JSON.stringify(date)));
    const given = own.length > 0 || claim.length > 30 ? own : dates;
    const all = given.flatMap((date) => expected.map((each) => compareDates(date, each)));
    // A wrong day is not mended by naming its year once more.
    const wrongDay = given.some(
      (date) =>
        date.years &&
        date.month &&
        expected.some(
          (each) => compareDates({ years: date.years }, each) === "coarser" && compareDates(date, each) === "different",
        ),
    );
    const best = bestAgreement(all);
    if (best === "same" || best === "absent") return best;
    if (wrongDay || (best === "vague" && all[0] === "different")) return "different";
    return best === "coarser" && ASKS_DAY.test(question) ? "vague" : best;
  };
}

function toleranceFor(expected: Amount, question: Question, settings: Tolerances): { share: number; rounds: boolean } {
  const { relation = "", relationLabel = "" } = question.facts.at(-1) ?? {};
  const own = [relation, relationLabel].map((name) => settings.relationTolerances.get(foldName(name)));
  const set = own.find((share) => share !== undefined);
  if (set !== undefined) return { share: set, rounds: false };
  const about = `${question.text} ${relationLabel}`;
  const { value, unit, rounded } = expected;
  const priced = isMoney(unit) || (!unit && PRICE.test(about));
  // An age or a term in whole days or years is counted, not measured.
  const counted = unit ? unit.kind === "s" && unit.toBase(1) >= 86_400 : !MEASURED.test(about);
  const exact = !rounded && (priced || (counted && Number.isInteger(value)));
  return {
    share: exact ? 0 : settings.tolerance,
    rounds: exact ? Math.abs(value) >= LEAST_ROUNDED : settings.tolerance > 0,
  };
}

function compareAmounts(
  given: Amount,
  expected: Amount,
  { share, rounds }: { share: number; rounds: boolean },
): Agreement {
  const [from, to] = [given.unit, expected.unit];
  if (from && to && from.kind !== to.kind) return isMoney(from) && isMoney(to) ? "vague" : "absent";
  const converted = (value: number): number => (from && to ? to.fromBase(from.toBase(value)) : value);
  const [low, high] = [expected.value, expected.upTo ?? expected.value];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const halfStep = Math.max(
    given.rounded ? Math.abs(converted(given.step) - converted(0)) / 2 : 0,
    expected.rounded && expected.upTo === undefined ? expected.step / 2 : 0,
  );
  // The least slack is for the error of floating point.
  const slack = Math.max(size * share, rounds ? Math.min(halfStep, size * MAX_ROUNDING) : 0, size * 1e-12, 1e-12);
  const [first, last] = [converted(given.value), converted(given.upTo ?? given.value)];
  if (last < low - slack || first > high + slack) return "different";
  const inside = first >= low - slack && last <= high + slack;
  return inside || expected.upTo !== undefined ? "same" : last - first <= size / 2 ? "coarser" : "vague";
}

function amountComparison(expected: Amount, question: Question, settings: Tolerances): Comparison {
  const tolerance = toleranceFor(expected, question, settings);
  return (claim) => {
    const { amounts, rest } = amountsIn(claim);
    const stated = new Set(/\p{L}/u.test(rest) ? amountsIn(question.text).amounts.map(({ value }) => value) : []);
    // Each number of the question may be repeated once without being an answer.
    const own = amounts.filter(({ value }) => !stated.delete(value));
    return bestAgreement(own.map((amount) => compareAmounts(amount, expected, tolerance)));
  };
}

export function literalComparison(literal: Literal, question: Question, settings: Tolerances): Comparison | undefined {
  if (literal.kind === LiteralKind.DATE) return dateComparison([dateOf(literal)], question.text);
  if (literal.kind !== LiteralKind.QUANTITY) return undefined;
  const amount = { value: Number(literal.value), step: 0, rounded: false, ordinal: false, unit: unitOf(literal.unit) };
  const bounded = literal.lower &&
    literal.upper && { ...amount, value: Number(literal.lower), upTo: Number(literal.upper) };
  const [exact, within] = [amount, bounded || amount].map((each) => amountComparison(each, question, settings));
  return (claim) => (within!(claim) === "same" ? "same" : exact!(claim));
}

/** How to compare a reply with an answer that is given as text, if that text is a date or a number. */
export function textComparison(answer: string, question: Question, settings: Tolerances): Comparison | undefined {
  const text = answer.normalize("NFKC").replace(/ ?\([^()]*\)/g, "");
  const [asksDate, asksAmount] = [ASKS_DATE.test(question.text), ASKS_AMOUNT.test(question.text)];
  const { dates, rest } = datesIn(text);
  const onlyDates = foldName(rest).replace(DATE_FILLER, "").trim() === "";
  const bareNumber = /^\W*\d+\W*$/.test(text) && (asksAmount || !/^(?:1\d|20)\d\d/.test(text));
  if (dates.length > 0 && (asksDate || onlyDates) && (!bareNumber || (asksDate && !asksAmount))) {
    return dateComparison(dates, question.text);
  }
  const { amounts, rest: words } = amountsIn(asksAmount ? text.replace(/^an? (?=\p{L}+$)/u, "1 ") : text);
  if (amounts.length === 0 || (amounts.length > 1 && !/\bhow many\b/i.test(question.text))) return undefined;
  // "13 episodes" is a number, and "12 Monkeys" and "Apollo 13" are names.
  const opens = amountsIn(text.replace(AMOUNT_FILLER, "").split(" ")[0]!).amounts.length > 0;
  const bare = foldName(words.replace(AMOUNT_FILLER, "")) === "";
  const counts =
    opens && !amounts[0]!.ordinal && /^[ \p{Ll}]*$/u.test(words.replace(AMOUNT_FILLER, "")) && /\d \p{L}+$/u.test(text);
  return bare || asksAmount || counts ? amountComparison(amounts[0]!, question, settings) : undefined;
}
