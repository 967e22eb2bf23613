// The values of one column or relation. All are seen before any is read, since one value cannot tell what it is.

import { quote } from "../../../../libs/errors.ts";
import type { Literal } from "../../graph/content.ts";
import { dateLiteral, quantityLiteral, textLiteral } from "../../graph/literal.ts";
import { BadValue } from "../job.ts";
import type { Kind } from "./kinds.ts";
import { isUnknown, Placeholders } from "./placeholders.ts";
import {
  dateOfDayNumber,
  FormatVotes,
  hasShortYear,
  readDate,
  readNumber,
  type Spelling,
  scaled,
  shortest,
} from "./spelling.ts";
import type { StoredNumber, Table } from "./table.ts";
import { Terms } from "./terms.ts";
import { durationOf, isDurationName } from "./times.ts";
import { CURRENCY, isCounted, knownUnit, splitScale, splitUnit, unitUnder } from "./units.ts";

const CODE_NAME =
  /\b(code|codes|id|sku|ean|gtin|upc|isbn|issn|zip|postcode|phone|fax|barcode|serial|version|(part|model|article|item) (no|number))$/i;
const DATE_NAME =
  /\b(year|date|since|born|died|founded|established|released?|launch(ed)?|built|opened|closed|published|introduced|discontinued|inception)\b/i;
export const isDateName = (name: string): boolean => DATE_NAME.test(name);
/** Stricter, since "units built" and "sales to date" may run to five digits too. */
const ONLY_DATE_NAME =
  /(?<!\bto )\bdate$|^date\b|^(born|died|birthday|dob|founded|established|released|launched|published|introduced|discontinued|inception)( on)?$/i;
export const isYear = (text: string): boolean => /^(1\d|20)\d\d$/.test(text);
/** From 1927 to 2091. A fraction is the time of day. */
const isDayNumber = (text: string): boolean => /^[1-6]\d{4}([.,]\d+)?$/.test(text);
const singular = (word: string): string => word.toLowerCase().replace(/s$/, "");
const compactDate = (text: string): string => text.replace(/^((?:1\d|20)\d\d)([01]\d)([0-3]\d)$/, "$1-$2-$3");

const VALUE_START = new RegExp(String.raw`^\(?(?:[\d+−.-]|(?:${CURRENCY})(?!\p{L}))|^\p{L}{3,9}\.?,?[ -].*\d{4}`, "u");

/** Whether a text could be a number or a date at all. Most names fail this at once. */
export const mayBeValue = (text: string): boolean => text.length <= 100 && VALUE_START.test(text);

/** Whether a text is a date or a number, with or without a unit. */
export const isValue = (text: string): boolean =>
  mayBeValue(text) && (hasShortYear(text) || Boolean(readDate(text) ?? readNumber(splitUnit(text)?.number ?? "")));

/** How one table spells numbers and dates. */
export class Conventions {
  readonly decimal = new FormatVotes<"point" | "comma">();
  readonly dateOrder = new FormatVotes<"dmy" | "mdy">();
  readonly terms = { hasDashesForNo: false };
  readonly given: Spelling;
  readonly mayUseDecimalComma: boolean;
  readonly #table: Table;
  readonly #notes: string[];
  #toldOfDayNumbers = false;

  constructor(given: Spelling, table: Table, notes: string[] = []) {
    this.given = given;
    this.mayUseDecimalComma = table.mayUseDecimalComma ?? false;
    this.#table = table;
    this.#notes = notes;
  }

