// Dates and numbers are compared as values: 1912 and 1921 look alike and are not.

import { type Literal, LiteralKind, type Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../../text/names.ts";
import { bestAgreement, type Comparison, type Tolerances } from "./agreement.ts";
import { type Amount, amountsIn, ROUGHLY } from "./amounts.ts";
import { addressesIn, isAddress, isPhone, isTime, phonesIn, sameAddress, timesIn } from "./codes.ts";
import { amountComparison, UNLIMITED, unitAsked } from "./compare-amounts.ts";
import { dateComparison } from "./compare-dates.ts";
import { dateOf, datesIn } from "./dates.ts";
import { type Term, termOf } from "./terms.ts";
import { isMoney, unitOf } from "./units.ts";

export { type Agreement, bestAgreement, type Comparison, type Tolerances } from "./agreement.ts";
export { periodIn } from "./compare-amounts.ts";
export { compareAmounts, toleranceFor } from "./tolerance.ts";

const ASKS_DATE = /\bwhen\b|\b(?:what|which) (?:\w+ )?(?:year|date|day|month|decade|century)\b|\bdate of\b/i;
const ASKS_AMOUNT =
  /\bhow (?:many|much|long|old|far|tall|high|big|deep|fast|large|wide|heavy)\b|\b(?:number of|population|percent(?:age)?|rate|size|speed|length|height|weight|capacity|temperature|price|cost)\b/i;
const DATE_FILLER =
  /\b(?:in|on|by|at|of|the|since|from|to|until|and|between|during|around|about|circa|ca?|early|mid|late|year|ad|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/g;
const AMOUNT_FILLER = new RegExp(`^(?:(?:${ROUGHLY}|every|between|the|an?|at|in|age) ?)*`, "i");

const ALWAYS =
  /\b24 ?[/x×] ?7|\b(?:24|twenty-four)[ -]hours?\b|\ba?round[ -]the[ -]clock|\bany ?time\b|\ball (?:day|times|hours)\b|\balways\b/i;

export function literalComparison(literal: Literal, question: Question, settings: Tolerances): Comparison | undefined {
  if (literal.kind === LiteralKind.DATE) return dateComparison([dateOf(literal)], question.text);
  if (literal.kind !== LiteralKind.QUANTITY) return undefined;
  const amount = { value: Number(literal.value), step: 0, rounded: false, ordinal: false, unit: unitOf(literal.unit) };
  const bounded = literal.lower &&
    literal.upper && { ...amount, value: Number(literal.lower), upTo: Number(literal.upper) };
  const [exact, within] = [amount, bounded || amount].map((each) => amountComparison(each, question, settings));
  const compare: Comparison = (claim, loosely) =>
    bounded && within!(claim, loosely) === "same" ? "same" : exact!(claim, loosely);
  return Object.assign(compare, { hasUnit: exact!.hasUnit });
}

function codeComparison<T>(find: (text: string) => T[], answer: string, same: (a: T, b: T) => boolean): Comparison {
  const [expected] = find(answer);
  return (claim) => bestAgreement(find(claim).map((given) => (same(given, expected!) ? "same" : "different")));
}

function timeComparison(answer: string): Comparison {
  // A table's "10:30" is in the morning, though a reply's may not be.
  const [times] = timesIn(answer, /^\d:/.test(answer)) as [number[]];
  const expected = /:\d\d:(?!00)/.test(answer) ? [...times, times[0]! + 1] : times;
  const compare = codeComparison(timesIn, answer, (given) => given.some((time) => expected.includes(time)));
  // "3:45" may also be the length of a song.
  const isLength = ({ value, unit }: Amount): boolean =>
    unit?.kind === "s" && [1, 60].some((factor) => Math.round(unit.toBase(value)) === factor * times[0]!);
  return (claim) => (compare(claim) === "absent" && amountsIn(claim).amounts.some(isLength) ? "same" : compare(claim));
}

function termComparison(term: Term, question: Question, settings: Tolerances): Comparison | undefined {
  if ("amount" in term) {
    const [amount] = amountsIn(term.amount).amounts;
    return amount && amountComparison(amount, question, settings);
  }
  if (term.kind === "always")
    return (claim) => (ALWAYS.test(claim) ? "same" : timesIn(claim).length > 0 ? "different" : "absent");
  if (term.kind === "free") {
    const nothing = amountComparison(
      { value: 0, step: 0, rounded: false, ordinal: false, unit: undefined },
      { ...question, text: `${question.text} price` },
      settings,
    );
    return (claim, loosely) =>
      /\bfree\b(?! (?:plan|tier|trial))/i.test(claim) && !/\b(?:not|n't) free|\p{Sc}/u.test(claim)
        ? "same"
        : nothing(claim, loosely);
  }
  if (term.kind !== "unlimited") return undefined;
  const figure = amountComparison(
    { value: Number.MAX_SAFE_INTEGER, step: 0, rounded: false, ordinal: false, unit: undefined },
    question,
    settings,
  );
  const isLimit = (claim: string, loosely?: boolean): boolean =>
    figure(claim, loosely) !== "absent" && !amountsIn(claim).amounts.every(({ unit }) => isMoney(unit));
  return (claim, loosely) => (UNLIMITED.test(claim) ? "same" : isLimit(claim, loosely) ? "different" : "absent");
}

/** How to compare a reply with an answer that is given as text, if that text is a date, a number or an address. */
export function textComparison(answer: string, question: Question, settings: Tolerances): Comparison | undefined {
  if (isTime(answer)) return timeComparison(answer);
  const hours = answer.split(/ ?(?:[-–—]| to ) ?/);
  if (hours.length === 2 && hours.every(isTime)) {
    const ends = hours.map(timeComparison);
    return (written) => {
      // "9-5" and "9 to 5 pm" give bare hours.
      const claim = /\d ?(?:[-–—]|to) ?\d/.test(written)
        ? written.replace(/(?<![\d:./])\b\d\d?\b(?![:/]|\.\d| ?[ap]\.?m)/gi, "$&:00")
        : written;
      if (timesIn(claim).length < 2) return "absent";
      return ends.every((end) => end(claim) === "same") ? "same" : "different";
    };
  }
  const term = termOf(answer);
  // "Free" is also a band, and "From 1914" a date.
  const isCell =
    question.literal?.kind === LiteralKind.TEXT ||
    ASKS_AMOUNT.test(question.text) ||
    term?.kind === "unlimited" ||
    /^(?:is|are|do|does) /i.test(question.text);
  const byTerm =
    term && (isCell || term.kind === "always" || term.kind === "up to") && termComparison(term, question, settings);
  if (byTerm) return byTerm;
  if (isPhone(answer, question.text)) return codeComparison(phonesIn, answer, (a, b) => a.endsWith(b) || b.endsWith(a));
  if (isAddress(answer, question.text)) {
    const ofItsKind = (text: string) => addressesIn(text).filter((each) => each.includes("@") === answer.includes("@"));
    return codeComparison(ofItsKind, answer, sameAddress);
  }
  const text = answer.normalize("NFKC").replace(/ ?\([^()]*\)/g, "");
  const [asksDate, asksAmount] = [ASKS_DATE.test(question.text), ASKS_AMOUNT.test(question.text)];
  const { dates, rest } = datesIn(text);
  const onlyDates = foldName(rest).replace(DATE_FILLER, "").trim() === "";
  const bareNumber =
    /^\W*\d+\W*$/.test(text) && (asksAmount || unitAsked(question.text).unit || !/^(?:1\d|20)\d\d/.test(text));
  if (dates.length > 0 && (asksDate || onlyDates) && (!bareNumber || (asksDate && !asksAmount))) {
    return dateComparison(dates, question.text);
  }
  const { amounts, rest: words } = amountsIn(asksAmount ? text.replace(/^an? (?=\p{L}+$)/u, "1 ") : text);
  if (amounts.length === 0 || (amounts.length > 1 && !/\bhow many\b/i.test(question.text))) return undefined;
  // "13 episodes" is a number, and "12 Monkeys" and "Apollo 13" are names.
  const opens = amountsIn(text.replace(AMOUNT_FILLER, "").split(" ")[0]!).amounts.length > 0;
  const bare = foldName(words.replace(AMOUNT_FILLER, "")) === "";
  const counts =
    opens &&
    !amounts[0]!.ordinal &&
    /^[ \p{Ll}]*$/u.test(words.replace(AMOUNT_FILLER, "")) &&
    /\d \p{L}+(?: \p{L}+){0,2}$/u.test(text);
  return bare || asksAmount || counts ? amountComparison(amounts[0]!, question, settings) : undefined;
}
