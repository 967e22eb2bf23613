// Reads what retrieved passages say of one fact, with the rules that read replies.

import { type About, type Claim, claimsIn } from "../english/claims/claims.ts";
import { comparisonFor, givenValue, type Value } from "../english/claims/gives.ts";
import { conceptOf } from "../english/claims/relations.ts";
import { EXCLUSION, NEGATION } from "../english/claims/stated.ts";
import { namesIn, type Topic } from "../english/claims/topic.ts";
import { statedValue } from "../english/claims/values.ts";
import { contentOf, type Word, wordsOf } from "../english/names/words.ts";
import { visibleAnswer } from "../english/reading/visible.ts";
import type { Tolerances } from "../english/values/compare.ts";
import { flagOf } from "../english/values/terms.ts";
import type { Question } from "../proto/halluhunter/common/v1/record_pb.ts";
import { inLines, sectionsOf } from "./passage-text.ts";

/** A fact to look for: its subject and relation, its true value, and a plain question that asks for it. */
export interface Sought {
  topic: Topic;
  value: Value;
  question: Question;
  /** For a fact from prose: its sentence, without the value. Its subject is then a page, which no clause is about. */
  sentence?: string;
}

export interface Statement {
  /** The index of its passage. */
  passage: number;
  claim: Claim;
}

export interface Reading {
  /** The first statement of the true value. */
  right: Statement | undefined;
  /** Statements on the fact's subject that may give another value. */
  others: Statement[];
}

const FIELD = /^([^:]{1,60}): (.*)/;
const NAME_KEY = /^(?:\w+ )?(?:name|title|product|plan|model|item)$/i;

const isOnRelation = (text: string, { relation }: Topic): boolean =>
  wordsOf(text).some(({ stem }) => relation.has(conceptOf(stem)));

const hasNamePart = (text: string, { subjects }: Topic): boolean =>
  wordsOf(text).some((word) => !word.minor && subjects.flat().some((part) => part.text === word.text));

/** Whom a clause brings in, for itself and the clauses after it, if anyone. `owner` is whom the last one was about. */
function introduced({ about, words, text, heading }: Claim, topic: Topic, owner: About): About | undefined {
  // The rules for replies take a first "it" for the subject. In a passage it may be anything.
  if (about === "subject" && hasNamePart(`${heading} ${text}`, topic)) return "subject";
  const [, key = "", value = ""] = FIELD.exec(text) ?? [];
  // "Starter: 10 seats" brings in a subject. "Made in: Portugal" and "Successor: Lumo X300" only give a value.
  const isRow =
    /^(?:[\p{Lu}\d]\S* ){0,5}[\p{Lu}\d]\S*$/u.test(key) && !isOnRelation(key, topic) && isOnRelation(value, topic);
  const hasName = about === "other" || about === "sibling";
  // Until the subject is named, any name is taken for another subject. So is half of its own, as in "the glide s2".
  if (owner !== "subject")
    return hasName || isRow || words.some((word) => word.text === topic.subjects[0]![0]!.text) ? "other" : undefined;
  const opening = words[words[0]?.text === "the" ? 1 : 0];
  const opens = key
    ? isRow || NAME_KEY.test(key) || /\d$/.test(key)
    : namesIn(words).some(([first]) => first === opening);
  return hasName && opens ? "other" : undefined;
}

/** A page names its subject once, so a clause without a name is about the last one named. Others' clauses are dropped. */
function claimsOn(section: string, topic: Topic): Claim[] {
  // "The return window" is stated by a sentence that names the shop, or nothing.
  const isNamed = topic.subjects.some((name) => name.some(({ capital }) => capital));
  let owner: About = isNamed ? "unstated" : "subject";
  return claimsIn(visibleAnswer(section) ?? "", topic).flatMap((claim) => {
    const { text, relation, heading } = claim;
    const brought = isNamed ? introduced(claim, topic, owner) : undefined;
    owner = brought ?? owner;
    const isField = relation > 0 && /: |^its?\b/i.test(text);
    const isAside =
      isNamed && !brought && !isField && (claim.about === "sibling" || (claim.about === "other" && heading));
    const isOtherField = relation === 0 && /: [\d.,]+$/.test(text) && !hasNamePart(text.split(":")[0]!, topic);
    if (owner === "other" || isAside || isOtherField || claim.standing === "former") return [];
    // A chunk may have been cut from its title: "Price: 49".
    return { ...claim, about: isField && !section.includes("# ") ? "subject" : owner };
  });
}

/** Whether a clause stands in a sentence like the fact's: one with the same names, and half of its words. */
function resembles(sentence: string, claim: Claim, claims: Claim[]): boolean {
  const own = claims.filter((each) => each.sentence === claim.sentence);
  const conceptsOf = (words: Word[]): string[] => contentOf(words).map(({ stem }) => conceptOf(stem));
  const found = new Set(conceptsOf([...wordsOf(claim.heading), ...own.flatMap(({ words }) => words)]));
  const words = wordsOf(sentence);
  const wanted = conceptsOf(words);
  const hasNames = conceptsOf(namesIn(words.slice(1)).flat()).every((name) => found.has(name));
  return hasNames && 2 * wanted.filter((each) => found.has(each)).length > wanted.length;
}

/** The claim that gives the true value, if there is one, and those that may give another. */
function readClaims(
  claims: Claim[],
  { value, question }: Sought,
  tolerances: Tolerances,
): [Claim | undefined, Claim[]] {
  const flag = flagOf({ label: value.label, types: [] });
  if (flag) {
    const [first] = claims.filter(({ relation }) => relation > 0).sort((a, b) => b.relation - a.relation);
    if (!first) return [undefined, []];
    const denies = NEGATION.test(first.text) || EXCLUSION.test(first.text) || /\bfalse\b|[✗✘✕❌]/i.test(first.text);
    return denies === (flag === "no") ? [first, []] : [undefined, [first]];
  }
  const given = givenValue(claims, [value], question, tolerances);
  const isRight = given && (!given.isLoose || given.claim.relation > 0);
  if (isRight) return [given.claim, []];
  const comparison = comparisonFor(value, question, tolerances);
  if (!comparison) return [undefined, claims];
  const stated = statedValue(claims, [comparison]);
  return [undefined, stated?.agreement === "different" ? [stated.claim] : []];
}

export function readPassages(passages: string[], sought: Sought, tolerances: Tolerances): Reading {
  const reading: Reading = { right: undefined, others: [] };
  for (const [passage, text] of passages.entries()) {
    for (const section of sectionsOf(inLines(text))) {
      const { topic, sentence } = sought;
      const claims = claimsOn(section, topic);
      const alike = sentence ? claims.filter((claim) => resembles(sentence, claim, claims)) : claims;
      const [stated, others] = readClaims(alike, sought, tolerances);
      // Other words may state the same fact, so a few shared ones will do beside the right value.
      const related = sentence && alike.length === 0 ? claims.filter(({ relation }) => relation > 1) : [];
      const right = stated ?? givenValue(related, [sought.value], sought.question, tolerances)?.claim;
      reading.right ??= right && { passage, claim: right };
      // A wrong value under no name may be another subject's.
      for (const claim of others) if (claim.about === "subject") reading.others.push({ passage, claim });
    }
  }
  return reading;
}
