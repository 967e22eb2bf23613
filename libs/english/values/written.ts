// Finds the values that prose commits to, each with its exact place, so that it can be quoted, blanked or replaced.

import { LRUCache } from "lru-cache";
import { MONTH_NAMES } from "../../days.ts";
import { numeralOf } from "./numerals.ts";
import { unitOf } from "./units.ts";

export interface WrittenValue {
  kind: "money" | "duration" | "share" | "measure" | "count" | "date" | "time";
  /** As written: "5 to 7 business days". */
  text: string;
  start: number;
  end: number;
  /** As written: "$", "business days", "GB", "users". Empty for a date or a time. */
  unit: string;
  /** The number, or both ends of a range. Empty for a date or a time. */
  numbers: number[];
}

const WORDS =
  "(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:-(?:one|two|three|four|five|six|seven|eight|nine))?|" +
  "eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|one|two|three|four|five|six|seven|eight|nine|ten";
const DIGITS = String.raw`\d{1,3}(?:,\d{3}){1,5}(?:\.\d+)?(?!\d)|\d{1,15}(?:[.,]\d{1,20})?`;
/** Contracts write "thirty (30) days". */
const NUMBER = String.raw`(?:${DIGITS}|(?:${WORDS})\b(?: \(\d+\))?)`;
const SCALE = String.raw`(?: (?:million|billion)\b|k\b)?`;
const TO = String.raw`(?: to | ?[-–~] ?|(?<=between \S+) and )`;
const NUMBERS = `${NUMBER}(?:${TO}${NUMBER})?`;
const SIGN = "(?:US|CA|AU|NZ|[CA])?[$€£¥₹]|(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN) ?";
const MONTH = String.raw`(?:${MONTH_NAMES.join("|")}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?)`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const MEASURES = `[KMGTP]i?B [KMG]bps vCPUs? kg g mg lbs? oz km cm mm m ft ml mL L kWh Wh kW W V mAh [kMG]?Hz dB psi bar rpm mph km/h m² m2
  °[CF] (?:kilo|centi|milli)?(?:gram|met(?:re|er)|lit(?:re|er))s? (?:kilo|mega|giga|tera)bytes? kilos pounds ounces inch(?:es)? feet miles? watts? volts?`;

const PATTERNS: [WrittenValue["kind"], string][] = [
  ["date", String.raw`\d{4}-\d\d-\d\d|${DAY} (?:of )?${MONTH}(?:,? \d{4})?|${MONTH} (?:\d{4}|${DAY}(?:,? \d{4})?)`],
  ["date", String.raw`(?<=\b(?:[Ii]n|[Ss]ince|[Uu]ntil) )(?:19|20)\d\d(?![.,]\d| \p{Ll}+s\b(?<! (?:is|was|has|as)))`],
  ["time", String.raw`\d\d?(?:[:.]\d\d)? ?(?:[ap]m|[ap]\.m\.?|[AP]M)|[012]?\d:[0-5]\d`],
  ["money", `(?<unit>${SIGN})(?:${DIGITS})${SCALE}(?:${TO}(?:${SIGN})(?:${DIGITS})${SCALE}|[-–](?:${DIGITS}))?`],
  ["money", `${NUMBERS}${SCALE} ?(?<unit>[€$£]|USD|EUR|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN|(?:euro|dollar|cent)s?|pence)`],
  ["share", `${NUMBER}(?:%?${TO}${NUMBER})? ?(?<unit>%|per ?cent)`],
  [
    "duration",
    `${NUMBERS}[ -](?<unit>(?:(?:business|working|calendar|consecutive|full) )?(?:second|minute|min|hour|hr|day|night|week|month|year)s?)`,
  ],
  ["measure", String.raw`(?:[-−](?=[\d.]+ ?°))?${NUMBERS}[ -]?(?<unit>${MEASURES.split(/\s+/).join("|")})`],
  [
    "count",
    String.raw`${NUMBERS}${SCALE} (?<unit>(?<!\b(?:one|(?<![\d.,-]|to )1) )(?:(?!(?:of|or|and|to|in|on|for|per|at|by|with|the|an?|is|are|that|which|if|when|from|more|your|our)\b)[\p{Ll}A-Z][\p{L}-]+ ){0,2}?(?:\p{Ll}[\p{Ll}-]+s(?<![su]s|\b(?:is|as|was|has|does|plus|this|its))|people|children)|(?<=\b(?:1|one) )(?:(?:free|checked|cabin|carry-on|personal|extra|active) )*(?:bag|item|user|seat|guest|device|project|card|pet|account|claim|person))`,
  ],
];
const SOURCES = PATTERNS.map(([, pattern], i) => `(?<value${i}>${pattern.replace("?<unit>", `?<unit${i}>`)})`);
/** A value is no part of a word, a code, a fraction or a longer number. */
const VALUE = new RegExp(
  String.raw`(?<![\p{L}\d#_]|[\p{L}\d][-.,:]|\d/)(?:${SOURCES.join("|")})(?![\p{L}\d]|[.,:]\d)`,
  "gu",
);
const ONE_NUMBER = new RegExp(String.raw`(?:^[-−])?(?:${DIGITS})${SCALE}|\b(?:${WORDS})\b(?! \()`, "g");
const BARE = new RegExp(`^(?:${DIGITS})$`);
const HAS_NUMBER = new RegExp(String.raw`\d|\b(?:${WORDS})\b`, "i");
const CAPITALISED = new RegExp(
  String.raw`\b(?:${WORDS})\b|(?<=\d[ -])(?:business |working )?(?:hour|day|week|month|year)`,
  "gi",
);

