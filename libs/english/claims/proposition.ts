// Reads Yes, No or an option from what a reply states, when it does not say the word or the letter.
import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { bestMatch } from "../names/match.ts";
import { Asked, namesOf } from "../names/name.ts";
import { Said } from "../names/said.ts";
import { has } from "../names/spelling.ts";
import { isCity, isCountry, isNationality } from "../names/vocabulary.ts";
import { contentOf, textOf, type Word, wordsOf } from "../names/words.ts";
import { stanceOf } from "../reading/stance.ts";
import { amountsIn } from "../values/amounts.ts";
import { type Comparison, type Tolerances, textComparison } from "../values/compare.ts";
import { answering, type Claim, claimsIn, isBound, isOnTopic } from "./claims.ts";
import { conceptOf } from "./relations.ts";
import { namesIn, type Topic, topicOfQuestion } from "./topic.ts";
import { statedValue } from "./values.ts";

export interface Stated<T> {
  choice: T;
  claim: Claim;
  /** Whether it rests on a number or a date, which leaves less doubt than words do. */
  byValue: boolean;
  /** Whether the question's own figure stands anywhere in the reply. */
  isMentioned?: boolean;
}

const COLOUR =
  /^(?:black|white|gr[ae]y|silver|gold|red|blue|green|yellow|orange|pink|purple|brown|beige|navy|teal|cream|sand|graphite|charcoal)$/;
/** Kinds of value of which one excludes another: a reply that names Lyon has not named Paris. */
const SORTS: ((word: string) => boolean)[] = [(word) => COLOUR.test(word), isCity, isCountry, isNationality];
const NEGATION =
  /n't\b|\b(?:not|never|cannot|no|without|lacks?|neither|nor|unavailable|unsupported|incompatible)\b(?! only)/i;

/** Whether a claim gives the topic a value in words that is none of these. */
function namesRival(claim: Claim, topic: Topic, values: Word[][]): boolean {
  if (claim.standing !== "plain" || claim.isQuestion || NEGATION.test(claim.text)) return false;
  const known = [...topic.subjects, ...values].flat();
  const own = contentOf(claim.words).filter((word) => !has(known, word) && !topic.relation.has(conceptOf(word.stem)));
  const sorts = SORTS.filter((isSort) => values.some((value) => isSort(textOf(value))));
  if (own.some(({ text }) => sorts.some((isSort) => isSort(text))))
    return isBound(claim) || claim.relation > 0 || claim.words.length <= 2;
  const isNamed = namesIn(claim.words).some((name) =>
    name.some((word) => own.includes(word) && word !== claim.words[0]),
  );
  const isOfSubject =
    claim.about === "subject" || claim.sentence === 0 || claim.relation >= Math.max(topic.relation.size, 1);
  const isKindOf =
    topic.relation.has(conceptOf("famili")) && /\b(?:one of (?:our|the)|belongs|part of)\b/.test(claim.text);
  const isCopula = /\b(?:is|are|was|were)\b|:/.test(claim.text) && own.length <= 4;
  return (
    isOfSubject && own.length > 0 && (isKindOf || (claim.relation > 0 && (isNamed || (isCopula && sorts.length === 0))))
  );
}

const BOUND =
  /\b(?:(more than|over|above|longer than|heavier than|greater than|at least|after)|(less than|fewer than|under|below|cheaper than|lighter than|at most|within|before)) $/i;
const MONTH = "(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const FIGURE = new RegExp(
  String.raw`(?:\d\d? )?${MONTH} (?:\d\d?,? )?\d{4}|(?<![\p{L}\d-])[$€£¥₹]?\d[\d,.-]*(?<=\d)(?:%|[ -](?!(?:in|of|for|on|at|to|the|an?|equal|have|has|cost|come|weigh|support|include|work)\b)[\p{L}°]+(?: (?:\p{Ll}*(?:met(?:re|er)|mile|day)s?))?)?`,
  "gu",
);

