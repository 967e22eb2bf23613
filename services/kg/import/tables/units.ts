// Telling "12 kg" from "12 Monkeys", and finding the unit in a heading.
import { relationLabel } from "../../graph/labels.ts";

const SYMBOLS = (
  "mm cm m km µm nm in ft yd mi mg g kg t lb lbs oz ml cl l L m² m2 km² km2 m³ m3 ha ms s sec min h hr hrs Hz kHz MHz " +
  "GHz W kW MW Wh kWh V mA mAh Ah N Nm Pa kPa bar psi dB lm °C °F ° % kB MB GB TB Mbps Gbps km/h mph m/s rpm hp px " +
  "kcal USD EUR GBP CHF JPY CNY CAD AUD INR"
).split(" ");
const SPELLED: Record<string, string> = {
  yr: "years",
  yrs: "years",
  mos: "months",
  wks: "weeks",
  mins: "minutes",
  secs: "seconds",
  $: "dollars",
  "€": "EUR",
  "£": "GBP",
  "¥": "¥",
  "₹": "INR",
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

/** A number and its unit: "1.5 kg", "€12", "4.56 (kilometrePerSeconds)". The unit is empty when there is none. */
export function splitUnit(text: string): { number: string; unit: string } | undefined {
  const match =
    /^(-?)([$€£¥₹])? ?([+−-]?[\d.,](?:[\d.,'’ ]{0,40}\d)?(?:[eE][+-]?\d+)?) ?(?:\((.{1,60})\)|(.{1,60}))?$/.exec(text);
  if (!match) return undefined;
  const [, sign, currency, number, bracketed, bare] = match;
  const written = currency ?? bracketed ?? bare;
  // "1990s" is a decade, and "$5 million" is not five dollars.
  if ((currency && (bracketed ?? bare)) || /^\d{3}0s$/.test(text)) return undefined;
  const unit = written ? knownUnit(written) : "";
  return unit === undefined ? undefined : { number: sign! + number, unit };
}

/** A heading's unit is known in any case, since headings get upper-cased. */
function headingUnit(text: string): string | undefined {
  const lower = text.toLowerCase();
  return knownUnit(text) ?? SYMBOLS.find((symbol) => symbol.toLowerCase() === lower) ?? knownUnit(lower);
}

/** "Weight (kg)", "weight_kg" and "Weight in kg" are the relation "weight" with the unit "kg". */
export function splitHeading(heading: string): { name: string; unit: string } {
  const [, before, bracketed] = /^(.+?) ?[([](?:in )?([^()[\]]+)[)\]]$/.exec(heading) ?? [];
  // Whatever else stands in brackets, such as "(net)" or "(thousands)", stays in the name.
  const unit = bracketed && headingUnit(bracketed);
  if (unit) return { name: before!, unit };
  const words = heading.replace(/(\p{Ll}{2})(\p{Lu})/gu, "$1 $2").replace(/[_-]/g, " ");
  const [, name, last] = /^(.+?),?(?: in)? (\S{1,12})$/.exec(words) ?? [];
  // "Launch year" and "Made in" end in words that only look like units.
  const suffix = last && !/^(in|min|bar|second|(yr|year|month|week|day|hour|degree))$/i.test(last) && headingUnit(last);
  return suffix ? { name: name!, unit: suffix } : { name: heading, unit: "" };
}
