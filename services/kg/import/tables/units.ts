// Telling "12 kg" from "12 Monkeys", and finding the unit in a heading.
import { periodOf, withoutFootnotes } from "../../../../libs/english/values/terms.ts";
import { relationLabel, tidy } from "../../graph/labels.ts";

const CURRENCY_CODES = "USD EUR GBP CHF JPY CNY CAD AUD INR SEK NOK DKK PLN CZK BRL MXN NZD SGD HKD KRW ZAR".split(" ");
/** A pattern for a currency's sign or code. */
export const CURRENCY = String.raw`US\$|[$€£¥₹]|${CURRENCY_CODES.join("|")}`;
const SYMBOLS = (
  "mm cm m km µm nm in ft yd mi mg g kg t lb lbs oz ml cl l L m² m2 km² km2 m³ m3 ha ms s sec min h hr hrs Hz kHz MHz " +
  "GHz W kW MW Wh kWh V mA mAh Ah N Nm Pa kPa bar psi dB lm °C °F ° % kB MB GB TB Mbps Gbps km/h mph m/s rpm hp px " +
  "kcal kJ mcg IU mpg MPG L/100km g/km cc PS fps ppi dpi nits"
)
  .split(" ")
  .concat(CURRENCY_CODES);
const SPELLED: Record<string, string> = {
  yr: "years",
  yrs: "years",
  mos: "months",
  wks: "weeks",
  mins: "minutes",
  secs: "seconds",
  $: "dollars",
  dollar: "dollars",
  percentage: "%",
  pct: "%",
  '"': "inches",
  "sq ft": "square feet",
  sqft: "square feet",
  sqm: "m²",
  "fl oz": "fl oz",
  "€": "EUR",
  "£": "GBP",
  "¥": "¥",
  "₹": "INR",
  US$: "USD",
};
const WORDS =
  /\b(?:kilo|centi|milli|micro|mega|giga|tera)?(?:metre|meter|gram|litre|liter|second|watt|volt|byte|hertz|minute|hour|day|week|month|year|inch|inche|foot|feet|mile|pound|ounce|tonne|ton|kelvin|degree|dollar|euro|percent|hectare|acre|lumen|knot)s?\b/;

/** The unit that `text` names, if it is one that we know. */
export function knownUnit(text: string): string | undefined {
  if (Object.hasOwn(SPELLED, text)) return SPELLED[text];
  if (SYMBOLS.includes(text)) return text;
  const words = /^\p{Ll}/u.test(text) ? relationLabel(text) : "";
  return WORDS.test(words) && !/\d/.test(words) && (words.includes(" per ") || words.split(" ").length <= 2)
    ? words
    : undefined;
}

/** The currencies that share a sign. */
const SHARED_SIGNS = new Map([
  ["dollars", /^(?:USD|CAD|AUD|NZD|SGD|HKD|MXN)$/],
  ["¥", /^(?:JPY|CNY)$/],
]);

/** A cell's own unit comes before its heading's, but "$5" under "Price (CAD)" is in CAD. */
export const unitUnder = (heading: string, own: string | undefined): string =>
  !own || SHARED_SIGNS.get(own)?.test(heading) ? heading : own;

const IS_CURRENCY = new RegExp(`^(?:${CURRENCY}|dollars?|euros?)$`, "i");
const MONEY_NAME = /\b(price|cost|fee|charge|rate|tariff|fare|rent|salary|premium|msrp|rrp)s?\b/i;
const TOTAL_NAME =
  /\b(revenue|sales|turnover|profit|loss|income|earnings|ebitda?|funding|budget|valuation|cap|assets|debt|gdp|spend|population|employees|users|customers|subscribers|followers|visitors|views|downloads)\b/i;

/** Whether a column of this name holds what something costs. */
export const isPriceName = (name: string): boolean => MONEY_NAME.test(name);

/** Whether a column holds money or a count, so that "5m" is five million and not five metres. */
export const isCounted = (name: string, unit = ""): boolean =>
  unit
    ? IS_CURRENCY.test(unit)
    : (isPriceName(name) || TOTAL_NAME.test(name)) && !/\b(height|length|size)\b/i.test(name);

