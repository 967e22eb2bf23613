// Values in words, such as a colour, a material or "IP67".
import { COLOUR, EXCLUSION, NEGATION } from "../../english/claims/stated.ts";
import { isCommonWord, isCountry } from "../../english/names/vocabulary.ts";
import { contentOf, type Word, wordsOf } from "../../english/names/words.ts";
import {
  type Attribute,
  conceptsIn,
  FILLER,
  type Finding,
  type Knowledge,
  type KnownFact,
  type KnownValue,
} from "../knowledge.ts";
import { standingAt } from "../standing.ts";
import { compare, DENIED_AFTER, OF_OTHERS, ownWords, type Reading } from "./reading.ts";

const [COLOURS, ORIGIN, KIND] = conceptsIn("colour origin category") as [string, string, string];
const LIST_OF_VALUES =
  /\b(?:comes?|available|offered|sold|finished|made|crafted|built|get it|have it|it's|is|are) (?:\w+ )?(?:in|of|from|by) (?:an? )?(?:[\w-]+(?: [\w-]+)?(?:,|,? and|,? or) )*$/i;
const HAS =
  /(?:^|[:,(]|\b(?:has|have|with|uses|using|is|'s|and|over|via|from|by|rated|runs(?: on)?|gets?|packs|features)) ?(?:an? |its )?$/i;
/** Brings in a value that is another thing's, as in "works with USB-C". */
const WORKS_WITH =
  /\b(?:works?|pairs?|goes|compatible|connects?|adapters?|than|like|unlike|match\w*|upgrade|switch)\b/i;

const sharesWord = (a: Word[], b: Word[]): boolean =>
  contentOf(a).some(({ stem }) => b.some((word) => word.stem === stem));
const holds = (a: Word[], part: Word[]): boolean =>
  contentOf(part).every(({ stem }) => a.some((word) => word.stem === stem));

/** A code or a proper name, such as "IP67" or "OLED", is never an everyday word in another sense. */
const isDistinct = (value: Word[]): boolean =>
  value.some(
    ({ text, written }) =>
      /^\d/.test(text) || /^\p{Lu}{2}/u.test(written) || (/^\p{Lu}/u.test(written) && !isCommonWord(text)),
  );

/** Whether the words around a value show that it is the subject's, in this attribute, without naming the attribute. */
function isImplied(
  reading: Reading,
  knowledge: Knowledge,
  attribute: Attribute,
  said: Word[],
  before: string,
  after: string,
): boolean {
  const isColour = attribute.concepts.includes(COLOURS);
  const noun = nounAfter(after);
  return (
    LIST_OF_VALUES.test(before) ||
    (isColour && /\b(?:is|'s) an? [\w -]+ in $|, in $/.test(before)) ||
    /(?:^|\bit|¤) ?(?:is|'s|are) (?:an? |in )?$/i.test(before) ||
    (/\bis the $/.test(before) && /^ one\b/.test(after)) ||
    (/(?:^|[,(] ?|¤ in |¤: )$/.test(before) && /^(?:[,).]|$)/.test(after) && reading.label.length === 0) ||
    (HAS.test(before) && (isDistinct(said) || (noun !== undefined && knowledge.isTerm(noun) && /\w $/.test(before))))
  );
}

const nounAfter = (after: string): string | undefined =>
  conceptsIn(/^[ -](?!(?:and|or|with|for|in|at|only|too|as)\b)\p{Ll}+/u.exec(after)?.[0] ?? "")[0];

export function valuesIn(reading: Reading, knowledge: Knowledge, attributes: Attribute[]): Finding[] {
  const { clause, words, concepts } = reading;
  if (clause.isQuestion || attributes.length === 0) return [];
  const findings: Finding[] = [];
  const label = reading.label.filter((each) => !FILLER.has(each));
  const isLabel = (attribute: Attribute): boolean =>
    label.length > 0 && label.every((concept) => attribute.concepts.includes(concept));
  for (let at = 0; at < words.length; at++) {
    const { text, capital } = words[at]!;
    const sort = COLOUR.test(text) ? COLOURS : capital && isCountry(text) ? ORIGIN : undefined;
    const found =
      knowledge.valueAt(words, at) ??
      (sort && { to: at + 1, attributes: attributes.filter((each) => each.concepts.includes(sort)) });
    const possible = found ? attributes.filter((attribute) => found.attributes.includes(attribute)) : [];
    if (!found || possible.length === 0) continue;
    const said = words.slice(at, found.to);
    const { before, after, subject } = reading.around(at, found.to);
    const [near, following] = [
      concepts.slice(Math.max(at - 6, 0), found.to + 2),
      concepts.slice(found.to, found.to + 2),
    ];
    at = found.to - 1;
    const own = ownWords(before, after);
    if (NEGATION.test(own) || EXCLUSION.test(own) || DENIED_AFTER.test(after)) continue;
    const stated = clause.masked.text.slice(before.length, clause.masked.text.length - after.length);
    const gives = (value: KnownValue): boolean => holds(value.words, said);
    const results = possible.map((attribute) => {
      const isKind = attribute.concepts.includes(KIND);
      // "Rear-wheel drive" has a word of "drive train".
      const isHeaded = following.includes(attribute.concepts[0]!) && !/^[,.;)]/.test(after);
      const isNamed = isLabel(attribute) || isHeaded || attribute.concepts.every((concept) => near.includes(concept));
      // "It is black" and "with a steel frame" give the value. "It has a steel handle" is about a part.
      const noun = nounAfter(after);
      const isOfPart =
        noun !== undefined && !isHeaded && !FILLER.has(noun) && !knowledge.isTerm(noun) && !/\d/.test(stated);
      const isSure =
        attribute.complete &&
        (isLabel(attribute) ||
          (!isKind &&
            !isOfPart &&
            !WORKS_WITH.test(own.slice(-30)) &&
            (isNamed || (possible.length === 1 && isImplied(reading, knowledge, attribute, said, before, after))))) &&
        !OF_OTHERS.test(own) &&
        standingAt(clause, before, after.split(/[,;]/)[0]) === "plain";
      // A value that shares a word with the true one, or stands beside the only true one, may only describe it.
      const differs = (facts: KnownFact[]): boolean =>
        facts.every(
          ({ value }) => !holds(said, value.words) && (isNamed || isDistinct(said) || !sharesWord(value.words, said)),
        ) &&
        (facts.length > 1 || LIST_OF_VALUES.test(before) || !holds(wordsOf(clause.whole), facts[0]!.value.words));
      return compare(reading, subject, attribute, stated, gives, (facts) => isSure && differs(facts)).filter(
        ({ outcome }) => outcome !== "unchecked" || isNamed,
      );
    });
    findings.push(...(results.find((each) => each.some(({ outcome }) => outcome === "supported")) ?? results.flat()));
  }
  return findings;
}
