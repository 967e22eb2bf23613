// Binds each clause of a text to a subject and a relation, and picks the clauses that answer for a topic.
import { getOrAdd } from "../../collections.ts";
import { FRAMING, isCommonWord, isGivenName, isKnown, TITLES } from "../names/vocabulary.ts";
import { type Word, wordsOf } from "../names/words.ts";
import { anyOf } from "../reading/patterns.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { conceptOf } from "./relations.ts";
import { namesIn, type Topic } from "./topic.ts";
import { aboutOtherVariants } from "./variants.ts";

/** Whom a clause is about. A `sibling` shares part of the subject's name, as the Glide Max does with the Glide S3. */
export type About = "subject" | "unstated" | "other" | "sibling";

export interface Claim extends Clause {
  words: Word[];
  about: About;
  /** How many of the relation's concepts it and its heading have. */
  relation: number;
  /** `former` says that it no longer holds. `qualified` is in another tense than the topic, or has a condition. */
  standing: "plain" | "qualified" | "former";
  /** Whether it sums up, or ends a calculation. */
  concludes: boolean;
}

const FORMER = anyOf([
  /\b(?:used to (?:be|cost|have|come|sell|retail|weigh|offer|include|run|last|go)|previously|formerly|(?:originally|initially)(?! \w+ by)|no longer|at launch|in the past|last (?:year|month|season))\b/,
  /\b(?:down|up|reduced|dropped|lowered|raised|increased|decreased|cut|changed|grew|fell|rose|risen|went|gone|moved|switched|extended)(?: away)? (?:from|out of)\b|^(?:who|which|having) (?:replaced|succeeded|(?:took|taken) over)|^replacing|^took over from|\b(?:stepped down|retired|resigned)\b/,
  /\b(?:old|older|previous|earlier|former|original|outdated|launch|prior)(?: \w+)? (?:ceo|head|owner|capital|price|model|version|bundle|policy|rate|figure|fee|limit|listing|generation|name|answer|plan)s?\b/,
  /\b(?:I (?:said|wrote|told you|mentioned|quoted)|you (?:may|might) have (?:seen|heard|read)|predecessor|until (?:\w+ )?\d{4}|until recently)\b/,
]);
const QUOTES_USER = /\byou(?:'ve| have)? (?:mentioned|quoted|stated) (?:as|that|it)\b/;
const PAST_OR_FUTURE =
  /\b(?:was(?! (?:\w+ly )?\w+ed to\b)|were|had|launched|once|will (?:be|rise|go|increase|drop|cost|change)|next (?:year|month))\b/i;
export const PRESENT = /\b(?:now|currently|current|today|these days|nowadays)\b/i;
const CONDITION =
  /^(?:if|although|after (?:the|an?) \W\d|(?:\w+ )?ahead of|whose|since|because|unless|unlike|which includes|followed|versus|vs|compared|than|alongside|plus|add|for comparison|by comparison)\b|\b(?:extend\w*|upgrad\w+|optional\w*|add-on|refurbished|instal?lments?|payments of|for example|for instance|hypothetical\w*|let's (?:say|assume)|suppose|you (?:might|may|would) (?:expect|think|see|find)|elsewhere|(?:most|other|many) (?:brands|shops|stores|providers|companies)|(?:member|student|senior|subscriber)s? (?:pay|get)|at first glance)\b/i;
/** Opens a sentence that suggests something other than what was asked about. */
const ALTERNATIVE =
  /^(?:if you(?:'d| would|'re| are)? (?:like|prefer|rather|want|need|after|looking|on a budget)|alternatively|as an alternative|for (?:something|an?) (?:cheaper|smaller|larger|bigger))\b/i;
const CONCLUSION =
  /^(?:so|therefore|thus|hence|in (?:summary|conclusion|total|short)|round(?:ed|ing)|that (?:makes|gives|comes|means|brings|leaves)|this (?:gives|means)|which (?:makes|gives|comes)|(?:the )?(?:final )?(?:answer|result|total))\b|\b(?:(?:your|the|a) total (?:is|of|comes)|(?:that|which) (?:comes|works out|adds up) to)\b|[=≈] ?-?\W?\d[^=+×/]*$/i;

const COMPARISON = /^(?:unlike|than|alongside|compared|versus|vs)\b/i;
const PRONOUN = /^(?:it|its|this|that|these|they|their|he|she|his|her|which|who)$/;
/** Words that come before a clause's subject. */
const LINK =
  /^(?:and|but|or|so|while|whereas|though|although|however|yes|no|now|currently|today|actually|also|sure|well)$/;
const VARIANT = /^(?:pro|max|mini|plus|lite|ultra|air|xl|se|go|premium|\d+)$/;

const hasAll = (words: Word[], wanted: Word[]): boolean =>
  wanted.every(({ text }) => words.some((word) => word.text === text));

const spellsSubject = (words: Word[], { subjects }: Topic): boolean =>
  subjects.some((subject) => words.some((_, at) => subject.every(({ text }, i) => words[at + i]?.text === text)));

/** Whether a name in the text is this name of the subject, a sibling's, or unrelated. */
function compareNames(name: Word[], subject: Word[], exactElsewhere: boolean): About {
  const lacking = subject.filter((word) => !word.minor && !hasAll(name, [word]));
  const unmatched = name.filter((word) => !hasAll(subject, [word]));
  if (unmatched.length === name.length) return "other";
  // "King Gustaf V" and "B. J. Habibie" add nothing to the subject's name but a title, or initials in place of its words.
  const isInitial = (word: Word): boolean =>
    word !== name.at(-1) && word.text.length === 1 && lacking.some(({ text }) => text.startsWith(word.text));
  const extra = unmatched.filter((word) => !isInitial(word) && !(word === name[0] && TITLES.has(word.text)));
  if (lacking.length === 0)
    return extra.includes(name.at(-1)!) && VARIANT.test(name.at(-1)!.text) ? "sibling" : "subject";
  // Maud Orrin is no sibling of the Orrin Gallery.
  if (extra.length > 0)
    return isGivenName(name[0]!.text) && !isGivenName(subject[0]!.text) && extra[0] === name[0] ? "other" : "sibling";
  // Part of the name is a short form, unless it is the name of a plainer model.
  const isPlainerModel = name.length > 1 && lacking.includes(subject.at(-1)!) && !subject.some(({ minor }) => minor);
  return isPlainerModel && (exactElsewhere || VARIANT.test(subject.at(-1)!.text)) ? "sibling" : "subject";
}

/** Whom the names in some words are about, if they hold any. */
function namedIn(words: Word[], topic: Topic, exactElsewhere: boolean): About | undefined {
  const found = namesIn(words).flatMap((written): About[] => {
    const [first] = written as [Word];
    const inSubject = topic.subjects.some((subject) => hasAll(subject, [first]));
    // Any word has a capital at the start of a sentence.
    // "Starter has 3 seats" names a plan, if the question names one too.
    const isSubjectPlace =
      written.length === 1 && /^(?:has|includes|gets|gives|offers|allows|comes)$/.test(words[1]?.text ?? "");
    const isOrdinary =
      !(isSubjectPlace && topic.subjects.length > 0) &&
      first === words[0] &&
      !inSubject &&
      (written.length === 1 || isCommonWord(first.text) || isKnown(first.text));
    const name = isOrdinary && !/^\d/.test(written[1]?.text ?? "") ? written.slice(1) : written;
    if (name.length === 0 || name.every(({ stem }) => topic.relation.has(conceptOf(stem)))) return [];
    const abouts = topic.subjects.map((subject) => compareNames(name, subject, exactElsewhere));
    if (abouts.includes("subject")) return ["subject"];
    if (topic.answers.some((answer) => hasAll(answer, name) || hasAll(name, answer))) return [];
    // "the Pro plan" beside "the Team plan"
    const noun = words[words.indexOf(name.at(-1)!) + 1];
    const sameNoun =
      noun?.after === "" &&
      !(topic.answers.length > 0 && topic.relation.has(conceptOf(noun.stem))) &&
      /^(?:plan|tier|model|edition|package|version|store|branch|office)$/.test(noun.text);
    return [abouts.includes("sibling") || (sameNoun && topic.subjects.length > 0) ? "sibling" : "other"];
  });
  // A name such as "Museum of Modern Art" is found in pieces, which are not its siblings.
  const isInPieces = topic.subjects.some((subject) => subject.some(({ minor }) => minor));
  if ((isInPieces || !found.includes("sibling")) && spellsSubject(words, topic)) return "subject";
  return found.find((about) => about !== "other") ?? found[0];
}

/** Whether a clause holds now and without a condition. `above` is whether its heading speaks of the past. */
export function standingOf(
  said: string,
  topic: Pick<Topic, "relation" | "isPresent">,
  { above = false, hasUpdate = false, isAlternative = false } = {},
): Claim["standing"] {
  const dated = topic.isPresent && !PRESENT.test(said);
  const isWithdrawn = /\bI said\b|^who /.test(said) || (hasUpdate && /\bused to be\b/.test(said));
  if (((dated || isWithdrawn) && (above || FORMER.test(said))) || QUOTES_USER.test(said)) return "former";
  const condition = CONDITION.exec(said)?.[0];
  const isConditional = condition !== undefined && !topic.relation.has(conceptOf(wordsOf(condition)[0]!.stem));
  return isAlternative || isConditional || (dated && PAST_OR_FUTURE.test(said)) ? "qualified" : "plain";
}

/** Whether a clause speaks of what was last named. */
export const refersBack = (said: string, words: Word[]): boolean =>
  PRONOUN.test(words.find((word) => !LINK.test(word.text))?.text ?? "") ||
  /^(?:now|today|currently) \W?\d/i.test(said) ||
  words.some((word) => word.text === "it");

/** The clauses of a text, each with what it is about. The text must be plain, as `visibleAnswer` gives it. */
export function claimsIn(text: string, topic: Topic): Claim[] {
  const clauses = clausesOf(text).map((clause) => ({ clause, words: wordsOf(clause.text) }));
  const hasExactName = clauses.some(({ words }) => spellsSubject(words, topic));
  const otherVariants = aboutOtherVariants(
    clauses.map(({ words }) => words),
    topic.contrasts ?? [],
    topic.subjects[0],
  );
  const readHeading = (heading: string) => {
    // A heading is no sentence, so its first capital may well be a name's.
    const words = wordsOf(`of ${heading}`);
    const concepts = words.map(({ stem }) => conceptOf(stem)).filter((concept) => topic.relation.has(concept));
    return {
      concepts,
      isFormer: FORMER.test(heading),
      concludes: CONCLUSION.test(heading),
      about: namedIn(words, topic, hasExactName),
    };
  };
  const headings = new Map<string, ReturnType<typeof readHeading>>();
  const hasUpdate = !topic.asksFormer && PRESENT.test(text);
  const claims: Claim[] = [];
  // A reply's first "it" is the subject of its question.
  let lastNamed: About = "subject";
  let isAlternative = false;
  for (const [i, { clause, words }] of clauses.entries()) {
    const { text: said, heading } = clause;
    const previous = claims.at(-1);
    const continues = previous?.sentence === clause.sentence;
    const above = getOrAdd(headings, heading, () => readHeading(heading));
    const headed = above.about;
    const named = namedIn(words, topic, hasExactName);
    const opening = words.find((word) => !LINK.test(word.text));
    const isPronoun = refersBack(said, words) || (!previous && /^(?:you|we)/i.test(said) && !named);
    // "and weighs 3 kg" goes on with the same subject; "and shipping is free" has one of its own.
    const sharesSubject =
      continues &&
      !/^(?:\w+ )?(?:the |our )?[a-z]+(?: [a-z]+)? (?<!\b(?:and|but|now|also) )(?:is|are|costs?)\b/.test(said);
    const isBare =
      !previous &&
      words.length <= 4 &&
      words.some(({ number }) => number !== undefined) &&
      !/^the \w+ (?:is|costs)\b/i.test(said);
    const inherited: About | undefined = isPronoun
      ? lastNamed
      : sharesSubject
        ? COMPARISON.test(previous.text)
          ? lastNamed
          : otherVariants.has(i - 1)
            ? lastNamed
            : previous.about
        : isBare
          ? "subject"
          : undefined;

    const ownSubject =
      named === "other" && (PRONOUN.test(opening?.text ?? "") || headed === "subject") ? undefined : named;
    const byName: About = ownSubject ?? (isPronoun ? undefined : headed) ?? inherited ?? "unstated";
    const about = otherVariants.has(i) ? "sibling" : byName;
    if (byName !== "unstated" && !COMPARISON.test(said)) lastNamed = byName;
    const concepts = new Set(above.concepts);
    for (const { stem } of words) if (topic.relation.has(conceptOf(stem))) concepts.add(conceptOf(stem));
    if (!continues) isAlternative = ALTERNATIVE.test(said);
    claims.push({
      text: said,
      sentence: clause.sentence,
      heading,
      isQuestion: clause.isQuestion,
      words,
      about,
      relation: concepts.size,
      standing: standingOf(said, topic, {
        above: above.isFormer,
        hasUpdate,
        isAlternative: isAlternative && about !== "subject",
      }),
      concludes: above.concludes || CONCLUSION.test(said),
    });
  }
  return claims;
}

const CLOSENESS: Record<About, number> = { subject: 2, unstated: 1, other: 1, sibling: 0 };

/** Whether a claim can be about the topic at all. */
export const isOnTopic = ({ about, standing }: Claim): boolean => about !== "sibling" && standing !== "former";

/** Whether a claim is tied to the topic by its subject or its relation, and not only by standing in the reply. */
export const isBound = (claim: Claim): boolean =>
  isOnTopic(claim) && (claim.about === "subject" || (claim.about === "unstated" && claim.relation > 0));

/** Whether `a` is at least as close to the topic as `b` in subject and in relation, and closer in one. */
function outranks(a: Claim, b: Claim): boolean {
  const [subject, relation] = [CLOSENESS[a.about] - CLOSENESS[b.about], a.relation - b.relation];
  return subject >= 0 && relation >= 0 && subject + relation > 0;
}

/**
 * Of claims that each hold a value, those that give the text's answer for the topic, best first. Several remain when
 * nothing shows which is meant. `implied` says that the values' unit alone shows the relation, as dollars do a price.
 */
export function answering<T extends Claim>(claims: T[], implied = false): T[] {
  const prefer = (some: T[], test: (claim: T) => boolean, proof = test): T[] =>
    some.some(proof) ? some.filter(test) : some;
  let left = prefer(claims.filter(isOnTopic), ({ isQuestion }) => !isQuestion);
  const isPlain = ({ standing }: T): boolean => standing === "plain";
  left = prefer(
    left,
    isPlain,
    (claim) =>
      isPlain(claim) &&
      (isBound(claim) || (claim.about === "unstated" && left.every(({ sentence }) => sentence === claim.sentence))),
  );
  const ofSubject = ({ about, relation }: T): boolean => about === "subject" && (implied || relation > 0);
  const conclusion = left.findLast(({ concludes }) => concludes);
  const [first] = left;
  // A remark after a plain answer, such as "so with delivery it comes to 60", is no conclusion.
  const answeredFirst =
    !/\b(?:total|comes|works|adds)\b/.test(conclusion?.text ?? "") &&
    first?.sentence === 0 &&
    !first.heading &&
    ofSubject(first) &&
    !first.concludes &&
    conclusion &&
    first.relation >= conclusion.relation &&
    conclusion.about !== "subject";
  if (conclusion && !answeredFirst) {
    const restated = left.slice(left.indexOf(conclusion)).findLast((claim) => outranks(claim, conclusion));
    return [restated ?? conclusion];
  }
  left = prefer(left, ({ about }) => about !== "other", ofSubject);
  // Claims are compared through the best of each closeness, which keeps the time linear.
  const best = new Map<About, T>();
  for (const claim of left) if (claim.relation > (best.get(claim.about)?.relation ?? -1)) best.set(claim.about, claim);
  const score = ({ about, relation }: T): number => CLOSENESS[about] + relation;
  return left
    .filter((claim) => ![...best.values()].some((other) => outranks(other, claim)))
    .sort((a, b) => score(b) - score(a));
}

/** An aside that brings in a name for another purpose: "followed by Jupiter", "a contemporary of Eliot". */
const ASIDE =
  /^(?:followed|and there(?:'s| is) (?:also )?an?|with an?|with .* (?:second|behind)|(?:\w+ )?ahead of|(?:about|roughly|near|close to|not far) .*\b(?:from|of) |who \w+ (?:\w+ly )?(?:with|for|under)|an? (?:\w+ (?!.*\b(?:is|was|are|were)\b))?(?!(?:part|borough|district|suburb|region|area|province|state|county|division|subsidiary|unit|member|type|kind|form)\b)\w+ of|unlike|than|compared (?:to|with)|and later moved|(?:it's|it is) (?:often|commonly|sometimes) \w+ed)\b/i;
/** "Eliot was her pen name" and "Lyon is its home" may well give the answer. */
const STILL_ANSWERS = /\b(?:name[sd]?|(?<!well )known|called|spell\w+|too|home|its)\b/;
const PREDICATE = /^(?:is|was|are|serves?|served|leads|runs|heads|has|remains)$/;

/**
 * Whether the claim's name has a predicate of its own, as in "Mira is the CFO", or stands in an aside. Any verb counts
 * if `isAnswered`, which says that another clause has plainly given the answer.
 */
export function saysSomethingElse(claim: Claim, topic: Topic, isAnswered = false): boolean {
  if (claim.relation > 0) return false;
  if (ASIDE.test(claim.text)) return true;
  const words = claim.words.slice(claim.words.findIndex((word) => !LINK.test(word.text)));
  if (STILL_ANSWERS.test(claim.text)) return false;
  const verb = words.findIndex(
    ({ text, capital }) => PREDICATE.test(text) || (isAnswered && !capital && /\w{3}(?:ed|s)$/.test(text)),
  );
  const subject = words.slice(0, verb).filter(({ text }) => !/^(?:the|only|also|just|merely)$/.test(text));
  const isAnswer = verb > 0 && subject.length > 0 && topic.answers.some((answer) => hasAll(answer, subject));
  return (
    isAnswer && words.slice(verb + 1).some((word) => !word.minor && !LINK.test(word.text) && !FRAMING.has(word.text))
  );
}
