import * as words from "./words.ts";

const REASONS = {
  marked: "marked as not for publication",
  secret: "looks like a secret",
  commercial: "looks like a cost, a margin or a supplier",
  personal: "looks like personal data",
  contact: "looks like contact details",
};
type Kind = keyof typeof REASONS;

/** With fewer private values than this, those values are left out and their column stays. */
const PRIVATE_SHARE = 0.2;

const anyOf = (phrases: string[]): string => `(?:${phrases.join("|")})s?`;
const anywhere = (phrases: string[]): RegExp => new RegExp(`(?:^| )${anyOf(phrases)}(?: |$)`);
const phrased = (start: string, phrases: string[]): RegExp =>
  new RegExp(`${start}${anyOf(phrases)}(?: ${anyOf(words.SUFFIXES)}| \\d+){0,3}$`);

const [MARKED, PUBLIC, PHONE] = [anywhere(words.MARKS), anywhere(words.PUBLIC), anywhere(words.PHONES)];
const PUBLIC_LINE = anywhere(words.PUBLIC_LINES);
const COST = phrased("^", words.COSTS);
const HEADINGS = [
  ...Object.entries(words.ENDINGS).map(([kind, phrases]) => [kind, phrased("(?:^| )", phrases)]),
  ...Object.entries(words.WHOLE).map(([kind, phrases]) => [kind, new RegExp(`^(?:${phrases.join("|")})$`)]),
] as [Kind, RegExp][];
const VALUES = Object.entries(words.VALUES) as [Kind, RegExp[]][];

/** "adminPassword" and "Admin_Password:" are "admin password". */
export const wordsOf = (heading: string): string =>
  heading
    .replace(/(?<=\p{Ll})(?=[\p{Lu}\d])/gu, " ")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

export const isPrice = (heading: string): boolean => /\b(price|rrp|msrp)\b/.test(wordsOf(heading));

const kindOfValue = (value: string): Kind | undefined =>
  value.length > 5 && /[\d@:=-]/.test(value)
    ? VALUES.find(([, patterns]) => patterns.some((pattern) => pattern.test(value)))?.[0]
    : undefined;

export const isPrivateValue = (value: string): boolean => kindOfValue(value) !== undefined;

/** Whether the column's phone numbers and addresses are public, as under "Support phone". */
export const isPublicLine = (heading: string, values: string[]): boolean =>
  PUBLIC_LINE.test(wordsOf(heading)) &&
  !/\b(manager|owner|agent|personal|private|mobile)\b/.test(wordsOf(heading)) &&
  values.every((value) => (kindOfValue(value) ?? "contact") === "contact");

function kindOfColumn(heading: string, values: string[], besidePrice: boolean): Kind | undefined {
  const [whole, name] = [wordsOf(heading), wordsOf(heading.replace(/[([][^()[\]]*[)\]]/g, ""))];
  const isPublic = PUBLIC.test(whole);
  if (MARKED.test(whole.replace(PUBLIC, " ")) || /[([](private|secret|restricted)[)\]]/i.test(heading)) return "marked";
  // "Credit card: yes" says that one is accepted.
  if (values.length > 0 && values.every((value) => /^\s*(yes|no|true|false)\s*$/i.test(value))) return undefined;
  const byHeading = isPublic ? undefined : HEADINGS.find(([, pattern]) => pattern.test(name))?.[0];
  if (byHeading) return byHeading;
  if (besidePrice && COST.test(name)) return "commercial";
  if (isPublicLine(heading, values)) return undefined;
  const isNumber = (value: string): boolean => /^[+(]?(?:\d[ ()./-]{0,3}){7,15}(?:\D|$)/.test(value.trim());
  const phones = PHONE.test(name) && !/\b(date|since|count|users|subscri\w+)\b/.test(name);
  const kinds = values.flatMap((value) => kindOfValue(value.trim()) ?? (phones && isNumber(value) ? "contact" : []));
  return kinds.length >= PRIVATE_SHARE * values.length ? kinds[0] : undefined;
}

/** Why a column or a relation looks private, if it does. */
export function whyPrivate(heading: string, values: string[], besidePrice: boolean): string | undefined {
  const kind = kindOfColumn(heading, values, besidePrice);
  return kind && REASONS[kind];
}
