// Claims that are no figures: features that a thing has or lacks, values in words such as colours, and dates.
import { groupBy } from "../collections.ts";
import { COLOUR, EXCLUSION, NEGATION } from "../english/claims/stated.ts";
import { isCountry } from "../english/names/vocabulary.ts";
import { contentOf, type Word, wordsOf } from "../english/names/words.ts";
import { compareDates, dateOf, datesIn } from "../english/values/dates.ts";
import { flagOf } from "../english/values/terms.ts";
import { FILLER } from "./figures.ts";
import {
  type Attribute,
  conceptFor,
  conceptsIn,
  type Finding,
  type Knowledge,
  type KnownFact,
  type KnownValue,
  type Thing,
} from "./knowledge.ts";
import { ofVariant, standingAt, variantsAround } from "./standing.ts";
import { type BoundClause, countOf, NAME, offsetsOf, type Subject, subjectAt } from "./subjects.ts";

/** A clause with its words, and what stands on each side of a run of them. */
interface Reading {
  clause: BoundClause;
  index: number;
  words: Word[];
  concepts: string[];
  /** The concepts of its headings, or of the label before its colon. */
  label: string[];
  around(from: number, to: number): { before: string; after: string; subject: Subject };
}

const [COLOURS, ORIGIN, STOCK, KIND] = conceptsIn("colour origin stock category") as [string, string, string, string];
/** A denial reaches as far as the next verb or contrast. */
const NEW_PREDICATE =
  /^.*(?:\b(?:but|though|however|while)\b|(?:\band|,) (?=(?:it|is|has|comes|includes|supports|offers|does|features|with|an?|the)\b)|^No[,.!:]|[;(]| [–—-] )/is;
const DENIED_AFTER =
  /^(?: \w+){0,2}?(?: (?:is|are|was)(?:n't| not)\b| (?:is|are) (?:missing|absent|unavailable)|:? ?\(?(?:no|none|false)\b(?! \w)|: not\b| not (?:included|supported|available))|^-free\b|^less\b/i;
const DROPS = /\b(?:skips?|drops?|los(?:e|es|ing)|miss(?:es|ing)?|omits?|giv(?:e|ing) up|forgo\w*|minus)\b|\bnon-$/i;
const AFFIRMS =
  /(?:\b(?:is|are|has|have|having|with|includes?|including|supports?|offers?|features?|gets?|adds?|comes?|does|gives?|brings?|packs?|plus)\b|'s|'re)[^:]*$|^\W*(?:\w+[ ,]+){0,8}$|: (?:[\w -]+, )*$/i;
const OF_OTHERS =
  /\b(?:for|about|regarding|on|only|other|which|any|some|no other|none of|options?|models?|ones?|alternatives?)\s(?:an? |the |\w+ )?$/i;
const SOLD_OUT = /\b(?:out of stock|sold out|(?:not|n't) (?:\w+ )?in stock)\b/i;
const RESTOCK = /\b(?:back|when|once|until|soon|notify)\b/i;
const LIST_OF_VALUES =
  /\b(?:comes?|available|offered|sold|finished|made|crafted|built|get it|have it|it's|is|are) (?:\w+ )?(?:in|of|from|by) (?:an? )?(?:[\w-]+(?: [\w-]+)?(?:,|,? and|,? or) )*$/i;

function readingOf(clause: BoundClause, index: number): Reading {
  const { text } = clause.masked;
  const words = wordsOf(text);
  let starts: number[] | undefined;
  return {
    clause,
    index,
    words,
    concepts: words.map(conceptFor),
    label: conceptsIn(clause.above?.text ?? /^([^:]{1,40}): /.exec(text)?.[1] ?? ""),
    around(from, to) {
      starts ??= offsetsOf(text, words);
      const [before, after] = [
        text.slice(0, starts[from]),
        text.slice(starts[to - 1]! + words[to - 1]!.written.length),
      ];
      // "the waterproof A", "GPS is on the A"
      const isBefore =
        new RegExp(`^,? (?:\\w+ )?${NAME}`).test(after) && /\b(?:the|our|an?) (?:[\w-]+,? )?$/i.test(before);
      const isAfter =
        isBefore || (!before.includes(NAME) && after.includes(NAME) && !/\b(?:it|its|this|both)\b/i.test(before));
      const named = clause.masked.things[countOf(before, NAME)];
      const subject: Subject = isAfter
        ? { things: named ? [named] : [], of: isBefore ? "all" : "one", isNamed: true }
        : subjectAt(clause, before);
      return { before, after, subject };
    },
  };
}

const factsOf = (thing: Thing, attribute: Attribute, clause: BoundClause): KnownFact[] =>
  ofVariant(
    thing.facts.filter((fact) => fact.attribute === attribute),
    variantsAround(clause),
  );

/** Compares a statement with the facts of each of its subjects. */
function compare(
  { clause, index }: Reading,
  subject: Subject,
  attribute: Attribute,
  stated: string,
  gives: (value: KnownValue) => boolean,
  mayContradict: (facts: KnownFact[]) => boolean,
): Finding[] {
  const findings = subject.things.flatMap((thing): Finding[] => {
    const facts = factsOf(thing, attribute, clause);
    const same = facts.find(({ value }) => gives(value));
    if (facts.length === 0) return [];
    if (same) return [{ outcome: "supported", clause: index, stated, fact: same }];
    const isWrong = subject.of === "all" && facts.every(({ decides }) => decides) && mayContradict(facts);
    const mistakenFor = thing.facts.find((fact) => fact.attribute === attribute && gives(fact.value));
    return [
      {
        outcome: isWrong ? "contradicted" : "unchecked",
        clause: index,
        stated,
        fact: facts[0],
        isDirect: subject.isNamed && clause.isCell === true,
        gives,
        mistakenFor,
      },
    ];
  });
  return subject.of === "all" ? findings : findings.filter(({ outcome }) => outcome === "supported").slice(0, 1);
}

/** Where the words of a label stand together, in any order. */
function placeOf(concepts: string[], wanted: string[]): [number, number] | undefined {
  for (let from = 0; from < concepts.length; from++) {
    if (!wanted.includes(concepts[from]!)) continue;
    const near = concepts.slice(from, from + wanted.length + 2);
    const places = wanted.map((concept) => near.indexOf(concept));
    if (!places.includes(-1)) return [from, from + Math.max(...places) + 1];
  }
  return undefined;
}

/** The place of a feature's name in a clause, however it is spaced: "WiFi" and "Wi-Fi", "noise cancelling". */
function featureIn(
  { words, concepts }: Pick<Reading, "words" | "concepts">,
  { concepts: wanted, label }: Attribute,
): [number, number] | undefined {
  const compact = label.toLowerCase().replace(/\W/g, "");
  const joined = words.findIndex(({ text }, i) => text === compact || text + (words[i + 1]?.text ?? "?") === compact);
  return (
    placeOf(concepts, wanted) ?? (joined < 0 ? undefined : [joined, joined + (words[joined]!.text === compact ? 1 : 2)])
  );
}

function features(reading: Reading, attributes: Attribute[]): Finding[] {
  const { clause, label, words } = reading;
  const { text } = clause.masked;
  return attributes.flatMap((attribute) => {
    const state = (subject: Subject, has: boolean, isSure: boolean): Finding[] =>
      compare(
        reading,
        subject,
        attribute,
        has ? "yes" : "no",
        ({ flag }) => flag === (has ? "yes" : "no"),
        (facts) => isSure && facts.every(({ value }) => value.flag),
      );
    const isStock = attribute.concepts.join() === STOCK;
    const cell = clause.isCell && flagOf({ label: /^(?:yes|no)\b(?= ?[(,]|$)/i.exec(text)?.[0] ?? "", types: [] });
    if (cell) {
      const heading = wordsOf(clause.above!.text);
      const isOwn =
        featureIn({ words: heading, concepts: heading.map(conceptFor) }, attribute) &&
        label.length <= attribute.concepts.length + 1;
      return isOwn ? state(clause.inherited, cell === "yes", true) : [];
    }
    const soldOut = isStock && SOLD_OUT.test(text) ? words.findIndex((word) => /^(?:stock|sold)$/.test(word.text)) : -1;
    const place =
      soldOut >= 0
        ? [soldOut, soldOut + 1]
        : isStock && !/\bin stock\b/i.test(text)
          ? undefined
          : featureIn(reading, attribute);
    if (!place || clause.isQuestion) return [];
    const { before, after, subject } = reading.around(place[0]!, place[1]!);
    const own = before.split(NAME).at(-1)!.replace(NEW_PREDICATE, "");
    // In "gluten-free" and "no contract" the denial is the feature's own name.
    const isNeither = /\b(?:neither|none of)\b/i.test(before);
    const denies = soldOut >= 0 || isNeither || NEGATION.test(own) || DROPS.test(own) || DENIED_AFTER.test(after);
    const isSure =
      standingAt(clause, before, after.split(/[,;]/)[0]) === "plain" &&
      !(isStock && RESTOCK.test(text)) &&
      !NEGATION.test(attribute.label) &&
      !OF_OTHERS.test(own.replace(/\b(?:suitable|fine|safe|good) for |\bonly (?=one)/i, "")) &&
      !/^ (?:\w+ )?(?:options?|models?|ones?|versions?|alternatives?|matters?|is (?:important|a must|essential))\b|^ (?:case|cover|pouch|adapter|accessory|milk)/.test(
        after,
      ) &&
      !(EXCLUSION.test(own) && !isStock) &&
      !/^(?:\w+ )?\w+ (?:is|are|has|have) /.test(
        own
          .replace(
            /\b(?:it|this|that|they|both|neither|which|also|and|but|yes|no|one|still|each|there|we|so|\w+ly)\b,? ?/gi,
            "",
          )
          .trim() && !before.includes(NAME)
          ? own.replace(
              /\b(?:it|this|that|they|both|neither|which|also|and|but|yes|no|one|still|each|there|we|you|so|\w+ly)\b,? ?/gi,
              "",
            )
          : "",
      ) &&
      (denies || AFFIRMS.test(own) || subject.isNamed) &&
      (denies || !NEGATION.test(after.split(/[,;(]| (?:and|but|with) /)[0]!));
    return isSure || !denies
      ? state(subject, !denies, isSure).filter(({ outcome }) => isSure || outcome === "supported")
      : [];
  });
}

const sharesWord = (a: Word[], b: Word[]): boolean =>
  contentOf(a).some(({ stem }) => b.some((word) => word.stem === stem));
const holds = (a: Word[], part: Word[]): boolean =>
  contentOf(part).every(({ stem }) => a.some((word) => word.stem === stem));

function values(reading: Reading, knowledge: Knowledge, attributes: Attribute[]): Finding[] {
  const { clause, words, concepts, label } = reading;
  const findings: Finding[] = [];
  const isLabel = (attribute: Attribute): boolean =>
    attribute.concepts.every((concept) => label.includes(concept)) &&
    label.filter((each) => !FILLER.has(each)).length <= attribute.concepts.length;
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
    const near = concepts.slice(Math.max(at - 6, 0), found.to + 2);
    at = found.to - 1;
    const own = before.split(NAME).at(-1)!.replace(NEW_PREDICATE, "");
    if (clause.isQuestion || NEGATION.test(own) || EXCLUSION.test(own) || DENIED_AFTER.test(after)) continue;
    const stated = said.map(({ written }) => written).join(" ");
    const gives = (value: KnownValue): boolean => holds(value.words, said);
    const results = possible.map((attribute) => {
      const isNamed = isLabel(attribute) || attribute.concepts.every((concept) => near.includes(concept));
      const isListed =
        possible.length === 1 &&
        (LIST_OF_VALUES.test(before) ||
          (attribute.concepts.includes(COLOURS) && /\b(?:is|'s) an? [\w -]+ in $/.test(before)));
      // "It is black" and "with a steel frame" give the value. "It has a steel handle" is about a part.
      const noun = conceptsIn(/^[ -](?!(?:and|or|with|for|in|at|only|too|as)\b)\p{Ll}+/u.exec(after)?.[0] ?? "")[0];
      const isOfPart =
        noun !== undefined && !attribute.concepts.includes(noun) && !FILLER.has(noun) && !knowledge.isTerm(noun);
      const isCopula =
        possible.length === 1 &&
        /(?:^|\bit|\ue000) ?(?:is|'s|are) (?:an? |in )?$/i.test(before) &&
        !attribute.concepts.includes(KIND);
      const isBare =
        possible.length === 1 &&
        !attribute.concepts.includes(KIND) &&
        ((/(?:^|[,(] ?|\ue000 in )$/.test(before) && /^(?:[,).]|$)/.test(after) && label.length === 0) ||
          (noun !== undefined &&
            knowledge.isTerm(noun) &&
            /\b(?:has|have|with|uses|is|'s|and) (?:an? )?$/.test(before)));
      const isSure =
        attribute.complete &&
        (isNamed || isListed || isCopula || isBare) &&
        (!isOfPart || isLabel(attribute)) &&
        !(attribute.concepts.includes(KIND) && !isLabel(attribute)) &&
        !OF_OTHERS.test(own) &&
        standingAt(clause, before, after.split(/[,;]/)[0]) === "plain";
      const rest = wordsOf(clause.whole);
      // A value that shares a word with the true one, or stands beside the only true one, may only describe it.
      const differs = (facts: KnownFact[]): boolean =>
        facts.every(({ value }) => !holds(said, value.words) && (isNamed || !sharesWord(value.words, said))) &&
        (facts.length > 1 || isListed || !holds(rest, facts[0]!.value.words));
      return compare(reading, subject, attribute, stated, gives, (facts) => isSure && differs(facts)).filter(
        ({ outcome }) => outcome !== "unchecked" || isNamed,
      );
    });
    findings.push(...(results.find((each) => each.some(({ outcome }) => outcome === "supported")) ?? results.flat()));
  }
  return findings;
}

function dates(reading: Reading, attributes: Attribute[]): Finding[] {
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

/** The attributes of some things, by how their values are compared. */
export function attributesOf(things: Thing[]): Record<"flag" | "date" | "words", Attribute[]> {
  const sortOf = ({ value }: KnownFact): string =>
    value.flag ? "flag" : value.literal?.kind === "date" ? "date" : value.amount ? "amount" : "words";
  const sorted = groupBy(
    things.flatMap(({ facts }) => facts),
    sortOf,
  );
  const of = (sort: string): Attribute[] => [...new Set(sorted.get(sort)?.map(({ attribute }) => attribute))];
  return { flag: of("flag"), date: of("date"), words: of("words") };
}

export function wordsIn(
  clause: BoundClause,
  index: number,
  knowledge: Knowledge,
  attributes: ReturnType<typeof attributesOf>,
): Finding[] {
  const reading = readingOf(clause, index);
  return [
    ...features(reading, attributes.flag),
    ...values(reading, knowledge, attributes.words),
    ...dates(reading, attributes.date),
  ];
}
