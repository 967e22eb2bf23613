// Finds the dates in a text, and compares them at the precision that each has.
import { MONTH_NAMES } from "../../days.ts";
import type { Literal } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { inDigits } from "./numerals.ts";

export interface DateValue {
  /** The first and the last year that it may lie in. Years BC are negative. A day of any year has none. */
  years?: [number, number] | undefined;
  month?: number | undefined;
  day?: number | undefined;
}

const MONTHS = MONTH_NAMES.map((name) => name.toLowerCase());
/** The names of the months in other languages, so that a date in one of them is not read by its year alone. */
const FOREIGN_MONTHS = new Map(
  ["fr", "de", "es", "it", "pt", "nl"].flatMap((language) => {
    const { format } = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
    return MONTHS.map((_, i) => [format(Date.UTC(2000, i)).toLowerCase(), i + 1] as const);
  }),
);
const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")}|sept)\\b\\.?`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)`;
const ERA = String.raw`(?: ?(?<era>B\.?C\.?(?:E\.?)?|A\.?D\.?|C\.?E\.?)(?!\p{L}))`;
const AD = String.raw`\bA\.?D\.? ?`;
/** A number below 100 is a year only beside its era. */
const EARLY = String.raw`\d\d?(?= ?(?:B\.?C|A\.?D|C\.?E(?!\p{L})))|(?<=${AD})\d\d?`;
const YEAR = String.raw`(?:${AD})?(?<year>\d{3,4}|${EARLY})(?!\d|[,.]\d{3})${ERA}?`;

type Parts = Record<string, string | undefined>;

function span(first: number, last: number, era: string | undefined): [number, number] {
  return /^b/i.test(era ?? "") ? [-last, -first] : [first, last];
}

function fromParts({ year, month, day, era }: Parts): DateValue[] {
  const named = MONTHS.findIndex((name) => name.startsWith(month?.toLowerCase() ?? "?")) + 1;
  return [
    {
      years: year ? span(Number(year), Number(year), era) : undefined,
      month: named || FOREIGN_MONTHS.get(month?.toLowerCase() ?? "") || Number(month) || undefined,
      day: Number(day) || undefined,
    },
  ];
}

function period(length: number, count: number, era: string | undefined): DateValue {
  return { years: span((count - 1) * length + 1, count * length, era) };
}

function decade({ year, era }: Parts): DateValue[] {
  const first = Number(year) + (year!.length === 2 ? 1900 : 0);
  // "The 1800s" is as often a century as a decade.
  return [{ years: span(first, first + (first % 100 === 0 && first < 2000 ? 99 : 9), era) }];
}

const form = (source: string, read: (parts: Parts) => DateValue[]): [RegExp, typeof read] => [
  new RegExp(String.raw`(?<![\p{L}\d]|\d[.,])${source}`, "giu"),
  read,
];

/** The fuller forms come first, and take their text away from the rest. */
const FORMS = [
  [/(?<year>\d{4}) ?[年년] ?(?:(?<month>\d\d?) ?[月월] ?(?:(?<day>\d\d?) ?[日号일])?)?/gu, fromParts] as const,
  form(String.raw`(?<year>\d{4})[-/.](?<month>[01]?\d)[-/.](?<day>[0-3]?\d)(?!\d)`, fromParts),
  // 03/04/1815 is read both ways.
  form(String.raw`(?<a>[0-3]?\d)[-/.](?<b>[0-3]?\d)[-/.](?<year>\d{4})(?!\d)`, ({ a, b, year }) =>
    [...fromParts({ year, month: a, day: b }), ...fromParts({ year, month: b, day: a })].filter(
      ({ month = 0 }) => month <= 12,
    ),
  ),
  form(String.raw`(?<year>\d{4})-(?<month>0[1-9]|1[0-2])(?![\d-])`, fromParts),
  form(`(?<year>\\d{4}),? ${MONTH} ${DAY}(?! ?,? \\d)`, fromParts),
  form(`${DAY}(?: of |[ -]|\\. )${MONTH}(?:(?: ?, ?| of | in |[ -])${YEAR})?`, fromParts),
  form(`${MONTH} (?:the )?${DAY}(?! ?B\\.?C)(?: ?[-–] ?\\d\\d?(?!\\d))?(?:(?: ?, ?| of | in | )${YEAR})?`, fromParts),
  form(`${DAY}(?:er|\\.| de)? (?<month>${[...FOREIGN_MONTHS.keys()].join("|")})(?: de)? ${YEAR}`, fromParts),
  form(`${MONTH}(?: ?, ?| of | )${YEAR}`, fromParts),
  form(String.raw`(?<count>\d\d?)(?:st|nd|rd|th)[ -](?<name>century|millennium)${ERA}?`, ({ count, name, era }) => [
    period(/^c/i.test(name!) ? 100 : 1000, Number(count), era),
  ]),
  form(String.raw`(?<year>\d{1,3}0)'?s\b${ERA}?`, decade),
  form(String.raw`(?<year>\d{4}) ?[-–] ?(?<end>\d\d)(?!\d)`, ({ year, end }) =>
    [year, year!.slice(0, 2) + end].flatMap((each) => fromParts({ year: each })),
  ),
  form(YEAR, fromParts),
];

/** The dates in a text, and the text that is left without them. */
export function datesIn(text: string): { dates: DateValue[]; rest: string } {
  const found: { at: number; dates: DateValue[] }[] = [];
  // Spoken, a year is two numbers: nineteen twelve.
  let rest = /\d/.test(text) ? inDigits(text) : inDigits(text).replace(/\b(1\d|20)[ -](\d\d)\b/g, "$1$2");
  for (const [pattern, read] of FORMS) {
    if (!/\d/.test(rest)) break;
    if (rest.search(pattern) < 0) continue;
    rest = rest.replace(pattern, (whole, ...details) => {
      found.push({ at: details.at(-3), dates: read(details.at(-1)) });
      return "_".repeat(whole.length);
    });
  }
  return { dates: found.sort((a, b) => a.at - b.at).flatMap(({ dates }) => dates), rest: rest.replace(/_+/g, " ") };
}

export function dateOf({ value, precision }: Pick<Literal, "value" | "precision">): DateValue {
  const [signed, month, day] = value.split(/(?<=\d)-/).map(Number) as [number, number?, number?];
  const [year, era] = signed > 0 ? [signed, "AD"] : [1 - signed, "BC"];
  if (precision === 8) return { years: span(year - (year % 10), year - (year % 10) + 9, era) };
  const length = 10 ** (9 - precision);
  if (precision > 0 && precision < 8) return period(length, Math.ceil(year / length), era);
  return { years: span(year, year, era), month, day };
}

/** How a date compares with the expected one. It is `coarser` with the right year but no day, and `vague` with no year. */
export function compareDates(given: DateValue, expected: DateValue): "same" | "coarser" | "vague" | "different" {
  const clash = (part: "month" | "day"): boolean => !!given[part] && !!expected[part] && given[part] !== expected[part];
  if (clash("month") || clash("day")) return "different";
  if (expected.years) {
    if (!given.years) return expected.month ? "vague" : "different";
    const [[first, last], [from, to]] = [given.years, expected.years];
    if (last < from || first > to) return "different";
    // "The 1800s" and "the 19th century" are a year apart.
    const slack = Number(last > first && to > from);
    if (first < from - slack || last > to + slack) return "vague";
  } else if (!given.month) return "different";
  return (expected.month && !given.month) || (expected.day && !given.day) ? "coarser" : "same";
}
