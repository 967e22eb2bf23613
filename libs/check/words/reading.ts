// A clause as words, and how what it says in words is compared with the facts.
import { type Word, wordsOf } from "../../english/names/words.ts";
import {
  type Attribute,
  conceptFor,
  conceptsIn,
  type Finding,
  type KnownFact,
  type KnownValue,
  type Thing,
} from "../knowledge.ts";
import { countOf, NAME, offsetsOf } from "../names.ts";
import { ofVariant, variantsAround } from "../standing.ts";
import { type BoundClause, type Subject, subjectAt } from "../subjects.ts";

/** A clause with its words, and what stands on each side of a run of them. */
export interface Reading {
  clause: BoundClause;
  index: number;
  words: Word[];
  concepts: string[];
  /** The concepts of its headings, or of the label before its colon. */
  label: string[];
  around(from: number, to: number): { before: string; after: string; subject: Subject };
}

/** A denial reaches as far as the next verb or contrast. */
const NEW_PREDICATE =
  /^.*(?:\b(?:but|though|however|while)\b|(?:\band|,) (?=(?:it|is|has|comes|includes|supports|offers|does|features|with|an?|the)\b)|^No[,.!:]|[;(]| [–—-] )/is;
export const DENIED_AFTER =
  /^(?: \w+){0,2}?(?: (?:is|are|was)(?:n't| not)\b| (?:is|are) (?:missing|absent|unavailable)|:? ?\(?(?:no|none|false)\b(?! \w)|: not\b| not (?:included|supported|available))|^-free\b|^less\b/i;
export const OF_OTHERS =
  /\b(?:for|about|regarding|on|only|other|which|any|some|no other|none of|options?|models?|ones?|alternatives?)\s(?:an? |the |\w+ )?$/i;
const BEFORE_NAME = new RegExp(`^,? (?:\\w+ )?${NAME}`);

/** The words since the last name or predicate, which show whether what follows is affirmed or denied. */
export const ownWords = (before: string, after: string): string =>
  /(?:,|\band) $/.test(before) && /^ (?:is|are)/.test(after)
    ? ""
    : before.slice(before.lastIndexOf(NAME) + 1).replace(NEW_PREDICATE, "");

export function readingOf(clause: BoundClause, index: number): Reading {
  const { text } = clause.masked;
  const words = clause.masked.words ?? wordsOf(text);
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
      const isBefore = BEFORE_NAME.test(after) && /\b(?:the|our|an?) (?:[\w-]+,? )?$/i.test(before);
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
export function compare(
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
