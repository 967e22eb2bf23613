// Values that are things with facts of their own, such as a product's maker or a person's town.
import { NEGATION } from "../../english/claims/stated.ts";
import { textOf } from "../../english/names/words.ts";
import {
  type Attribute,
  conceptsIn,
  FILLER,
  type Finding,
  type Knowledge,
  type KnownValue,
  type Thing,
} from "../knowledge.ts";
import { NAME } from "../names.ts";
import { standingAt } from "../standing.ts";
import { subjectAt } from "../subjects.ts";
import { compare, DENIED_AFTER, type Reading } from "./reading.ts";

/** A reply leaves these words of a label out, as in "born in" for "place of birth". */
const UNSPOKEN = new Set(conceptsIn("place name"));
const LEADS_TO_VALUE = /(?:^|: |\b(?:is|are|was|by|in|from|(of|to)) )(?:the )?$/;
const ENDS_AFTER_VALUE = /^(?:[.,!;)]|$| (?:and|in) )/;

const isThing = ({ words }: KnownValue, { name }: Thing): boolean => textOf(words) === textOf(name);

/** Whether the words before a value name an attribute and nothing else, as "its maker is a rival of" does not. */
function leadsTo({ label, concepts }: Attribute, before: string, heading: string[]): boolean {
  const lead = LEADS_TO_VALUE.exec(before);
  // "A is the successor of B" gives B's successor.
  if (!lead || (lead[1] && !label.endsWith(` ${lead[1]}`))) return false;
  const said = [...conceptsIn(before.replace(/\bmade by\b/, "maker")), ...heading];
  const spoken = concepts.filter((concept) => !UNSPOKEN.has(concept));
  return (
    spoken.length > 0 &&
    spoken.every((concept) => said.includes(concept)) &&
    said.every((concept) => concepts.includes(concept) || FILLER.has(concept))
  );
}

export function linksIn(reading: Reading, knowledge: Knowledge, attributes: Attribute[]): Finding[] {
  const { clause, label } = reading;
  const { text, things } = clause.masked;
  if (clause.isQuestion) return [];
  return things.flatMap((thing, i) => {
    const found = thing && knowledge.valueAt(thing.name, 0);
    if (!found || found.to < thing.name.length) return [];
    const gaps = text.split(NAME);
    const [before, after] = [gaps.slice(0, i + 1).join(NAME), gaps.slice(i + 1).join(NAME)];
    const attribute = found.attributes.find((each) => attributes.includes(each) && leadsTo(each, before, label));
    const subject = subjectAt(clause, before);
    if (!attribute || subject.things.includes(thing) || NEGATION.test(before) || DENIED_AFTER.test(after)) return [];
    // "Follows" and "is followed by" have the same words.
    const holdsInReverse = thing.facts.some(
      (fact) => fact.attribute === attribute && subject.things.some((each) => isThing(fact.value, each)),
    );
    const isSure =
      attribute.complete &&
      !holdsInReverse &&
      ENDS_AFTER_VALUE.test(after) &&
      standingAt(clause, before, after.split(/[,;]/)[0]) === "plain";
    const stated = thing.name.map(({ written }) => written).join(" ");
    return compare(
      reading,
      subject,
      attribute,
      stated,
      (value) => isThing(value, thing),
      () => isSure,
    );
  });
}