/** Each scale's power of ten, its spellings, and the letters that mean it only beside money or a count. */
const SCALES = [
  { word: "thousand", power: 3, spelled: /^(thousands?|tsd|['’]?000['’]?s?)$/i, letters: /^k$/i },
  { word: "million", power: 6, spelled: /^(millions?|mn|mln|mio)$/i, letters: /^mm?$/i },
  { word: "billion", power: 9, spelled: /^(billions?|bn|bln|mrd)$/i, letters: /^b$/i },
  { word: "trillion", power: 12, spelled: /^(trillions?|tn|trn)$/i, letters: /^T$/ },
  { word: "lakh", power: 5, spelled: /^lakhs?$/i },
  { word: "crore", power: 7, spelled: /^crores?$/i },
];
const AROUND_CURRENCY = new RegExp(`(${CURRENCY})`);

/** Takes the scale out of a unit such as "USD millions", "$m" or "thousand tonnes". */
export function splitScale(text: string, counted = false): { word: string; power: number; rest: string } {
  const words = text.split(AROUND_CURRENCY).flatMap((part) => part.split(/[ ,]+|\.(?= |$)/).filter(Boolean));
  const short = words.length === 1 ? counted : words.length === 2 && words.some((word) => IS_CURRENCY.test(word));
  for (const [i, written] of words.entries()) {
    const scale = SCALES.find(({ spelled, letters }) => spelled.test(written) || (short && letters?.test(written)));
    // "Per million" is a rate, and "50 million" a figure.
    if (!scale || words.slice(0, i).some((word) => /^per$|[\d/]/i.test(word))) continue;
    const rest = words.filter((word, at) => at !== i && !/^(in|of)$/i.test(word)).join(" ");
    return { word: scale.word, power: scale.power, rest };
  }
  return { word: "", power: 0, rest: text };
}

const AMOUNT = new RegExp(
  String.raw`^([-−]?)(${CURRENCY})? ?([+−-]?[\d.,](?:[\d.,'’ ]{0,40}\d)?(?:[eE][+-]?\d+)?) ?(?:\((.{1,60})\)|(.{1,60}))?$`,
);
const BRACKETED = new RegExp(
  String.raw`^(${CURRENCY})? ?\( ?((?:${CURRENCY})? ?(?!0\d)[\d.][^()]*)\)( ?[^\d()]{1,12})?$`,
);

/** Accounts write -1200 as "(1200)" or "1200-". */
const withMinus = (text: string): string => text.replace(BRACKETED, "-$1$2$3").replace(/^(\d[\d.,]*)-$/, "-$1");

export interface Amount {
  number: string;
  /** Empty when there is none. */
  unit: string;
  /** The power of ten that the number is to be multiplied by. */
  power: number;
}

const PER = / ?(?:\/ ?|\b(?:per|an?|each) |\b(?=(?:month|year|week|annual)ly$))(\p{L}{1,20})\.?/gu;

/** "$10/month" or "€8 per user/mo", with a unit such as "EUR per user per month". */
function moneyRate(text: string): Amount | undefined {
  const rates = [...text.matchAll(PER)].map(([, word]) => ` per ${periodOf(word!) ?? word!.toLowerCase()}`);
  const amount = rates.length > 0 ? splitUnit(text.replace(PER, "")) : undefined;
  return amount && IS_CURRENCY.test(amount.unit) ? { ...amount, unit: amount.unit + rates.join("") } : undefined;
}

/** A number, its scale and its unit: "1.5 kg", "€12", "$1.2M", "(300)", "4.56 (kilometrePerSeconds)". */
export function splitUnit(text: string, counted = false): Amount | undefined {
  const rate = /[/ ]/.test(text) ? moneyRate(text) : undefined;
  if (rate) return rate;
  const match = AMOUNT.exec(withMinus(/[\d%]$/.test(text) ? text : withoutFootnotes(text)));
  // "1990s" is a decade.
  if (!match || /^\d{3}0s$/.test(text)) return undefined;
  const [, sign, currency, number, bracketed, bare] = match;
  const after = bracketed ?? bare;
  const { power, rest } = after ? splitScale(after, counted || Boolean(currency)) : { power: 0, rest: "" };
  // "$5 off" is not five dollars.
  if (currency && rest && !CURRENCY_CODES.includes(rest)) return undefined;
  const written = rest || currency;
  const unit = written ? knownUnit(written) : "";
  return unit === undefined ? undefined : { number: sign! + number, unit, power };
}

