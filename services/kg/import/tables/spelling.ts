// Numbers and dates as people write them. A spelling that could mean two things is settled by its neighbours.
import { DAY_MS, dayAt, MONTH_NAMES } from "../../../../libs/days.ts";
import { dateLiteral } from "../../graph/literal.ts";

export const DECIMALS = ["point", "comma"] as const;
export const DATE_ORDERS = ["dmy", "mdy"] as const;

export interface Spelling {
  decimal?: (typeof DECIMALS)[number] | undefined;
  dateOrder?: (typeof DATE_ORDERS)[number] | undefined;
}

/** What a text means under each convention that can read it. */
export type Readings<Way extends string> = { [Key in Way]: string | undefined };

const WITH_POINT = /^([+-]?)(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(e[+-]?\d{1,3})?$/i;
const WITH_COMMA = /^([+-]?)(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?(e[+-]?\d{1,3})?$/i;

function plainNumber(match: RegExpExecArray | null): string | undefined {
  if (!match || !(match[2] || match[3])) return undefined;
  const [, sign, whole, fraction, exponent = ""] = match;
  return `${sign === "-" ? "-" : ""}${whole!.replace(/\D/g, "") || "0"}${fraction ? `.${fraction}` : ""}${exponent}`;
}

export function readNumber(written: string): Readings<"point" | "comma"> | undefined {
  const text = written.replace(/^−/, "-");
  const [point, comma] = [plainNumber(WITH_POINT.exec(text)), plainNumber(WITH_COMMA.exec(text))];
  return (point ?? comma) ? { point, comma } : undefined;
}

/** 12.50, 12.5 and 1.25E1 are one number: a spreadsheet does not keep which was typed. */
export function shortest(number: string): string {
  if (/e/i.test(number)) return Number.isFinite(Number(number)) ? String(Number(number)) : number;
  // 79.90000000000001 is what a binary fraction makes of 79.9.
  if (/\.\d*(0{8}|9{8})\d{1,2}$/.test(number)) return String(Number(Number(number).toPrecision(15)));
  return number.includes(".") ? number.replace(/\.?0*$/, "") : number;
}

/** `number` times ten to the `power`, without the noise of binary fractions. */
export const scaled = (number: string | number, power: number): string =>
  String(Number((Number(number) * 10 ** power).toPrecision(15)));

export const TIME = /(?:T|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|\.)?`;
const MONTH = String.raw`(?<month>[a-z]{3,9})\.?`;
const YEAR = String.raw`(?<year>\d{4})`;
const UNAMBIGUOUS = [
  String.raw`(?<year>[+-]?\d{4})-(?<month>\d\d)`,
  String.raw`(?<year>[+-]?\d{4,12})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  `${DAY}[ /-](?:of )?${MONTH},?[ /-]${YEAR}`,
  `${MONTH} ${DAY},? ${YEAR}`,
  `${MONTH},?[ -]${YEAR}`,
  String.raw`(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?${YEAR}`,
].map((pattern) => new RegExp(`^${pattern}$`, "i"));
const SHORT_YEAR =
  /^(?:\d\d?\/\d\d?\/|[0-3]\d\.[01]\d\.|\d\d?[ -](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[ -])\d\d$/i;

function isoDate(year: string, month: string, day: string | undefined): string | undefined {
  const number =
    Number(month) || MONTH_NAMES.findIndex((name) => name.toLowerCase().startsWith(month.toLowerCase())) + 1;
  if (number === 0 || Number(day) === 0) return undefined;
  return dateLiteral([year, String(number), ...(day ? [day] : [])].map((part) => part.padStart(2, "0")).join("-"))
    ?.value;
}

export const hasShortYear = (text: string): boolean => SHORT_YEAR.test(text.replace(TIME, ""));

export function readDate(written: string): Readings<"dmy" | "mdy"> | undefined {
  if (!/\d{4}/.test(written)) return undefined;
  const text = written.replace(TIME, "").replace(WEEKDAY, "");
  for (const pattern of UNAMBIGUOUS) {
    const parts = pattern.exec(text)?.groups;
    const date = parts && isoDate(parts.year!, parts.month!, parts.day);
    if (date) return { dmy: date, mdy: date };
  }
  const [, first, second, year] = /^(\d\d?)[/-](\d\d?)[/-](\d{4})$/.exec(text) ?? [];
  if (!year) return undefined;
  const [dmy, mdy] = [isoDate(year, second!, first), isoDate(year, first!, second)];
  return (dmy ?? mdy) ? { dmy, mdy } : undefined;
}

/** The ISO date of a spreadsheet's count of days. */
export function dateOfDayNumber(days: number, from1904: boolean): string {
  // Excel counts a 29 February 1900 that never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days < 60 ? 31 : 30);
  return dayAt(epoch + Math.floor(days) * DAY_MS);
}

/** The conventions that some values have shown. What a column shows counts for its table too. */
export class FormatVotes<Way extends string> {
  readonly #shown = new Set<Way>();
  readonly #wider: FormatVotes<Way> | undefined;

  constructor(wider?: FormatVotes<Way>) {
    this.#wider = wider;
  }

  see(readings: Readings<Way>): void {
    const ways = (Object.keys(readings) as Way[]).filter((way) => readings[way] !== undefined);
    if (ways.length === 1) this.#shown.add(ways[0]!);
    this.#wider?.see(readings);
  }

  /** Undefined when the values do not tell, and "both" when they disagree. */
  get way(): Way | "both" | undefined {
    return this.#shown.size > 1 ? "both" : ([...this.#shown][0] ?? this.#wider?.way);
  }
}