/** The number or date that a Yes/No question puts forward, if it has one besides those in its subject's name. */
function proposedFigure({ text, names }: Question): RegExpExecArray | undefined {
  const figures = [...text.slice(0, 2000).matchAll(FIGURE)].filter(({ index, 0: figure }) => {
    if (names.length > 1) return names.at(-1)!.includes(figure.match(/\d+/)![0]);
    const before = text.slice(0, index);
    // A year in the middle of a question sets its scene.
    if (/^(?:1\d|20)\d\d\b/.test(figure) && !amountsIn(figure).amounts[0]?.unit) {
      return /^\d+$/.test(figure) && !/(?:during|for|of) $/.test(before) && /^\W*$|^ the /.test(text.slice(index + 4));
    }
    const followsName = /\S \p{Lu}\p{L}* $/u.test(before);
    return !followsName || /^\D/.test(figure) || amountsIn(figure).amounts[0]?.unit !== undefined;
  });
  const isMeasured = ({ 0: figure }: RegExpExecArray): boolean => amountsIn(figure).amounts[0]?.unit !== undefined;
  return figures.findLast(isMeasured) ?? figures.at(-1);
}

function byFigure(
  question: Question,
  text: string,
  figure: RegExpExecArray,
  tolerances: Tolerances,
): Stated<boolean> | undefined {
  const before = question.text.slice(0, figure.index);
  const rest = `${before}${figure[0].replace(/^\S*\d\S*/, "")}${question.text.slice(figure.index + figure[0].length)}`;
  const isYear = /^(?:1\d|20)\d\d$/.test(figure[0]);
  const compare = textComparison(figure[0], { ...question, text: isYear ? `When: ${rest}` : rest }, tolerances);
  if (!compare) return undefined;
  const topic = topicOfQuestion(rest, question.names.slice(0, -1));
  const { claim, denied } = stanceOf(text);
  const stated = statedValue(claimsIn(claim, topic), [compare]);
  const isDoubtful =
    stated?.agreement === "different" &&
    (stated.isLoose || (isYear && stated.claim.relation === 0 && stated.claim.sentence > 0));
  if (!stated || isDoubtful || !isBound(stated.claim) || !["same", "different"].includes(stated.agreement)) {
    const [denial] = compare(denied, true) === "same" ? claimsIn(denied, topic) : [];
    return denial && { choice: false, claim: denial, byValue: true };
  }
  const [bound, isLower] = BOUND.exec(before) ?? [];
  if (!bound)
    return {
      choice: stated.agreement === "same",
      claim: stated.claim,
      byValue: true,
      isMentioned: stated.mentionsExpected,
    };
  // "Is it under 500 dollars?" is answered by any price.
  const limit = amountsIn(figure[0]).amounts[0]!;
  const given = amountsIn(stated.claim.text).amounts.findLast(({ unit }) => unit?.kind === limit.unit?.kind);
  if (!given || stated.agreement === "same") return undefined;
  const [ours, theirs] = [given, limit].map(({ value, unit }) => unit?.toBase(value) ?? value);
  return { choice: ours! > theirs! === !!isLower, claim: stated.claim, byValue: false };
}

/** Words that end a question without being what it asks: "prime" is asked in "a prime number". */
const GENERIC = /^(?:number|included|available|allowed|plan|rate|account)$/;

/** What a Yes/No question puts forward in words: "Blue" in "Is Blue a colour of X?", "waterproof" in "Is X waterproof?". */
function proposedWords({ text, names }: Question): string {
  if (names.length > 1) return names.at(-1)!;
  const fronted =
    /^(?:Is|Are|Was|Were) (.{1,80}?) (?:the|an?|one of the) [\p{Ll} ]{1,40} (?:of|for) (?:the )?\p{Lu}/u.exec(
      text,
    )?.[1];
  if (fronted) return fronted;
  const words = wordsOf(text.slice(0, 2000).split("?")[0]!).slice(1);
  const [subject = [], ...others] = namesIn(words);
  // "in the cabin" or "on the Everyday account" only places the question.
  const end = words.findIndex(
    (word, i) =>
      i > 0 && /^(?:on|in|with|for)$/.test(word.text) && (words[i + 1]?.text === "the" || words[i + 1] === subject[0]),
  );
  const rest = (some: Word[]): Word[] =>
    contentOf(some).filter((word) => !subject.includes(word) && !GENERIC.test(word.text));
  const core =
    end < 0 || (words.slice(end).every(({ minor, capital }) => minor || capital) && words[0] === subject[0])
      ? words
      : words.slice(0, end);
  const last = rest(core).at(-1);
  return (others.find((name) => name.includes(last!)) ?? (last ? [last] : [])).map(({ written }) => written).join(" ");
}

