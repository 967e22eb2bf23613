// How far one amount may be from another and still agree with it.

import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../../text/names.ts";
import type { Agreement, Tolerances } from "./agreement.ts";
import type { Amount } from "./amounts.ts";
import { isMoney } from "./units.ts";

/** A rounded number may be this far off, if it is rounded rightly. */
const MAX_ROUNDING = 0.1;

/** A count below this is never rounded. */
const LEAST_ROUNDED = 1000;

/** The share by which a calculated figure may be off, through rounding in its steps. */
const CALCULATION_TOLERANCE = 0.003;

/** A smaller sum of money is a price, which is exact. A larger one, such as a revenue, may be rounded. */
const LEAST_ROUNDED_MONEY = 1e6;

export const PRICE = /\b(?:prices?|costs?|fees?|salary|fare|msrp)\b/i;

/** A percentage that someone has set is exact, like a price. */
const SET_RATE = /\b(?:interest|AP[RY]|AER|fees?|discount|tax|VAT|commission|cashback|deposit|uptime|guarantee)\b/i;

const MEASURED =
  /\bhow (?:far|tall|high|big|deep|fast|large|wide|heavy)\b|\b(?:population|inhabitants|people live|height|length|width|depth|area|(?<!mass )weight|mass(?! number)|elevation|distance|speed|density)\b/i;

const LOWER_BOUND = /\b(?:over|more than|at least|upwards of|in excess of) $/i;

const UPPER_BOUND = /\b(?:under|less than|fewer than) $/i;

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

export const lastDigit = ({ value }: Amount): number => 10 ** -(String(value).split(".")[1]?.length ?? 0);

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
