// The claims of a clause that are no single figure: features, values in words, other things, sizes and dates.
import { NEGATION } from "../../english/claims/stated.ts";
import { compareDates, dateOf, datesIn } from "../../english/values/dates.ts";
import type { Attribute, Finding, Knowledge, KnownValue, Thing } from "../knowledge.ts";
import { standingAt } from "../standing.ts";
import type { BoundClause } from "../subjects.ts";
import { featuresIn } from "./features.ts";
import { linksIn } from "./links.ts";
import { compare, type Reading, readingOf } from "./reading.ts";
import { isSize, sizesIn } from "./sizes.ts";
import { valuesIn } from "./values.ts";

function yearsIn(reading: Reading, attributes: Attribute[]): Finding[] {
  const { clause, concepts, label, words } = reading;
  const named = attributes.filter(
    (attribute) =>
      attribute.concepts.some(
        (concept) => concept !== "date" && (concepts.includes(concept) || label.includes(concept)),
      ) || /\bcame out\b/.test(clause.text),
  );
  const found =
    named.length === 1 ? datesIn(clause.masked.text).dates.filter(({ years }) => years && years[0] > 1000) : [];
  const at = words.findIndex(({ text }) => /^\d{4}$/.test(text));
  if (found.length !== 1 || at < 0) return [];
  const { before, subject } = reading.around(at, at + 1);
  const gives = ({ literal }: KnownValue): boolean =>
    literal?.kind === "date" && compareDates(found[0]!, dateOf(literal)) !== "different";
  const isSure =
    !NEGATION.test(before) &&
    !/\b(?:before|after|since|until|by)\b/.test(before) &&
    standingAt(clause, before) === "plain";
  return compare(reading, subject, named[0]!, words[at]!.text, gives, () => isSure);
}

type Sorted = Record<"flag" | "date" | "size" | "words", Attribute[]>;

/** The attributes of some things, by how their values are compared. */
export function attributesOf(things: Thing[]): Sorted {
  const sorted: Sorted = { flag: [], date: [], size: [], words: [] };
  for (const { facts } of things)
    for (const { attribute, value } of facts) {
      const sort = value.flag ? "flag" : value.literal?.kind === "date" ? "date" : isSize(value) ? "size" : "words";
      if (!(sort === "words" && value.amount) && !sorted[sort].includes(attribute)) sorted[sort].push(attribute);
    }
  return sorted;
}

export function wordsIn(
  clause: BoundClause,
  index: number,
  knowledge: Knowledge,
  attributes: Sorted,
  question: string,
): Finding[] {
  if (/^[$€£][\d,.]+$/.test(clause.text)) return [];
  const reading = readingOf(clause, index);
  return [
    ...featuresIn(reading, attributes.flag, question),
    ...valuesIn(reading, knowledge, attributes.words),
    ...linksIn(reading, knowledge, attributes.words),
    ...sizesIn(reading, attributes.size),
    ...yearsIn(reading, attributes.date),
  ];
}