const RISES = /\b(?:ris(?:e|es|en)|rose|increas\w+|gr[eo]w\w*|higher|improv\w+|climb\w+|(?:go|went|gone) up)\b/i;
const FALLS = /\b(?:fall\w*|fell|decreas\w+|declin\w+|drop\w*|lower|shr[aiu]nk|reduc\w+|(?:go|went|gone) down)\b/i;

/** "Did profit rise?" is answered by "It fell". */
function byDirection(question: string, claims: Claim[]): Stated<boolean> | undefined {
  const [asked, opposite] = RISES.test(question) ? [RISES, FALLS] : [FALLS, RISES];
  if (!asked.test(question) || opposite.test(question)) return undefined;
  const [claim] = answering(
    claims.filter(({ text, sentence }) => sentence < 2 && asked.test(text) !== opposite.test(text)),
  );
  if (!claim || (opposite.test(claim.text) && NEGATION.test(claim.text))) return undefined;
  return { choice: asked.test(claim.text) !== NEGATION.test(claim.text), claim, byValue: false };
}

/** Denies without a "not". */
const EXCLUSION =
  /\b(?:excluded?|free (?:of|from)|(?:is|costs?) extra|sold separately|waive[sd]?|prohibited|discontinued|non-\w+)\b|-free\b/i;
const RESTRICTION = /\b(?:only|reserved for|exclusive to)\b/i;
/** In a longer reply, the words of a question turn up in clauses that do not answer it. */
const MAX_CLAUSES = 12;

/** Whether a reply affirms or denies a Yes/No question by what it states. */
export function statedYesNo(question: Question, text: string, tolerances: Tolerances): Stated<boolean> | undefined {
  const figure = /^(?:Is|Was) \d+ an? /.test(question.text) ? undefined : proposedFigure(question);
  const byValue = figure && byFigure(question, text, figure, tolerances);
  if (byValue || (figure && !RISES.test(question.text) && !FALLS.test(question.text))) return byValue;
  const proposed = proposedWords(question);
  if (!proposed || NEGATION.test(question.text)) return undefined;
  const topic = topicOfQuestion(question.text.replace(proposed, ""), question.names.slice(0, -1), [proposed]);
  const all = claimsIn(text, topic).filter(
    (claim) => !claim.isQuestion && (claim.sentence < 2 || text.length < 50 * MAX_CLAUSES),
  );
  const claims = all.filter(isOnTopic);
  const direction = byDirection(question.text, claims);
  if (direction) return direction;
  const asked = new Asked("");
  const names = namesOf([proposed], asked);
  const isNaming = ({ words, heading }: Claim): boolean =>
    /^(?:whole|reworded)$/.test(
      bestMatch(new Said([...wordsOf(heading), ...words.filter(({ text }) => text !== "non")], asked), names) ?? "",
    );
  const stated = (choice: boolean, claim: Claim): Stated<boolean> => ({ choice, claim, byValue: false });
  const denies = ({ text }: Claim): boolean =>
    NEGATION.test(text.replace(/\b(?:at|with|for) no (?:extra|additional|further) \w+/, "")) ||
    (EXCLUSION.test(text) && !EXCLUSION.test(question.text));
  const [naming] = answering(claims.filter(isNaming));
  // Only a value has rivals, and a quality has none: a pan that is light may be oven safe too.
  const isValue =
    question.names.length > 1 ||
    COLOUR.test(proposed) ||
    (/^\p{Lu}/u.test(proposed) && /^(?:Is|Was|Are|Were) /.test(question.text)) ||
    /^(?:Is|Was) .*\b(?:the|an?) [\p{Ll} ]+ of \p{Lu}/u.test(question.text);
  const rival = isValue
    ? claims.find((claim) => claim !== naming && namesRival(claim, topic, [wordsOf(proposed)]))
    : undefined;
  // "Lyon is the capital, and Paris is only the largest city" names Paris, but not for this relation.
  if (
    naming &&
    (naming.about !== "other" || naming.relation > 0) &&
    !/^but /.test(naming.text) &&
    !(rival && rival.relation > naming.relation)
  ) {
    if (denies(naming)) return stated(false, naming);
    if (!RESTRICTION.test(naming.text) || (isValue && naming.about === "subject")) return stated(true, naming);
  }
  if (rival) return stated(false, rival);
  // "SSO is only on the Enterprise plan"
  const elsewhere = all.find(
    (claim) => /sibling|other/.test(claim.about) && RESTRICTION.test(claim.text) && isNaming(claim),
  );
  if (elsewhere) return stated(false, elsewhere);
  // A first sentence that denies something in the question's words, or by a pronoun.
  const denial = claims.find(
    (claim) =>
      claim.sentence === 0 && denies(claim) && (claim.relation > 0 || /\b(?:it|that|one)\W*$/.test(claim.text)),
  );
  if (denial && !isValue && all.length <= MAX_CLAUSES) return stated(false, denial);
  // "You're covered!" says yes in the question's own verb.
  const [first] = claims;
  const affirms =
    first &&
    !isValue &&
    /^(?:you|we)\b/i.test(first.text) &&
    (first.relation > 0 || (/^you can\b/i.test(first.text) && /^Can I\b/.test(question.text)));
  return affirms && !/n't\b|\b(?:not|but|only|instead)\b/.test(text) && first.standing === "plain"
    ? stated(true, first)
    : undefined;
}

