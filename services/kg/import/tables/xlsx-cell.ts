// A workbook stores dates, percentages and padded codes as plain numbers. Only the format says what a cell shows.

import { format, getFormatDateInfo, getFormatFromId, getFormatInfo, isValidFormat, round, tokenize } from "numfmt";
import { DAY_MS } from "../../../../libs/days.ts";
import { dateOfDayNumber, scaled } from "./spelling.ts";
import type { StoredNumber } from "./table.ts";
import { CURRENCY, splitScale, splitUnit } from "./units.ts";

/** Excel's own limit. */
const MAX_FORMAT_CHARS = 255;
/** Built-in formats that differ between Chinese, Japanese and Korean Excel. All agree on year and month at least. */
const YEAR_AND_MONTH = [27, 36, 50, 52, 55, 57];
/** Built-in formats whose currency is that of whoever opens the file. */
const LOCAL_CURRENCY = [5, 6, 7, 8, 42, 44, 63, 64, 65, 66];
const CURRENCY_SIGN = new RegExp(CURRENCY);
const DIGITS = ["ZERO", "HASH", "QMARK", "GENERAL"];

export interface Cell {
  text: string;
  number?: StoredNumber;
}

/** Turns a number into the text of its cell, as a CSV file would best hold it. */
export type NumberFormat = (number: number) => Cell;

/** Excel shows 15 digits, which hides the noise of binary fractions. */
function plain(number: number): string {
  const shortest = String(number);
  return shortest.length <= 15 ? shortest : scaled(number, 0);
}

const figure = (digits: string, suffix = "", rounded = false): Cell => ({
  text: digits + suffix,
  ...((rounded || /\.\d{3}$/.test(digits)) && { number: { rounded } }),
});

const general: NumberFormat = (number) => figure(plain(number));

function dateFormat(code: string, from1904: boolean): NumberFormat {
  const { year, month, day, seconds } = getFormatDateInfo(code);
  if (!(year || month || day)) {
    return (number) => ({ text: format(seconds ? "[h]:mm:ss" : "[h]:mm", number, { throws: false }) });
  }
  return (number) => {
    // A month's name or a weekday is all that such a cell says.
    if (!year && !(month && day)) return { text: format(code, number + (from1904 ? 1462 : 0), { throws: false }) };
    if (number < 1 || number >= 3_000_000) return { text: number >= 0 && number < 1 ? "0000-00-00" : plain(number) };
    return { text: dateOfDayNumber(number, from1904).slice(0, day ? 10 : month ? 7 : 4) };
  };
}

/** One part of a format such as `0.00;(0.00);"free"`. The sign is always written as a minus. */
function sectionFormat(code: string): NumberFormat {
  const tokens = tokenize(code);
  const { type, maxDecimals, scale, isPercent } = getFormatInfo(code);
  const isDigit = tokens.map((token) => DIGITS.includes(token.type));
  const [first, last] = [isDigit.indexOf(true), isDigit.lastIndexOf(true)];
  const textOf = (from: number, to?: number): string =>
    tokens
      .slice(from, to)
      .filter(({ type }) => ["STRING", "ESCAPED", "CHAR", "CURRENCY", "SPACE", "MINUS", "LOCALE"].includes(type))
      .map(({ type, value }) => (type === "LOCALE" ? value.replace(/-.*/, "") : value))
      .join("")
      .replace(/[()]/g, "")
      .trim();
  if (first < 0 || !tokens.some(({ type }) => type !== "QMARK" && DIGITS.includes(type))) {
    // Accounts show zero as a dash.
    const currency = CURRENCY_SIGN.exec(textOf(0))?.[0] ?? "";
    const isDash = /^[-–—]$/.test(textOf(0).replace(currency, "").trim());
    if (type !== "fraction" && type !== "text") return () => ({ text: isDash ? `0 ${currency}`.trim() : textOf(0) });
  }
  const [before, after] = [textOf(0, first).replace(/^-|-$/, "").trim(), textOf(last + 1).replace(/-$/, "")];
  const currency = CURRENCY_SIGN.exec(before)?.[0] === before ? before : "";
  // Padding, or text before or among the digits, makes a code: 00123, SKU-0042, 555-0100.
  const padded = maxDecimals === 0 && /^00+$/.test(code);
  if (
    type !== "fraction" &&
    type !== "scientific" &&
    (padded || textOf(first, last) || /^\p{L}{2,}-?$/u.test(currency ? "" : before))
  )
    return (number) => ({ text: format(code, number, { throws: false }) });
  const { word, rest } = splitScale(after, scale < 1);
  const suffix = isPercent ? "%" : ["", word, rest || currency].filter((part, i) => part || i === 0).join(" ");
  const unit = splitUnit(`1${suffix}`) || !currency ? suffix : ` ${currency}`;
  const fixed = !["general", "fraction", "scientific", "text"].includes(type) && tokens[first]!.type !== "GENERAL";
  return (number) => {
    const exact = Number(plain(number * scale));
    const shown =
      type === "scientific" ? Number(exact.toExponential(maxDecimals)) : fixed ? round(exact, maxDecimals) : exact;
    const rounded = fixed && shown !== exact;
    return figure(rounded ? shown.toFixed(maxDecimals) : plain(shown), unit, rounded);
  };
}

/** The format with this `code`, or else the built-in one with this `id`. */
export function numberFormat(id: number, written: string | undefined, from1904: boolean): NumberFormat {
  const builtIn = YEAR_AND_MONTH.includes(id) ? "yyyy-mm" : getFormatFromId(id);
  const code = written ?? (LOCAL_CURRENCY.includes(id) ? builtIn.replaceAll("$", "") : builtIn);
  if (!code || /^(General|@)$/i.test(code) || code.length > MAX_FORMAT_CHARS || !isValidFormat(code)) return general;
  if (getFormatInfo(code).isDate) return dateFormat(code, from1904);
  const tokens = tokenize(code);
  const sections = [""];
  for (const { type, raw } of tokens) {
    if (type === "BREAK") sections.push("");
    else if (type !== "CONDITION") sections[sections.length - 1] += raw;
  }
  const formats = sections.map((section): NumberFormat => (section ? sectionFormat(section) : () => ({ text: "" })));
  if (!tokens.some(({ type }) => type === "CONDITION")) {
    // A negative keeps the unit of the first part, which the second often leaves out.
    const negative = sections[1] && /[0#]/.test(sections[1]) ? formats[0] : formats[1];
    return (number) => ((number < 0 ? negative : number === 0 ? formats[2] : undefined) ?? formats[0]!)(number);
  }
  // With conditions, numfmt chooses the part: each is replaced by its place.
  let place = 0;
  const chooser = `${tokens.map(({ type, raw }) => (type === "CONDITION" ? raw : type === "BREAK" ? `"${place++}";` : "")).join("")}"${place}"`;
  return (number) => (formats[Number(/\d/.exec(format(chooser, number, { throws: false }))?.[0])] ?? general)(number);
}

/** A cell that is not text, by its `type`. */
export function readCell(value: string, type: string | undefined, show: NumberFormat, from1904: boolean): Cell {
  if (type === "b") return { text: value === "1" ? "yes" : "no" };
  if (type === "e") return { text: "" };
  // Strict OOXML writes a date in ISO form. Its format still says how much of it is shown.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const number =
    type === "d"
      ? (Date.parse(`${value.replace(/Z$/, "")}${value.includes("T") ? "Z" : ""}`) - epoch) / DAY_MS
      : Number(value);
  if (!Number.isFinite(number) || (type === "d" && (show === general || number < 61))) return { text: value };
  return show(number);
}
