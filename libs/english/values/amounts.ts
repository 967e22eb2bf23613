// Finds the numbers in a text, each with its unit and its precision.
import { matchesOf } from "../reading/patterns.ts";
import { inDigits, NUMBER_WORDS, SCALES } from "./numerals.ts";
import { leadingUnit, type Unit, unitOf } from "./units.ts";

export interface Amount {
  value: number;
  /** The other end, if it is a range. */
  upTo?: number;
  /** The place of its last significant digit: 100,000 for "2.1 million". */
  step: number;
  /** Whether it says that it is rounded, by a word such as "about" or "million". */
  rounded: boolean;
  ordinal: boolean;
  unit: Unit | undefined;
  /** Whether a word or a letter such as "million" or "k" scaled it. */
  scaled?: boolean;
  /** The text just before it and just after its unit, which shows what it is a number of. */
  before?: string;
  after?: string;
  digits?: string;
}

export const ROUGHLY = String.raw`about|around|approximately|approx\.?|roughly|nearly|almost|circa|some|estimated(?: at)?|over|under|more than|less than|close to|up to|at least|~|≈`;
const ROUNDED = new RegExp(`(?:${ROUGHLY}) ?$`, "i");

const MIXED_FRACTION = /\b(\d+)[ -]([1-7])[/⁄]([2348]|16)(?![\d/])/g;
const FRACTION = /(?<![\d/.])(\d)[/⁄]([1-9]\d?)(?![\d/])/g;
const SHORT_SCALES: Record<string, number> = { k: 1e3, K: 1e3, m: 1e6, MM: 1e6, M: 1e6, mn: 1e6, bn: 1e9, B: 1e9 };
const NUMBER = new RegExp(
  [
    String.raw`(?<![\p{sc=Latin}\d.,])(?<sign>(?<![\d%] ?)[-−]|minus |negative )?(?<currency>(?:US)?[$€£¥₹] ?|(?:USD|EUR|GBP|CHF|JPY|INR|CNY|CAD|AUD|NZD|SGD|HKD|SEK|NOK|DKK|CZK|PLN|Rs\.?) ?)?`,
    String.raw`(?<digits>\d{1,3}(?:\.\d{3}){2,}|\d{1,3}(?:,\d\d)*(?:[, ']\d{3}(?!\d))+(?:\.\d+)?|\d+(?:[.,]\d+)?|\.\d+)`,
    String.raw`(?:(?:[eE]| ?[x×] ?10\^)(?<power>[-−+]?\d{1,3}))?(?<ordinal>st|nd|rd|th)?`,
    String.raw`(?:(?: \(?in (?=\w+s\b)| ?)(?<scale>${Object.keys(SCALES).join("|")}|Million|Billion|mn|bn)s?\b|(?<letter>[kKMB]|(?<=[$€£][\d.,]+)(?:m|MM))\b)?`,
  ].join(""),
  "gu",
);

