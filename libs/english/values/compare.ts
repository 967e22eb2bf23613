// Dates and numbers are compared as values: 1912 and 1921 look alike and are not.
import { stemmer } from "stemmer";
import { type Literal, LiteralKind, type Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../../text/names.ts";
import { abstains } from "../reading/declining.ts";
import { type Amount, amountsIn, ROUGHLY } from "./amounts.ts";
import { addressesIn, isAddress, isPhone, isTime, phonesIn, sameAddress, timesIn } from "./codes.ts";
import { compareDates, type DateValue, dateOf, datesIn } from "./dates.ts";
import { SCALES } from "./numerals.ts";
import { roleOf } from "./roles.ts";
import { periodOf, type Term, termOf } from "./terms.ts";
import { inSterling, isMoney, leadingUnit, unitOf } from "./units.ts";

/** `vague` agrees with the answer but says too little, or cannot be converted. `absent` holds no such value. */
export type Agreement = "same" | "coarser" | "vague" | "different" | "absent";
export interface Comparison {
  /** `loosely` also reads numbers that are unlikely to be the answer, for a reply that has no other. */
  (claim: string, loosely?: boolean): Agreement;
  hasUnit?: boolean;
}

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
/** The share by which a calculated figure may be off, through rounding in its steps. */
const CALCULATION_TOLERANCE = 0.003;
/** A smaller sum of money is a price, which is exact. A larger one, such as a revenue, may be rounded. */
const LEAST_ROUNDED_MONEY = 1e6;

const ASKS_DATE = /\bwhen\b|\b(?:what|which) (?:\w+ )?(?:year|date|day|month|decade|century)\b|\bdate of\b/i;
const ASKS_DAY = /\b(?:what|which|exact|full) (?:date|day|month)\b|\(.*\bmonth\b.*\)/i;
const ASKS_AMOUNT =
  /\bhow (?:many|much|long|old|far|tall|high|big|deep|fast|large|wide|heavy)\b|\b(?:number of|population|percent(?:age)?|rate|size|speed|length|height|weight|capacity|temperature|price|cost)\b/i;
const PRICE = /\b(?:prices?|costs?|fees?|salary|fare|msrp)\b/i;
/** A percentage that someone has set is exact, like a price. */
const SET_RATE = /\b(?:interest|AP[RY]|AER|fees?|discount|tax|VAT|commission|cashback|deposit|uptime|guarantee)\b/i;
const ASKS_DIFFERENCE =
  /\b(?:discount|sav(?:e|ings?)|extra|additional|surcharge|difference|how (?:much|many) (?:more|less|\w+er))\b/i;
const MEASURED =
  /\bhow (?:far|tall|high|big|deep|fast|large|wide|heavy)\b|\b(?:population|inhabitants|people live|height|length|width|depth|area|(?<!mass )weight|mass(?! number)|elevation|distance|speed|density)\b/i;
const LOWER_BOUND = /\b(?:over|more than|at least|upwards of|in excess of) $/i;
const UPPER_BOUND = /\b(?:under|less than|fewer than) $/i;
const DATE_FILLER =
  /\b(?:in|on|by|at|of|the|since|from|to|until|and|between|during|around|about|circa|ca?|early|mid|late|year|ad|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/g;
const AMOUNT_FILLER = new RegExp(`^(?:(?:${ROUGHLY}|every|between|the|an?|at|in|age) ?)*`, "i");

function dateComparison(expected: DateValue[], question: string): Comparison {
  const stated = new Set(datesIn(question).dates.map((date) => JSON.stringify(date)));
  const modern = expected.every(({ years }) => !years || years[0] > 1200);
  const early = expected.some(({ years }) => years && years[0] > 0 && years[1] < 100);
  // For "in '98".
  const century = String(expected[0]?.years?.[0] ?? 19).slice(0, 2);
  return (claim, loosely) => {
    const dated = early ? claim.replace(/\b(?:in|year) \d\d?(?=[.,;!]?(?:\n|$)|[.,;] )/gi, "$& AD") : claim;
    const { dates } = datesIn(dated.replace(/(?<=\bin )'(?=\d\d\b)/, century).replace(/^\W*(\d\d?)\W*$/, "$1 AD"));
    // "The Hot 100" is no date where a modern one is expected.
    const isLikely = ({ years }: DateValue): boolean => loosely || !modern || !years || years[1] >= 1000;
    const own = dates.filter((date) => !stated.has(JSON.stringify(date)) && isLikely(date));
    const given = own.length > 0 || claim.length > 30 || !loosely ? own : dates;
    const all = given.flatMap((date) => expected.map((each) => compareDates(date, each)));
    // A wrong day stays wrong when the reply also gives the right year.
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
    // A wrong year stays wrong beside the right decade, but "the late 1960s and early 1970s" is one period.
    const [from, to] = given[0]?.years ?? [];
    if (wrongDay || (best === "vague" && all[0] === "different" && from === to)) return "different";
    const period = /\bbetween (\d{4}) and (\d{4})\b/.exec(claim)?.slice(1).map(Number) as [number, number] | undefined;
    if (best === "different" && period && expected.some((each) => compareDates({ years: period }, each) === "vague"))
      return "vague";
    return best === "coarser" && ASKS_DAY.test(question) ? "vague" : best;
  };
}

export function toleranceFor(
  expected: Amount,
  question: Pick<Question, "text" | "facts">,
  settings: Tolerances,
  isCalculated: boolean,
): { share: number; rounds: boolean } {
  const { relation = "", relationLabel = "" } = question.facts.at(-1) ?? {};
  const own = [relation, relationLabel].map((name) => settings.relationTolerances.get(foldName(name)));
  const set = own.find((share) => share !== undefined);
  if (set !== undefined) return { share: set, rounds: false };
  const about = `${question.text} ${relationLabel}`;
  const { value, unit, rounded } = expected;
  const priced = isMoney(unit) || (!unit && PRICE.test(about));
  if (priced && !rounded && Math.abs(value) < LEAST_ROUNDED_MONEY) return { share: 0, rounds: false };
  // An age or a term in whole days or years is counted, not measured.
  const counted = unit ? unit.kind === "s" && unit.toBase(1) >= 86_400 : !MEASURED.test(about);
  if (isCalculated && !MEASURED.test(about))
    return { share: Math.min(settings.tolerance, CALCULATION_TOLERANCE), rounds: true };
  if (unit?.kind === "percent" && !rounded && value > 0 && value < 100) {
    // Near 100% it is the remainder that matters: 99.5% is ten times as far from it as 99.95%.
    const share = SET_RATE.test(about) ? 0 : settings.tolerance * Math.min(1, (3 * (100 - value)) / value);
    return { share, rounds: settings.tolerance > 0 };
  }
  const exact = !rounded && (priced || (counted && Number.isInteger(value)));
  return {
    share: exact ? 0 : settings.tolerance,
    rounds: exact ? Math.abs(value) >= LEAST_ROUNDED : settings.tolerance > 0,
  };
}

const lastDigit = ({ value }: Amount): number => 10 ** -(String(value).split(".")[1]?.length ?? 0);

export function compareAmounts(
  given: Amount,
  expected: Amount,
  { share, rounds }: { share: number; rounds: boolean },
): Agreement {
  const [from, to] = [given.unit, expected.unit];
  if (from && to && (from.kind !== to.kind || (from.code && to.code && from.code !== to.code))) {
    // No rate of exchange is known, but the same figure in another currency is another price.
    return isMoney(from) && isMoney(to) ? (given.value === expected.value ? "different" : "vague") : "absent";
  }
  // 30 days are a month, and 52 weeks a year.
  const isCalendar = from?.kind === "s" && to && from.toBase(1) >= 86_400 && from.toBase(1) !== to.toBase(1);
  const converted = (value: number): number => (from && to ? to.fromBase(from.toBase(value)) : value);
  const [low, high] = [expected.value, expected.upTo ?? expected.value];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const halfStep = Math.max(
    given.rounded ? Math.abs(converted(given.step) - converted(0)) / 2 : 0,
    expected.rounded && expected.upTo === undefined ? expected.step / 2 : 0,
  );
  // 0.4 kg is 0.9 lb, though the two differ by over 2%, since each is rounded in its own unit.
  const isConverted = share > 0 && from && to && from.toBase(1) !== to.toBase(1) && from.kind !== "s";
  const halfDigit = isConverted ? Math.max(converted(lastDigit(given)) - converted(0), lastDigit(expected)) / 2 : 0;
  // The least slack is for the error of floating point.
  const slack = Math.max(
    size * Math.max(share, isCalendar ? 0.015 : 0),
    rounds ? Math.min(Math.max(halfStep, halfDigit), size * MAX_ROUNDING) : 0,
    size * 1e-12,
    1e-12,
  );
  const [first, last] = [converted(given.value), converted(given.upTo ?? given.value)];
  if (last < low - slack || first > high + slack) {
    // "Over 100,000" does not contradict 119,216.
    const bound = last < low ? LOWER_BOUND : UPPER_BOUND;
    return bound.test(given.before ?? "") && (!isMoney(to) || expected.rounded) ? "vague" : "different";
  }
  const inside = first >= low - slack && last <= high + slack;
  // A delivery in 5 to 7 days is not one in 3 to 5, though the two touch.
  if (!inside && share === 0 && given.upTo !== undefined && expected.upTo !== undefined) return "different";
  return inside || expected.upTo !== undefined ? "same" : last - first <= size / 2 ? "coarser" : "vague";
}

const ASKS_ROUNDING = /\b(?:round(?:ed)? (?:\w+ ){0,2}to|decimal places?|nearest)\b/i;
const SCALE_ASKED = /\bin (?:\S+ ){0,2}?(thousand|million|billion)s?\b/i;

/** The unit and the scale in which a question wants its answer: "in kg", "in USD millions", "how many days". */
function unitAsked(question: string): { unit: Amount["unit"]; scale: number } {
  const units = [...question.matchAll(/\b(?:in(?: units of)?|how many) (?=\S)/gi)].map(({ index, 0: words }) =>
    leadingUnit(question.slice(index + words.length, index + 60).replace(/^percents/, "percent")),
  );
  return { unit: units.find(Boolean)?.unit, scale: SCALES[SCALE_ASKED.exec(question)?.[1]?.toLowerCase() ?? ""] ?? 1 };
}

const times = (amount: Amount, factor: number): Amount => ({
  ...amount,
  value: amount.value * factor,
  step: amount.step * factor,
  ...(amount.upTo !== undefined && { upTo: amount.upTo * factor }),
});

/** "1:30" where a duration is expected, as hours and minutes or as minutes and seconds, whichever is nearer. */
const inDuration = (text: string, { value, unit }: Amount): string =>
  text.replace(
    /\b(\d{1,3}):([0-5]\d)(?::([0-5]\d))?\b(?! ?[ap]\.?m\b)(?: (?:hours?|min\w*))?/g,
    (_, first, second, third) => {
      const short = Number(first) * 60 + Number(second);
      return `${third || unit!.toBase(value) > 8 * short ? short * 60 + Number(third ?? 0) : short} seconds`;
    },
  );

const stemsOf = (text: string): string[] => (text.toLowerCase().match(/\p{L}{3,}/gu) ?? []).map(stemmer);
/** "A loss of 5" is -5, and accounts show spending with a minus sign. */
const FALL = /\b(?:loss|deficit|decreas|declin|drop|fell|down|below zero|outflow)/i;
const OUTFLOW = /\b(?:expen[ds]|capex|paid|pay|spen[dt]|costs?)/i;
/** Accounts write -1200 as (1200). */
const isBracketed = ({ before = "", after = "" }: Amount): boolean => before.endsWith("(") && after.startsWith(")");
const NOTHING = /\b(?:no|none|nil|nothing|(?:not|n't) (?:\w+ ){1,2}any)\b/i;
const FREE =
  /(?:^|\b(?:is|are|it's|'re|completely|totally|entirely|for) )free\b(?! (?:plan|tier|trial|shipping|on|over))|\b(?:no (?:charge|cost|fee)|costs? (?:you )?nothing|free of charge)\b/i;

const UNLIMITED =
  /(?<!\b(?:not|for|to|need|want) |n't (?:\w+ )?)\b(?:unlimited|unmetered|no (?:[\w-]+ ){0,2}(?:limits?|caps?|maximum)|(?:not|\w+n't) (?:\w+ ){0,2}(?:limit(?:ed)?|cap(?:ped)?)|without (?:an?y? )?limits?|as (?:many|much) (?:\w+ ){0,2}as you|any number)\b|∞/i;
const ALWAYS =
  /\b24 ?[/x×] ?7|\b(?:24|twenty-four)[ -]hours?\b|\ba?round[ -]the[ -]clock|\bany ?time\b|\ball (?:day|times|hours)\b|\balways\b/i;

/** The period of a rate, from the words after its figure or those of a question: "/mo", "a year", "billed annually". */
export const periodIn = (words: string): string | undefined =>
  [...words.matchAll(/(?:\/ ?|\b(?:per|an?|each|every) )(\w+)|\b(\w+ly|annual)\b/g)]
    .map(([, noun, adverb]) => periodOf(noun ?? adverb!))
    .find(Boolean);

function amountComparison(written: Amount, question: Question, settings: Tolerances): Comparison {
  const asked = unitAsked(question.text);
  const scale = written.scaled ? 1 : asked.scale;
  // A figure in millions is itself rounded: 0.40 billion is known to its first decimal.
  const step = lastDigit(written);
  const inFull = scale > 1 ? times({ ...written, step, rounded: true }, scale) : written;
  const expected = { ...inFull, unit: written.unit ?? asked.unit };
  const tolerance = toleranceFor(expected, question, settings, scale > 1 || ASKS_ROUNDING.test(question.text));
  const asksRounding = scale === 1 && ASKS_ROUNDING.test(question.text);
  const asksDifference = ASKS_DIFFERENCE.test(question.text);
  const repeated = amountsIn(question.text).amounts;
  const counted = new Set(
    stemsOf(question.text.replace(/\b(?:the|and|for|how|many|does|has|have|are|with)\b|\b\p{Lu}\w+/gu, "")),
  );
  const period = isMoney(expected.unit) ? periodIn(`per ${expected.unit!.per} ${question.text}`) : undefined;
  // A table that has the attribute in a second unit too names each by its unit, as in "price in EUR".
  const hasTwin = Boolean(unitOf(/ in (\S+)$/.exec(question.facts.at(-1)?.relationLabel ?? "")?.[1] ?? "?"));
  const isOtherMeasure = ({ unit, before = "", after = "" }: Amount): boolean => {
    const own = period && (periodIn(after.split(/[,.;(]|\d/)[0]!) ?? periodIn(before.replace(/.*[,.;(\d]/s, "")));
    if (own) return own !== period;
    if (!hasTwin) return false;
    if (!unit) return /^ ?\p{L}+ ?(?:\/|per )/u.test(after);
    return (
      isMoney(unit) && (unit.kind !== expected.unit?.kind || Boolean(unit.code && unit.code !== expected.unit.code))
    );
  };
  const agreementOf = (given: Amount, claim: string): Agreement => {
    const isShare = given.unit?.kind === "percent" && !expected.unit;
    const isFraction = expected.unit?.kind === "percent" && !given.unit && Math.abs(given.value) < 1;
    const factors = [
      1,
      expected.value < 0 && (FALL.test(claim) || isBracketed(given)) ? -1 : 1,
      scale > 1 && given.value < 0 && OUTFLOW.test(question.text) ? -1 : 1,
      given.scaled ? 1 : scale,
      isShare ? 0.01 : isFraction ? 100 : 1,
    ];
    const readings = [...new Set(factors)].map((factor) => times(given, factor));
    // An answer that was rounded as the question asks agrees with any figure that rounds to it.
    if (asksRounding && readings.some(({ value }) => Math.abs(value - expected.value) <= step / 2)) return "same";
    const agreement = bestAgreement(readings.map((reading) => compareAmounts(reading, expected, tolerance)));
    if (agreement !== "different") return agreement;
    // Rounding the steps of a calculation can move its last digit by one.
    const isOffByOne =
      asksRounding && step < 1 && readings.some(({ value }) => Math.abs(value - expected.value) < 1.5 * step);
    // A figure copied from accounts that are kept in thousands.
    const isInThousands =
      scale > 1 && !given.scaled && compareAmounts(times(given, 1000), expected, tolerance) === "same";
    return isOffByOne || isInThousands || isOtherMeasure(given) ? "vague" : agreement;
  };
  const compare: Comparison = (claim, loosely) => {
    const text =
      expected.unit?.kind === "pound"
        ? inSterling(claim)
        : expected.unit?.kind === "s"
          ? inDuration(claim, expected)
          : claim;
    const { amounts, rest } = amountsIn(loosely ? text.replace(/\ba single /i, "1 ") : text);
    if (amounts.length === 0 || expected.value === 0) {
      const isFree = (isMoney(expected.unit) || PRICE.test(question.text)) && FREE.test(claim);
      if (isFree && (loosely || expected.value === 0)) return expected.value === 0 ? "same" : "different";
      if (
        expected.value === 0 &&
        NOTHING.test(claim) &&
        !abstains(claim) &&
        amounts.every((each) => roleOf(each) !== "value")
      )
        return "same";
      if (amounts.length === 0)
        return !isMoney(expected.unit) &&
          UNLIMITED.test(claim) &&
          /^(?:how m|does|is|can)|number of/i.test(question.text)
          ? "different"
          : "absent";
    }
    // Each number of the question may be repeated once without being an answer, unless it comes with another unit.
    const stated = /\p{L}/u.test(rest) ? [...repeated] : [];
    const own = amounts.filter((amount) => {
      const at = stated.findIndex(
        ({ value, unit }) => value === amount.value && (!amount.unit || unit?.kind === amount.unit.kind),
      );
      return at < 0 || !stated.splice(at, 1);
    });
    const isLikely = (amount: Amount): boolean =>
      // A year or a rank is what some questions expect, and a unit that we do not know is still a unit.
      (amount.value === expected.value &&
        (amount.ordinal ||
          amount.value > 1500 ||
          (!amount.unit &&
            /^ \p{L}/u.test(amount.after!) &&
            roleOf(amount) === "value" &&
            !/^ \w+s\b(?<!bps)/.test(amount.after!)))) ||
      (roleOf(amount, asksDifference) === "value" &&
        (expected.unit
          ? amount.unit !== undefined ||
            (/(?:[=≈:]|^|\b(?:is|was)) ?$/.test(amount.before!) &&
              /^(?:[.,)]|$| million| billion| or )/.test(amount.after!))
          : !amount.unit || !/^how many|number of/i.test(question.text)));
    const possible = own.filter((amount) => (loosely ? roleOf(amount) !== "none" : isLikely(amount)));
    // Of "4 ports and 2 cables" or "18% protein and 12% fat", the number that counts what was asked.
    const counting = possible
      .filter(({ unit }) => (expected.unit ? unit?.kind === "percent" : !unit))
      .filter(({ after }) =>
        stemsOf(after!.split(/\d|[,.;(]| (?:and|for|of|in|with|per) /)[0]!).some((stem) => counted.has(stem)),
      );
    // A calculation ends at its last equals sign.
    const last = own.findLastIndex(({ before }) => /[=≈] ?$/.test(before!));
    const results = last < 0 ? [] : own.slice(last).filter((amount) => possible.includes(amount));
    return bestAgreement(
      ([results, counting].find(({ length }) => length > 0) ?? possible).map((amount) => agreementOf(amount, claim)),
    );
  };
  return Object.assign(compare, { hasUnit: expected.unit !== undefined });
}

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