function numberOf(text: string): number {
  if (/^[a-z]/.test(text)) return text.split("-").reduce((total, word) => total + numeralOf(word)!, 0);
  const scale = text.endsWith("k") ? 1e3 : text.endsWith("million") ? 1e6 : text.endsWith("billion") ? 1e9 : 1;
  return (
    Number.parseFloat(
      text
        .replace("−", "-")
        .replace(/,(?=\d{3}(?!\d))/g, "")
        .replace(",", "."),
    ) * scale
  );
}

/** A page's headings and a graph's values are read over and over. */
const recent = new LRUCache<string, WrittenValue[]>({ max: 2000, memoMethod: findValues });
const MAX_REMEMBERED_CHARS = 200;

export const valuesIn = (text: string): readonly WrittenValue[] =>
  !HAS_NUMBER.test(text) ? [] : text.length > MAX_REMEMBERED_CHARS ? findValues(text) : recent.memo(text);

function findValues(text: string): WrittenValue[] {
  const lowered = text.replace(CAPITALISED, (word) => word.toLowerCase());
  return [...lowered.matchAll(VALUE)].flatMap(({ 0: found, index: start, groups }) => {
    const at = PATTERNS.findIndex((_, i) => groups![`value${i}`] !== undefined);
    const [kind, unit, end] = [PATTERNS[at]![0], groups![`unit${at}`]?.trim() ?? "", start + found.length];
    // In "Basecamp 2 accounts" the number is part of a name.
    if (
      kind === "count" &&
      /[\p{L}\d,] \p{Lu}\p{L}* $/u.test(text.slice(Math.max(start - 30, 0), start)) &&
      /^\d/.test(found)
    )
      return [];
    const numbers = unit ? (found.replace(unit, "").match(ONE_NUMBER) ?? []).map(numberOf) : [];
    return { kind, text: text.slice(start, end), start, end, unit, numbers };
  });
}

/** The value that the whole of `text` is. A bare number is a count, or a year. */
export function asValue(text: string): WrittenValue | undefined {
  const whole = { text, start: 0, end: text.length };
  const [value] = valuesIn(`${/^\d{4}$/.test(text) ? "in" : "between"} ${text}`);
  if (value?.text === text) return { ...value, ...whole };
  return BARE.test(text) ? { ...whole, kind: "count", unit: "", numbers: [numberOf(text)] } : undefined;
}

/** A unit in the number that `count` needs: "1 day", "2 days", "2 GB". */
export function unitFor({ kind, unit }: WrittenValue, count: number): string {
  const isWord = kind === "duration" ? !/^(?:min|hr)$/.test(unit) : /(?:^| )\p{Ll}[\p{Ll}-]{2,}$/u.test(unit);
  if (!isWord || /^(?:lbs?|psi|bar|rpm|mph|feet|inch.*|pence|per ?cent)$|(?:people|children)$/.test(unit)) return unit;
  if (count === 1) return unit.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|s$/, "");
  return unit.replace(/(?<!s)$/, "s");
}

/** As an answer gives it: "30-day" is "30 days", and "two years" is "2 years". */
export function plainValue(value: WrittenValue): string {
  const { kind, text, unit, numbers } = value;
  const isPlain =
    /^\P{L}*\d/u.test(text) &&
    !text.includes("~") &&
    !text.includes(`-${unit}`) &&
    !(kind === "duration" && numbers[0]! > 1 && !/s$/i.test(text));
  if (!unit || isPlain || text.startsWith(unit)) return text;
  return `${numbers.join(" to ")}${unit === "%" ? "" : " "}${unitFor(value, numbers.at(-1)!)}`;
}

/** `text` with each of its values replaced. */
export function replaceValues(text: string, replace: (value: WrittenValue) => string): string {
  return valuesIn(text).reduceRight(
    (rest, each) => rest.slice(0, each.start) + replace(each) + rest.slice(each.end),
    text,
  );
}

/** Values can be compared if they have the same dimension. All money has one, whatever its currency. */
export const dimensionOf = ({ kind, unit }: WrittenValue): string =>
  kind === "measure" ? (unitOf(unit)?.kind ?? unit.replace(/s$/, "")) : kind;

/** The same for equal values, however they are written: "1 year" and "12 months", "$5" and "5.00 USD". */
export function valueKey({ kind, text, unit, numbers }: WrittenValue): string {
  if (kind === "time") {
    const [hour = 0, minute = 0] = text.match(/\d+/g)!.map(Number);
    return `time ${/m/i.test(text) ? (hour % 12) + (/p/i.test(text) ? 12 : 0) : hour}:${minute}`;
  }
  if (kind === "date") {
    const parts = /^\d+-/.test(text) ? [] : text.match(/\d+|\b\p{Lu}\p{L}\p{L}/gu)!;
    return `date ${parts.sort().join(" ") || text}`;
  }
  const known = kind === "count" ? undefined : unitOf(unit);
  const sizes = numbers.map((number) => Number((known?.toBase(number) ?? number).toPrecision(9)));
  return `${known?.kind ?? (kind === "count" ? kind : unit.replace(/s$/, ""))} ${sizes.join(" ")}`;
}