function plainDigits(digits: string): string {
  if (/^\d+,(?:\d\d?|\d{4,})$|^0,\d+$/.test(digits)) return digits.replace(",", ".");
  return digits.replace(/\..*\./.test(digits) ? /\./g : /[, ']/g, "");
}

export const MAY_HAVE_AMOUNT = new RegExp(
  `\\d|\\b(?:${NUMBER_WORDS}|none|once|twice|couple|an? (?:\\w+ )?(?:hour|year|day|month|week|fortnight|kilo\\w*|mile))\\b|^a single `,
  "i",
);

const HAS_IDIOM =
  /\b(?:none|single|half|quarter|couple|fortnight|once|twice|an? (?:full |whole )?(?:hour|year|day|month|week))\b/i;

/** "a fortnight" as "14 days". */
const withoutIdioms = (text: string): string =>
  text
    .replace(/^none\W*$/i, "0")
    .replace(/^a single /i, "1 ")
    .replace(/\bhalf an? (?=hour|year|day|kilo|mile)/gi, "0.5 ")
    .replace(/\ban? (hour|year|day|month|week) and a half\b/gi, "1.5 $1")
    .replace(
      /\b(half|quarter)(?: of)? an? (million|billion)\b/gi,
      (_, part, scale) => `${/half/i.test(part) ? 0.5 : 0.25} ${scale}`,
    )
    .replace(/\ba couple of (?=year|month|week|day|hour)/gi, "about 2 ")
    .replace(/\ba fortnight\b/gi, "14 days")
    .replace(/\btwice (?:a|per) year\b/gi, "6 months")
    .replace(/\bonce (?:a|per) (?=year|month|week|day)/gi, "1 ")
    .replace(
      /\b(?=an? )(?<=^|\b(?:for|is|of|within|about|takes|lasts|to|have|get|it's) )an? (?:full |whole )?(?=(?:hour|year|day|month|week)\b)/gi,
      "1 ",
    );

const withoutFractions = (text: string): string =>
  text
    .replace(MIXED_FRACTION, (_, whole, over, under) => String(Number(whole) + over / under))
    .replace(FRACTION, (_, over, under) => (over / under).toFixed(6));

const signed = (text: string): number => Number(text.replace("−", "-"));

/**
 * The amounts in a text, the text that is left without them, and its pieces: one before each amount and one after the last.
 * In a list, "2 years, 30 hours" is two amounts.
 */
export function amountsIn(written: string, isList = false): { amounts: Amount[]; rest: string; gaps: string[] } {
  if (!MAY_HAVE_AMOUNT.test(written)) return { amounts: [], rest: written, gaps: [written] };
  const literal = HAS_IDIOM.test(written) ? withoutIdioms(written) : written;
  const inFigures = (/[/⁄]/.test(literal) ? withoutFractions(literal) : literal)
    .replace(/^\d{1,2}[.)] (?=\S)/gm, "")
    .replace(/(\d ?h) ?(\d\d?) ?m\b/g, "$1 $2 min")
    .replace(/(\d)' ?(\d{1,2})(?:"|'')/g, "$1 ft $2 inches");
  const text = inDigits(inFigures).replace(/\b(\d+) and a half\b/g, "$1.5");
  const amounts: Amount[] = [];
  const gaps: string[] = [];
  let [rest, end, lastScale] = ["", 0, 1];
  for (const { index, 0: whole, groups } of matchesOf(text, NUMBER)) {
    if (index < end) continue;
    const { sign, currency, digits, power, ordinal, scale: word, letter } = groups!;
    const plain = plainDigits(digits!);
    const scaleName = word ?? letter ?? "";
    const scale = (SCALES[scaleName.toLowerCase()] ?? SHORT_SCALES[scaleName] ?? 1) * 10 ** signed(power ?? "0");
    const [integer, fraction] = plain.split(".") as [string, string?];
    const measured = leadingUnit(text.slice(index + whole.length, index + whole.length + 60));
    const between = text.slice(end, index);
    const amount: Amount = {
      value: Number(plain) * scale * (sign ? -1 : 1),
      step: scale * 10 ** (fraction ? -fraction.length : integer.length - integer.replace(/(?<=\d)0+$/, "").length),
      rounded: scale !== 1 || ROUNDED.test(between.slice(-20)),
      ordinal: ordinal !== undefined,
      // "$12 CAD" says which dollar.
      unit: currency && !measured?.unit.code ? unitOf(currency.replace(/[. ]/g, "")) : measured?.unit,
      scaled: scale !== 1,
      before: text.slice(Math.max(index - 40, 0), index),
      after: text.slice(index + whole.length + (measured?.length ?? 0)).slice(0, 40),
      digits: digits!,
    };
    const last = amounts.at(-1);
    const spans = /^ ?[-–—] ?$|^ to $/.test(between) || (between === " and " && /between $/i.test(rest));
    // "It dropped $50 to $449" is no range.
    if (
      last &&
      spans &&
      !/\b(?:dropped|fallen|fell|rose|risen|by) $/.test(last.before!) &&
      last.upTo === undefined &&
      amount.value > last.value
    ) {
      // In "50 to 90 million" the scale and the unit hold for both ends.
      if (lastScale === 1 && last.value * scale < amount.value) last.value *= scale;
      Object.assign(last, { upTo: amount.value, unit: last.unit ?? amount.unit });
    } else if (last?.unit && (isList ? /^ ?$/ : /^,? ?(?:and )?$/).test(between) && isSmallerPart(amount, last.unit)) {
      last.value += last.unit.fromBase(amount.unit!.toBase(amount.value));
    } else {
      amounts.push(amount);
      gaps.push(between);
      rest += between;
    }
    [end, lastScale] = [index + whole.length + (measured?.length ?? 0), scale];
  }
  return { amounts, rest: rest + text.slice(end), gaps: [...gaps, text.slice(end)] };
}

/** As the inches in "6 feet 2 inches". */
function isSmallerPart({ value, unit }: Amount, larger: Unit): boolean {
  return value > 0 && unit?.kind === larger.kind && unit.toBase(0) === 0 && unit.toBase(value) < larger.toBase(1);
}
