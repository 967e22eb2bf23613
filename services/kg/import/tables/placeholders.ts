// Dates and numbers that databases write where there is no value: 0000-00-00, 9999-12-31, a price of -1.
import type { Literal } from "../../graph/content.ts";
import { readDate, TIME } from "./spelling.ts";

const UNKNOWN =
  /^(n\/a|n\.a\.|null|nan|unknown|tbd|tba|tbc|\?+|[-–—]+|#(n\/a|ref!|value!|div\/0!|name\?|num!|null!)|\\N)$/i;

export const isUnknown = (text: string): boolean => text === "" || UNKNOWN.test(text);

/** All zeros, or the day before a spreadsheet's first. */
const ZERO_DATE =
  /^(?:0000([-/.])00?\1(?:00?)|00?([-/.])00?\2(?:00|0000)|1900[-/.]0?1[-/.]00?|(?:0?1[-/.]00?|00?[-/.]0?1)[-/.]1900)$/;
/** The first and last days of common date types. */
const LIMIT_DATE = /^(?:0001-01-01|[2-9]999-\d\d-\d\d|9998-12-31|4712-12-31)$/;
/** These stand for "none" too, but are also real days. */
const EPOCH_DATE =
  /^(?:(?:1601|1753|1900|1901|1904|1970|2100|3000)-01-01|(?:1899|1969|2099)-12-31|1899-12-30|2079-06-06)$/;
const NEAR_YEARS = 10;

const NINES = /^(?:-1|-9+(?:\.9+)?|9{4,}(?:\.9+)?|-32768|-2147483648|2147483647|4294967295)$/;
/** How many times larger than all the others a row of nines must be. */
const OUTLIER = 20;
/** What may well be below zero. */
const SIGNED =
  /\b(temp(erature)?s?|(freezing|melting|boiling|dew) point|celsius|fahrenheit|change|delta|diff(erence)?|growth|gain|profit|loss|income|earnings|eps|margin|balance|cash ?flow|offset|utc|gmt|time ?zone|floor|level|elevation|altitude|lat(itude)?|lon(gitude)?|lng|score|par|handicap|adjustment|modifier|bias|variance|deviation|correlation|trend|slope|exponent|magnitude|oxidation|valence|spin|dioptres?|diopters?|inflation|interest|yield|gd|[xyz])\b|(^|electric |ionic )charge$|\breturns?$|°|%|\bdB|\+\/-/i;

/** Whether a text is a date that no calendar or record has, such as the end of a period that has not ended. */
export function isOpenEnd(text: string): boolean {
  if (!/00|999|4712/.test(text)) return false;
  const day = text.replace(TIME, "");
  const date = readDate(day);
  return ZERO_DATE.test(day) || /^(0{8}|99991231)$/.test(day) || LIMIT_DATE.test(date?.dmy ?? date?.mdy ?? "");
}

/** Tells a column's placeholders from its values. All its cells are seen first. */
export class Placeholders {
  readonly #signed: boolean;
  readonly #dated: boolean;
  readonly #years = { first: Number.POSITIVE_INFINITY, last: Number.NEGATIVE_INFINITY };
  #largest = 0;
  #hasNegatives = false;

  /** `dated` says that the name is that of a date. */
  constructor(name: string, unit: string, dated: boolean) {
    this.#signed = SIGNED.test(name) || SIGNED.test(unit);
    this.#dated = dated;
  }

  seeDate(date: string): void {
    if (EPOCH_DATE.test(date)) return;
    const year = Number.parseInt(date, 10);
    this.#years.first = Math.min(this.#years.first, year);
    this.#years.last = Math.max(this.#years.last, year);
  }

  seeNumber(number: number): void {
    if (NINES.test(String(number))) return;
    this.#largest = Math.max(this.#largest, Math.abs(number));
    this.#hasNegatives ||= number < 0;
  }

  /** Whether a cell says "no date", whatever the other cells hold. */
  isNoDate(text: string): boolean {
    // Eight digits may be a code or a figure.
    return /^\d+$/.test(text) ? this.#dated && (text === "0000" || isOpenEnd(text)) : isOpenEnd(text);
  }

  /** Whether a value that was read is a usual placeholder, and out of keeping with the rest of its column. */
  has({ kind, value, unit }: Literal): boolean {
    if (kind === "date") {
      const year = Number.parseInt(value, 10);
      const apart = year < this.#years.first - NEAR_YEARS || year > this.#years.last + NEAR_YEARS;
      return LIMIT_DATE.test(value) || /^(0000|9999|-0001)$/.test(value) || (apart && EPOCH_DATE.test(value));
    }
    if (kind !== "quantity" || !NINES.test(value)) return false;
    const number = Number(value);
    if (Math.abs(number) >= 99 && this.#largest > 0 && Math.abs(number) > OUTLIER * this.#largest) return true;
    return number < 0 && !this.#hasNegatives && !this.#signed && !SIGNED.test(unit);
  }
}
