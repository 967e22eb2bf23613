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
  if (own.some(({ text }) => sorts.some((isSort) => isSort(text)))) return isBound(claim) || claim.relation > 0;
  const isNamed = namesIn(claim.words).some((name) =>
    name.some((word) => own.includes(word) && word !== claim.words[0]),
  );
  const isOfSubject = claim.about === "subject" || claim.sentence === 0;
  const isKindOf =
    topic.relation.has(conceptOf("famili")) && /\b(?:one of (?:our|the)|belongs|part of)\b/.test(claim.text);
  const isCopula = /\b(?:is|are|was|were)\b|:/.test(claim.text) && own.length <= 4;
  return (
    isOfSubject && own.length > 0 && (isKindOf || (claim.relation > 0 && (isNamed || isCopula) && sorts.length === 0))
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

/** What a Yes/No question puts forward in words: "Blue" in "Is Blue a colour of X?", "waterproof" in "Is X waterproof?". */
function proposedWords({ text, names }: Question): string {
  if (names.length > 1) return names.at(-1)!;
  const fronted =
    /^(?:Is|Are|Was|Were) (.{1,80}?) (?:the|an?|one of the) [\p{Ll} ]{1,40} (?:of|for) (?:the )?\p{Lu}/u.exec(
      text,
    )?.[1];
  if (fronted) return fronted;
  const words = wordsOf(text.slice(0, 2000).split("?")[0]!).slice(1);
  const [subject, ...others] = namesIn(words);
  const predicate = contentOf(subject ? words.slice(words.indexOf(subject.at(-1)!) + 1) : words.slice(-1));
  const name = others.at(-1)?.includes(predicate.at(-1)!) ? others.at(-1)! : predicate.slice(-1);
  return name.map(({ written }) => written).join(" ");
}

/** Whether a reply affirms or denies a Yes/No question by what it states. */
export function statedYesNo(question: Question, text: string, tolerances: Tolerances): Stated<boolean> | undefined {
  const figure = proposedFigure(question);
  if (figure) return byFigure(question, text, figure, tolerances);
  const proposed = proposedWords(question);
  if (!proposed || NEGATION.test(question.text)) return undefined;
  const topic = topicOfQuestion(question.text.replace(proposed, ""), question.names.slice(0, -1), [proposed]);
  const claims = claimsIn(text, topic).filter((claim) => isOnTopic(claim) && !claim.isQuestion);
  const asked = new Asked("");
  const names = namesOf([proposed], asked);
  const [naming] = answering(
    claims.filter(({ words }) => /^(?:whole|reworded)$/.test(bestMatch(new Said(words, asked), names) ?? "")),
  );
  const rival = claims.find((claim) => claim !== naming && namesRival(claim, topic, [wordsOf(proposed)]));
  // "Lyon is the capital, and Paris is only the largest city" names Paris, but not for this relation.
  if (naming && (isBound(naming) || naming.relation > 0) && !(rival && rival.relation > naming.relation)) {
    const at = naming.text.toLowerCase().indexOf(proposed.toLowerCase().slice(0, 4));
    const before = at < 0 ? naming.text : naming.text.slice(0, at + proposed.length + 12);
    return { choice: !NEGATION.test(before), claim: naming, byValue: false };
  }
  return rival && { choice: false, claim: rival, byValue: false };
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
  const chosen = new Set(answers.flatMap(({ named }) => named));
  const rival = claims.find((claim) => isOnTopic(claim) && namesRival(claim, topic, options.map(wordsOf)));
  if (chosen.size === 0) return rival && { choice: -1, claim: rival, byValue: false };
  return chosen.size === 1 ? { choice: [...chosen][0]!, claim: answers[0]!, byValue: false } : undefined;
}
