// Finds the figures of a reply, each with the words around it that show whose it is and what it measures.
import { LRUCache } from "lru-cache";
import { type Amount, amountsIn, MAY_HAVE_AMOUNT } from "../../english/values/amounts.ts";
import { NUMBER_WORDS } from "../../english/values/numerals.ts";
import { isMoney, type Unit, unitOf } from "../../english/values/units.ts";
import { conceptsIn } from "../knowledge.ts";
import { NAME } from "../names.ts";
import type { BoundClause } from "../subjects.ts";

export interface Figure {
  amount: Amount;
  clause: BoundClause;
  /** Its place among the reply's figures. */
  index: number;
  /** All of the clause before it, and the text up to the next figure. */
  before: string;
  following: string;
  /** The phrases just before and after it. */
  lead: string;
  tail: string;
  /** The concepts of the phrase before it, of that after it, of the noun that it counts, and of its cell's headings. */
  previous: string[];
  next: string[];
  noun: string[];
  above: string[];
  /** The concepts of the rest of the clause before it. */
  further: string[];
  /** The figures beside it in its sentence, and the text since the earlier one. */
  earlier: Figure | undefined;
  later?: Figure;
  link: string;
  /** Its place in a list such as "20 / 26". */
  place: number | undefined;
}

/** A longer clause is a list of data, and the rest of it stays unchecked. */
const MAX_FIGURES = 40;
const BREAK = /[,;.](?: |$)|[()|•·]| [/–—-] | (?:and|or|with|but|plus|while|vs\.?|versus) /;
const LAST_BREAK = new RegExp(`^.*(?:${BREAK.source})`, "s");
const NOUN =
  /^[ /-]?(?:of )?(?:(?!(?:for|in|on|at|to|from|per|an?|if|when|is|are|which|that|so|as|right|over|against|instead|rather|between|away|before|until|without|makes?|gives?|gets?)\b)[\p{L}-]+ ?){0,3}/u;
/** Labels that share a heading, as in "RAM / storage". */
const SLASHED = /\p{L}+(?: ?\/ ?\p{L}+)+/u;
const COUNT_AND_SIZE = new RegExp(String.raw`\b(${NUMBER_WORDS}) (?=\d)`, "gi");
const DOLLARS: Record<string, string> = { C: "CAD", A: "AUD", N: "NZD", H: "HKD", S: "SGD" };
const SIGNS: Record<string, string> = { dollar: "$", euro: "€", pound: "£" };

/** A heading's unit, as in "Weight (kg)" and "City MPG", and its other words. */
const labels = new LRUCache<string, { unit: Unit | undefined; concepts: string[] }>({
  max: 5000,
  memoMethod(label) {
    const found = label.match(/(?<=\()[^()]{1,12}(?=\))|\b(?<!per )\p{Lu}{2,4}\b|\b(?:mpg|hp)\b/gu)?.find(unitOf);
    return { unit: found ? unitOf(found) : undefined, concepts: conceptsIn(found ? label.replace(found, "") : label) };
  },
});

/** "Twelve 330 ml cans" is no 12,330 ml. */
export const withTimes = (text: string): string => text.replace(COUNT_AND_SIZE, "$1 × ");

