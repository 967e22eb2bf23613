// What is asked about: a subject, and a relation of it.
import { FRAMING } from "../names/vocabulary.ts";
import { type Word, wordsOf } from "../names/words.ts";
import { unitOf } from "../values/units.ts";
import { conceptOf } from "./relations.ts";
import { type Contrast, contrastsOf } from "./variants.ts";

export interface Topic {
  /** The names of the subject. None, if it is only described, as in "the return window". */
  subjects: Word[][];
  /** The concepts of the words that say what is asked of the subject. */
  relation: ReadonlySet<string>;
  /** Whether it is about today, so that a value in the past tense is a former one. */
  isPresent: boolean;
  /** Whether it asks for an earlier value, so that "it used to be" gives the answer. */
  asksFormer: boolean;
  /** Names that could be the answer, and so are not another subject. */
  answers: Word[][];
  /** How the names of the subject's other variants differ from its own. */
  contrasts?: Contrast[];
}

const MAX_QUESTION_CHARS = 2000;
const NOT_RELATION = new Set(
  "many much long number equal get come please tell exactly current currently not no".split(" "),
);
const FORMER = /\b(?:former\w*|previous\w*|original\w*|first|used to|old|before)\b(?<!how old)/i;
const PAST =
  /\b(?:was|were|did|had|former\w*|previous\w*|original\w*|first|used to|old|ever|when|will|launch|replace[sd]|replace(?=\?)|(?:FY ?)?(?:1\d|20)\d\d)\b/i;

/** Written with a capital, but no subject: units, job titles, and words that open a sentence. */
const NO_SUBJECT = /^(?:usd|eur|gbp|[kmgt]b|c[eft]o|therefore|thus|hence)$/;
const CALENDAR =
  /^(?:january|february|march|april|june|july|august|september|october|november|december)$|^(?:mon|tues|wednes|thurs|fri|satur|sun)days?$/;

/** The runs of words that are written as a name, such as "Aero 200 Pro" and "iPhone 15". */
export function namesIn(words: Word[]): Word[][] {
  const names: Word[][] = [];
  for (const [i, word] of words.entries()) {
    if (word.written === word.text && word.number === undefined) continue;
    const [last, next] = [names.at(-1), words[i + 1]];
    const joins = word.after === "" && last !== undefined && last.at(-1) === words[i - 1];
    const isName =
      (word.capital || (word.written !== word.text && /\p{Lu}/u.test(word.written))) &&
      !word.minor &&
      word.text !== "i" &&
      !NO_SUBJECT.test(word.text) &&
      !(CALENDAR.test(word.text) && /^(?:in|on|since|from|until|last|next|this|of)$/.test(words[i - 1]?.text ?? ""));
    // A number is part of a name unless it measures something, or follows the name's own number.
    const isModel =
      joins &&
      /^\d/.test(word.text) &&
      !/^\d/.test(words[i - 1]!.text) &&
      !/^(?:19|20)\d\d$/.test(word.text) &&
      !(
        next &&
        (next.after === "" ? !next.minor && unitOf(next.written) : /^[.,]$/.test(next.after) && /^\d/.test(next.text))
      );
    if (joins && (isName || isModel)) last.push(word);
    else if (isName) names.push([word]);
  }
  return names;
}

/** A topic from a subject's names and a relation's label, as a graph has them. */
export function topicOf(subjects: string[], relation: string, answers: string[] = []): Topic {
  const names = subjects.map(wordsOf).filter(({ length }) => length > 0);
  const named = new Set(names.flat().map(({ text }) => text));
  const words = wordsOf(relation).filter(
    ({ text, minor, number }) =>
      !minor &&
      (number === undefined || /^(?:19|20)\d\d$/.test(text)) &&
      !named.has(text) &&
      !NOT_RELATION.has(text) &&
      !FRAMING.has(text),
  );
  return {
    subjects: names,
    relation: new Set(words.map(({ stem }) => conceptOf(stem))),
    isPresent: !PAST.test(relation),
    asksFormer: FORMER.test(relation),
    answers: answers.map(wordsOf),
  };
}

/**
 * The topic of a question. `names` are those that it states, if they are known; otherwise its capitals show them.
 * `answers` are no subjects, even if the question states one. `siblings` name other variants of the first name.
 */
export function topicOfQuestion(
  question: string,
  names: readonly string[] = [],
  answers: string[] = [],
  siblings: readonly string[] = [],
): Topic {
  // The unit, and instructions in further sentences, say nothing of the relation.
  const sentences = question.slice(0, MAX_QUESTION_CHARS).split(/(?<=\?|[a-z]{3}\.) /);
  const asked = (sentences.find((each) => each.includes("?")) ?? sentences.join(" ")).replace(
    /, in [^,]{1,30}\?|\(in [^()]*\)/,
    "",
  );
  const written = namesIn(wordsOf(asked).slice(1)).map((name) => name.map((word) => word.written).join(" "));
  const proposed = new Set(answers.flatMap(wordsOf).map(({ text }) => text));
  const subjects = (names.length > 0 ? names : written).filter(
    (name) => !wordsOf(name).every(({ text }) => proposed.has(text)),
  );
  const implied = /^how much (?:is|are|for)\b/i.test(asked) ? " price" : "";
  return { ...topicOf(subjects, asked + implied, answers), contrasts: contrastsOf(names[0] ?? "", siblings) };
}