/** A heading's unit is known in any case, since headings get upper-cased. */
function headingUnit(text: string): string | undefined {
  const lower = text.toLowerCase();
  const rate = moneyRate(text.replace(/ ?(?=\/| per )/, " 1 "));
  if (rate) return rate.unit;
  return knownUnit(text) ?? SYMBOLS.find((symbol) => symbol.toLowerCase() === lower) ?? knownUnit(lower);
}

/** A unit with a scale, as "million USD", if `text` is one. */
export function scaledUnit(text: string, name = ""): string | undefined {
  const { word, rest } = splitScale(text, isCounted(name));
  const unit = word && rest && headingUnit(rest);
  return word && unit !== undefined ? `${word} ${unit}`.trim() : undefined;
}

/** A heading that ends in a scale: "Revenue (USD millions)", "Revenue in $m" or "revenue_usd_millions". */
function splitScaledHeading(heading: string): { name: string; unit: string } | undefined {
  const words = tidy(heading.replace(/(\p{Ll}{2})(\p{Lu}\p{Ll}{2})/gu, "$1 $2").replace(/[_()[\]]/g, " ")).split(" ");
  for (let at = Math.max(1, words.length - 5); at < words.length; at++) {
    const name = words.slice(0, at).join(" ").replace(/,$/, "");
    const unit = /\bper\b|[\d/]$/i.test(words[at - 1]!) ? undefined : scaledUnit(words.slice(at).join(" "), name);
    // In "Price M" the letter is a size.
    if (unit && !/ \p{L}$/u.test(at === words.length - 1 ? heading : "")) return { name, unit };
  }
  return undefined;
}

/** "Weight (kg)", "weight_kg" and "Weight in kg" are the relation "weight" with the unit "kg". */
export function splitHeading(written: string): { name: string; unit: string } {
  const heading = withoutFootnotes(written);
  if (/^(variant[ _])?grams$/i.test(heading)) return { name: "weight", unit: "g" };
  // In "Colour(s)" the bracket is a plural.
  if (/\p{L}\(s\)$/u.test(heading) && !/time|duration|delay|latency|length|interval/i.test(heading))
    return { name: heading, unit: "" };
  const nutrient = /^(.+?)[ _]?\(?% ?(?:DV|daily value|RDA|RDI|NRV|RI)\)?$/i.exec(heading)?.[1];
  if (nutrient) return { name: `${nutrient} daily value`, unit: "%" };
  const [, before, bracketed] = /^(.+?) ?[([](?:in )?([^()[\]]+)[)\]]$/.exec(heading) ?? [];
  // After a year, only brackets tell a scale from a figure such as "50 million".
  const afterYear = bracketed && /\d$/.test(before!) && scaledUnit(bracketed, before);
  const scaled = afterYear ? { name: before!, unit: afterYear } : splitScaledHeading(heading);
  if (scaled) return scaled;
  // Whatever else stands in brackets, such as "(net)", stays in the name.
  const unit = bracketed && headingUnit(bracketed);
  if (unit) return { name: before!, unit };
  const [, note, listed] = /^(.+), ?([^,]+)$/.exec(bracketed ?? "") ?? [];
  const afterNote = listed && headingUnit(listed);
  if (afterNote) return { name: `${before} (${note})`, unit: afterNote };
  // As in "price_usd_per_month".
  const [, priced, currency, period] = /^(.+)[ _]([a-z]{3})[ _]per[ _](\w+)$/i.exec(heading) ?? [];
  if (currency && IS_CURRENCY.test(currency)) return { name: `${priced} per ${period}`, unit: currency.toUpperCase() };
  const words = heading.replace(/(\p{Ll}{2})(\p{Lu})/gu, "$1 $2").replace(/_|(?<! )-/g, " ");
  const [, name, last] = /^(.+?),?(?: in)? (\S{1,12})$/.exec(words) ?? [];
  // "Launch year" and "Made in" end in words that only look like units.
  const suffix = last && !/^(in|min|bar|second|(yr|year|month|week|day|hour|degree))$/i.test(last) && headingUnit(last);
  return suffix && !/\bper$/i.test(name!) ? { name: name!, unit: suffix } : { name: heading, unit: "" };
}
