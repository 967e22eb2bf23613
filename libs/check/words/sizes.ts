// Values that are several numbers, such as "2560 × 1440", "30 x 20 x 5 cm" and "12 cans of 330 ml".
import { NEGATION } from "../../english/claims/stated.ts";
import { inDigits } from "../../english/values/numerals.ts";
import { leadingUnit } from "../../english/values/units.ts";
import { isSameUnit } from "../figures/agreement.ts";
import { withTimes } from "../figures/figure.ts";
import type { Attribute, Finding, KnownFact, KnownValue } from "../knowledge.ts";
import { NAME } from "../names.ts";
import { standingAt } from "../standing.ts";
import { subjectAt } from "../subjects.ts";
import { compare, type Reading } from "./reading.ts";

const NUMBER = String.raw`\d+(?:\.\d+)?`;
const JOINT = String.raw`(?: ?\p{L}{1,8}\.?)?(?: ?[x×] ?| by | of | - )`;
const SIZE = new RegExp(String.raw`(?<![\p{L}\d.,$€£])${NUMBER}(?:${JOINT}${NUMBER}){1,2}(?![\d%]|[.,]\d)`, "gu");

function sizeOf(text: string) {
  const [found] = text.matchAll(SIZE);
  if (!found) return undefined;
  const numbers = found[0].match(/\d+(?:\.\d+)?/g)!.map(Number);
  const after = text.slice(found.index + found[0].length);
  return { text: found[0], at: found.index, after, numbers, unit: leadingUnit(after)?.unit };
}

/** Whether a value is of this sort. "5 - 7 days" is a range. */
export const isSize = ({ label, amount }: KnownValue): boolean =>
  label.length > 2 &&
  (!amount || /\d - \d.* \p{L}+ \p{L}/u.test(label)) &&
  /^\d/.test(label) &&
  sizeOf(label)?.at === 0;

export function sizesIn(reading: Reading, attributes: Attribute[]): Finding[] {
  const { clause, concepts, label } = reading;
  if (attributes.length === 0 || clause.isQuestion) return [];
  const text = inDigits(withTimes(clause.masked.text));
  const said = sizeOf(text);
  if (!said) return [];
  const before = text.slice(0, said.at);
  const sorted = (numbers: number[]): string => numbers.toSorted((a, b) => a - b).join();
  const gives = (value: KnownValue): boolean => sorted(sizeOf(value.label)?.numbers ?? []) === sorted(said.numbers);
  const named = attributes.filter((each) => each.concepts.some((one) => concepts.includes(one) || label.includes(one)));
  // The same size in another unit has other numbers.
  const differs = ({ value, attribute }: KnownFact): boolean => {
    const own = sizeOf(value.label);
    if (!own || !isSize(value) || own.numbers.length !== said.numbers.length) return false;
    // The count of a pack is the same in any unit.
    if (/ - |\p{L}{3}/u.test(own.text) && own.numbers.length === 2 && !own.numbers.includes(said.numbers[0]!))
      return true;
    const isAlike = said.numbers.every((number, i) => number < 3 * own.numbers[i]! && own.numbers[i]! < 3 * number);
    const unit = own.unit ?? attribute.unit;
    return (named.includes(attribute) || isAlike) && (said.unit ? isSameUnit(said.unit, unit) : isAlike);
  };
  const lead = before.slice(before.lastIndexOf(NAME) + 1);
  const isSure =
    !NEGATION.test(lead) &&
    !/^\d+ of \d+$/.test(said.text) &&
    !/\b(?:about|around|roughly|total|up to|than|or|fits?|box|package|external)\b[^,:]*$/i.test(lead) &&
    standingAt(clause, before) === "plain";
  const subject = subjectAt(clause, before);
  const results = (named.length > 0 ? named : attributes).map((attribute) =>
    compare(reading, subject, attribute, said.text, gives, (facts) => isSure && facts.every(differs)),
  );
  const supported = results.flat().filter(({ outcome }) => outcome === "supported");
  return supported.length > 0 || results.length > 1 ? supported : results[0]!;
}