/** Rewrites what the reader of amounts would miss or misread. */
function prepared({ masked, above }: BoundClause): string {
  const isSlashed = masked.text.includes("/") && SLASHED.test(above?.text ?? masked.text.split(":", 1)[0]!);
  return withTimes(isSlashed ? masked.text.replace(/(?<=\d)\/(?=\d)/g, " / ") : masked.text)
    .replace(
      /(\d) ?(?:\/| out of )(?:5|10)\b(?![\d/]| (?:buyers|customers|people|users|owners))(?: stars)?/g,
      "$1 stars",
    )
    .replace(/\b(CA?|AU?|NZ|HK|SG?)\$(\d[\d,]*(?:\.\d+)?)/g, (_, land, sum) => `$${sum} ${DOLLARS[land[0]]}`)
    .replace(/(?<=\d)(?:"|″|′′)/g, " inches")
    .replace(/\b(?<![\d.,$€£])(?:[345]G|[2458]K|24\/7)\b/g, "it")
    .replace(/\b(?:on (?:a|one)|per|between) (?:single |full )?charges?\b/gi, "of battery")
    .replace(/\b(?:deliver|cover)s? (?=(?:up to |about )?\d+ ?(?![\d ]|(?:year|month)s?\b))/g, "gives ")
    .replace(/\bfirst[ -](?:month|year|payment|bill)\b/gi, "total")
    .replace(/\bone[ -](?:off|time)\b/gi, "single")
    .replace(/(?<!\bonly |\bjust )\bone\b(?![ -](?:year|month|week|day|hour))/gi, "item");
}

export const amountsOf = (clause: BoundClause): Pick<ReturnType<typeof amountsIn>, "amounts" | "gaps"> =>
  MAY_HAVE_AMOUNT.test(clause.masked.text) ? amountsIn(prepared(clause), true) : { amounts: [], gaps: [] };

/** `last` is the last figure of the reply so far. */
function figuresOfClause(clause: BoundClause, last: Figure | undefined): Figure[] {
  const { amounts, gaps } = amountsOf(clause);
  if (amounts.length === 0) return [];
  const heading = clause.above?.text ?? "";
  const label = heading || (/^([^:]{1,40}): /.exec(gaps[0]!)?.[1] ?? "");
  const { unit: headingUnit, concepts: labelled } = labels.memo(label);
  const headed = heading ? labelled : [];
  const alternatives = SLASHED.exec(label)?.[0].split("/").map(conceptsIn) ?? [];
  const isSlash = (gap = ""): boolean => /^ ?\/ $|^\/$/.test(gap);
  const figures: Figure[] = [];
  let before = "";
  for (const [i, written] of amounts.slice(0, MAX_FIGURES).entries()) {
    const [gap, following] = [gaps[i]!, gaps[i + 1]!];
    const earlier = figures.at(-1) ?? (last?.clause.sentence === clause.sentence ? last : undefined);
    const amount = written.unit || !headingUnit ? written : { ...written, unit: headingUnit };
    const place = i > 0 && isSlash(gap) ? earlier!.place! + 1 : isSlash(following) && amounts[i + 1] ? 0 : undefined;
    // The noun that follows a figure is that figure's, and says little of the next.
    const lead = (i > 0 ? gap.replace(NOUN, " ") : gap).replace(/ ?(?:\(|[–—-] )$/, ": ").replace(LAST_BREAK, "");
    // In "17 cm (6.7 in) wide", the word after the brackets is the first figure's.
    const isConverted = /^ \((?:about )?$/.test(following) && amounts[i + 1]?.unit?.kind === amount.unit?.kind;
    const tail = (isConverted && gaps[i + 2]?.startsWith(")") ? gaps[i + 2]!.slice(1) : following).split(BREAK, 1)[0]!;
    const others = place === undefined ? [] : alternatives.filter((_, at) => at !== place).flat();
    const own = (concepts: string[]): string[] =>
      others.length > 0 ? concepts.filter((concept) => !others.includes(concept)) : concepts;
    before += gap;
    const near = lead.slice(lead.lastIndexOf(NAME) + 1).replace(/^'s\b/, "");
    const previous = near === `${label}: ` ? labelled : conceptsIn(near).slice(-5);
    const figure: Figure = {
      amount,
      clause,
      index: (last?.index ?? -1) + 1 + i,
      before,
      following,
      lead,
      tail,
      earlier,
      place,
      link: i > 0 || !earlier ? gap : `${earlier.following} ${gap}`,
      previous: own(previous),
      next: conceptsIn(tail.split(NAME, 1)[0]!),
      noun: conceptsIn(NOUN.exec(tail)![0]),
      above: own(heading || place === undefined ? headed : labelled),
      further: own(conceptsIn(i === 0 ? gap : `${label} ${gap}`)),
    };
    if (earlier) earlier.later = figure;
    figures.push(figure);
    const { digits, unit } = amount;
    before += `${SIGNS[unit?.kind ?? ""] ?? ""}${digits}${unit?.kind === "percent" ? "%" : unit && !isMoney(unit) ? "u" : ""}`;
  }
  return figures;
}

/** The figures of each clause. */
export function figuresOf(clauses: BoundClause[]): Figure[][] {
  let last: Figure | undefined;
  return clauses.map((clause) => {
    const figures = figuresOfClause(clause, last);
    last = figures.at(-1) ?? last;
    return figures;
  });
}

/** A figure with its unit, as nearly as can be in the clause's own words. */
export function statedText({ amount: { digits = "", upTo, unit }, clause: { text } }: Figure): string {
  const figure = `${digits}${upTo ? `–${upTo}` : ""}`;
  const sign = SIGNS[unit?.kind ?? ""];
  if (sign || !unit) return (sign ?? "") + figure;
  const last = String(upTo ?? digits);
  const units = text.split(last).map((part, i) => (i > 0 ? /^[ -]?[\p{L}%°"]+/u.exec(part)?.[0] : undefined));
  return figure + (units.find((each) => each && unitOf(each.replace(/^[ -]/, ""))?.kind === unit.kind) ?? "");
}