  /** Only a workbook says where its count starts, so the user is shown one reading to check. */
  readDayNumber(text: string): string {
    const date = dateOfDayNumber(Number.parseInt(text, 10), this.#table.from1904 ?? false);
    if (!this.#toldOfDayNumbers)
      this.#notes.push(`Read day numbers in ${this.#table.name} as dates: ${quote(text)} is ${date}.`);
    this.#toldOfDayNumbers = true;
    return date;
  }
}

export class Column {
  readonly #name: string;
  readonly #unit: string;
  readonly #nouns: Set<string>;
  #kind: Kind | undefined;
  readonly #conventions: Conventions;
  readonly #decimal: FormatVotes<"point" | "comma">;
  readonly #dateOrder: FormatVotes<"dmy" | "mdy">;
  readonly #seen = { all: 0, dates: 0, numbers: 0, years: 0, padded: 0, dayNumbers: 0, noYears: 0 };
  readonly #counted: boolean;
  readonly #isDuration: boolean;
  readonly #terms: Terms;
  readonly placeholders: Placeholders;

  /** `unit` is the one that its heading gives. */
  constructor(name: string, conventions: Conventions, unit = "") {
    this.#counted = isCounted(name, splitScale(unit).rest);
    this.placeholders = new Placeholders(name, unit, DATE_NAME.test(name));
    this.#isDuration = isDurationName(name);
    this.#terms = new Terms(name, conventions.terms);
    this.#unit = unit;
    this.#nouns = new Set(
      name
        .split(" ")
        .filter((word) => /\p{L}{3}s$/u.test(word))
        .map(singular),
    );
    this.#name = name;
    this.#conventions = conventions;
    this.#decimal = new FormatVotes(conventions.decimal);
    this.#dateOrder = new FormatVotes(conventions.dateOrder);
  }

  /** Takes every cell that is not blank, since a dash may be a value. */
  see(written: string): void {
    const seen = this.#seen;
    this.#kind = undefined;
    if (this.placeholders.isNoDate(written) || (isUnknown(written) && !/^[-–—]+$/.test(written))) return;
    if (this.#terms.see(this.#withoutNoun(written))) return;
    const text = this.#plain(written, this.#unit);
    seen.all++;
    if (!mayBeValue(text)) return;
    const date = readDate(DATE_NAME.test(this.#name) ? compactDate(text) : text);
    if (date) {
      this.#dateOrder.see(date);
      this.placeholders.seeDate(date.dmy ?? date.mdy!);
    }
    if (date || hasShortYear(text)) {
      seen.dates++;
      return;
    }
    const amount = splitUnit(text, this.#counted);
    const number = amount && readNumber(amount.number);
    // "(2019)" is an uncertain year, not a debt.
    if (!number || (/^\(\d{4}\)$/.test(text) && DATE_NAME.test(this.#name))) return;
    this.placeholders.seeNumber(Number(number.point ?? number.comma) * 10 ** amount.power);
    seen.numbers++;
    if (isYear(text)) seen.years++;
    if (/^(0|-1|9999)$/.test(text)) seen.noYears++;
    if (isDayNumber(text)) seen.dayNumbers++;
    if (/^0\d+$/.test(text)) seen.padded++;
    if (!CODE_NAME.test(this.#name)) this.#decimal.see(number);
  }

  /** Under "Users", "5 users" is 5 and "Unlimited users" is "Unlimited". */
  #withoutNoun(text: string): string {
    const at = text.lastIndexOf(" ");
    const noun = at < 0 ? "" : singular(text.slice(at + 1));
    const isRepeated =
      this.#nouns.has(noun) && /^(?:up to |unlimited|\d)[\d,]*$/i.test(text.slice(0, at)) && !knownUnit(noun);
    return isRepeated ? text.slice(0, at) : text;
  }

  #plain(text: string, unit: string): string {
    return durationOf(text, this.#isDuration, unit) ?? this.#withoutNoun(text);
  }

  /** What most of its values are. */
  get kind(): Kind {
    this.#kind ??= this.#commonestKind();
    return this.#kind;
  }

  #commonestKind(): Kind {
    const { all, dates, numbers, years, padded, dayNumbers, noYears } = this.#seen;
    if (padded > 0 || this.#terms.areAll) return "text";
    if (2 * (dates + numbers) < all || all === 0) return "entity";
    if (dates > numbers - years - noYears && dates > 0) return "date";
    if (CODE_NAME.test(this.#name)) return "text";
    if (2 * dayNumbers > numbers && ONLY_DATE_NAME.test(this.#name)) return "date";
    return years > 0 && years + noYears === numbers && DATE_NAME.test(this.#name) ? "date" : "quantity";
  }

  /** A cell such as a tick, "Unlimited", "Up to 5" or "08:45". Try it first, even on a dash. */
  term(text: string): Literal | undefined {
    const term = this.#terms.read(this.#withoutNoun(text), this.kind === "entity");
    // "Up to 5" under "Storage (GB)"
    return term && this.#unit && /^(Up to|From) [\d.,]+$/.test(term.value)
      ? textLiteral(`${term.value} ${this.#unit}`)
      : term;
  }

  /** The date that `text` spells, if any. */
  date(text: string, precision?: number): Literal | undefined {
    if (hasShortYear(text))
      throw new BadValue(`${quote(text)} does not say its century. Write the year in four digits.`);
    if (isDayNumber(text)) return dateLiteral(this.#conventions.readDayNumber(text), precision);
    if (this.#seen.dayNumbers > this.#seen.years && /^(?!0$)\d{1,4}$/.test(text)) {
      throw new BadValue(
        `${quote(text)} could be a year or a spreadsheet's day number. Format the column as dates, and save it again.`,
      );
    }
    const readings = readDate(compactDate(text));
    if (!readings) return /^\d{5,}$/.test(text) && !precision ? undefined : dateLiteral(text, precision);
    const { dmy = readings.mdy!, mdy = dmy } = readings;
    const way = dmy === mdy ? "dmy" : (this.#conventions.given.dateOrder ?? this.#dateOrder.way);
    if (way === "dmy" || way === "mdy") return dateLiteral(way === "dmy" ? dmy : mdy, precision);
    throw new BadValue(`${quote(text)} could be ${dmy} or ${mdy}. Pass --date-order dmy or --date-order mdy.`);
  }

  /** The number that `text` spells, if any, with the digits that it was written with. */
  number(text: string): string | undefined {
    const readings = readNumber(text);
    if (!readings) return undefined;
    const { point = readings.comma!, comma = point } = readings;
    const usual = text.includes(",") || this.#conventions.mayUseDecimalComma ? undefined : "point";
    const way = point === comma ? "point" : (this.#conventions.given.decimal ?? this.#decimal.way ?? usual);
    if (way === "point" || way === "comma") return way === "point" ? point : comma;
    throw new BadValue(`${quote(text)} could be ${point} or ${comma}. Pass --decimal point or --decimal comma.`);
  }

  /** `unit`, which may hold a scale as "million USD" does, serves when the text has none of its own. */
  quantity(written: string, unit = "", stored?: StoredNumber): Literal | undefined {
    const text = this.#plain(written, unit);
    const given = splitScale(unit);
    const bare = unit && text.endsWith(unit) ? text.slice(0, -unit.length).trim() : text;
    const parts = splitUnit(bare, this.#counted || (given.rest !== "" && isCounted("", given.rest)));
    const number = parts && (stored ? parts.number : this.number(parts.number));
    if (!number) return undefined;
    const power = parts.power || (parts.unit === "%" ? 0 : given.power);
    // Whatever rounds to the figure that a cell shows is right, so the digits that it hides are right too.
    const half = 0.5 / 10 ** (number.split(".")[1]?.length ?? 0);
    const bounds = stored?.rounded ? [-half, half].map((step) => scaled(Number(number) + step, power)) : [];
    return quantityLiteral(
      power ? scaled(number, power) : shortest(number),
      unitUnder(given.rest, parts.unit),
      ...bounds,
    );
  }
}