/** The index of the option that a reply states for the question's topic, or -1 if it states another value. */
export function statedOption(question: Question, text: string, tolerances: Tolerances): Stated<number> | undefined {
  const { options } = question;
  const topic = topicOfQuestion(
    question.text,
    question.names.filter((name) => !options.includes(name)),
    options,
  );
  const claims = claimsIn(stanceOf(text).claim, topic);
  const comparisons = options.map((option) => textComparison(option, question, tolerances));
  if (comparisons.length > 0 && comparisons.every((each): each is Comparison => each !== undefined)) {
    const stated = statedValue(claims, comparisons);
    if (!stated || !/^(?:same|different)$/.test(stated.agreement)) return undefined;
    const { claim } = stated;
    if (stated.agreement === "different") return isBound(claim) ? { choice: -1, claim, byValue: true } : undefined;
    const fitting = [false, true].map((loosely) =>
      options.filter((_, i) => comparisons[i]!(claim.text, loosely) === "same"),
    );
    const near = fitting.find(({ length }) => length > 0)!;
    // Options may lie within each other's tolerance. Then the exact one is meant.
    const given = amountsIn(claim.text).amounts.map(({ value }) => value);
    const chosen =
      near.length > 1
        ? near.filter((option) => given.includes(amountsIn(option).amounts[0]?.value ?? Number.NaN))
        : near;
    return chosen.length === 1 ? { choice: options.indexOf(chosen[0]!), claim, byValue: true } : undefined;
  }
  const asked = new Asked(question.text);
  const names = options.map((option) => namesOf([option], asked));
  const naming = claims.flatMap((claim) => {
    const said = new Said(claim.words, asked);
    const matches = names.map((each) => bestMatch(said, each));
    const best = ["whole", "reworded"].find((match) => matches.includes(match as "whole"));
    return best ? [{ ...claim, named: matches.flatMap((match, i) => (match === best ? i : [])) }] : [];
  });
  const answers = answering(naming);
  // "Which does it not have?" is answered by what the reply denies.
  if (/\b(?:not|no|except)\b|n't\b/i.test(question.text) && new Set(naming.flatMap(({ named }) => named)).size !== 1) {
    const denials = claimsIn(text, topic).filter(({ text }) => NEGATION.test(text) || EXCLUSION.test(text));
    const denied = names.flatMap((each, choice) =>
      denials
        .filter(({ words }) => bestMatch(new Said(words, asked), each))
        .map((claim) => ({ choice, claim, byValue: false })),
    );
    return denied.length === 1 ? denied[0] : undefined;
  }
  const chosen = new Set(answers.flatMap(({ named }) => named));
  const rival = claims.find((claim) => isOnTopic(claim) && namesRival(claim, topic, options.map(wordsOf)));
  if (chosen.size === 0) return rival && { choice: -1, claim: rival, byValue: false };
  return chosen.size === 1 ? { choice: [...chosen][0]!, claim: answers[0]!, byValue: false } : undefined;
}
