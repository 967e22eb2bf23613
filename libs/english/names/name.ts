// An accepted answer, taken apart for matching.
import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { otherNamesOf } from "./synonyms.ts";
import { CONTRASTS, isGivenName, isPlace, KINDS, TITLES } from "./vocabulary.ts";
import { contentOf, textOf, type Word, wordsOf } from "./words.ts";

/** More names than any entity has, and longer ones. */
const MAX_NAMES = 200;
const MAX_NAME_CHARS = 500;

export interface Name {
  written: string;
  /** Without a leading article or preposition. */
  words: Word[];
  /** The words that say which thing it is: no function word, title or kind, and none that the question gives. */
  keys: Word[];
  /** Whether its keys are capitalised. */
  proper: boolean;
  person: boolean;
  alias: boolean;
  /** Whether it counts only letter for letter. */
  fixed: boolean;
  /** What followed its comma, as in "Paris, Texas". */
  within: Word[];
}

const plainForm = ({ text, stem }: Word): string =>
  text.length <= stem.length + 1 || /(?:s|ed|ing)$/.test(text) ? stem : text;

/** A question's words, which a reply may repeat without answering. */
export class QuestionWords {
  readonly text: string;
  readonly who: boolean;
  readonly where: boolean;
  readonly #words: Set<string>;

  constructor(question: string) {
    const words = wordsOf(question.slice(0, 4 * MAX_NAME_CHARS));
    this.text = textOf(words);
    this.who = /^(?:\w+ )?who(?:m|se)?\b/.test(this.text);
    this.where = /^where\b/.test(this.text);
    this.#words = new Set(words.map(plainForm));
  }

  has(word: Word): boolean {
    return this.#words.has(plainForm(word));
  }
}

const isKind = ({ text }: Word): boolean => KINDS.has(text) || KINDS.has(text.replace(/s$/, ""));
export const isTitle = ({ text }: Word): boolean => TITLES.has(text);
/** Without such a word a name is another's. */
export const setsApart = ({ text, number }: Word): boolean =>
  number !== undefined || text.length === 1 || CONTRASTS.has(text);

function nameOf(written: string, alias: boolean, asked: QuestionWords, within: Word[] = []): Name {
  const all = wordsOf(written);
  const leading = all.findIndex(({ text }) => !/^(?:the|an?|in|on|at|to|by|from)$/.test(text));
  const words = all.slice(Math.max(leading, 0));
  const content = contentOf(words);
  // "Martin Luther King" ends in no title.
  const untitled = content.filter(
    (word, i) => !isTitle(word) || (i === content.length - 1 && word.text.length > 3 && word.text !== "corp"),
  );
  const specific = untitled.filter((word) => !isKind(word));
  const keys =
    [specific.filter((word) => !asked.has(word)), untitled.filter((word) => !asked.has(word)), content, words].find(
      ({ length }) => length > 0,
    ) ?? [];
  const proper =
    keys.some(({ capital }) => capital) && keys.every(({ capital, number }) => capital || number !== undefined);
  const personal = asked.who || isGivenName(untitled[0]?.text ?? "") || untitled[0]?.text.length === 1;
  const person = personal && proper && untitled.length > 1 && !isKind(untitled.at(-1)!) && !isPlace(textOf(words));
  return { written, words, keys, proper, person, alias, fixed: false, within };
}

const POSTCODE =
  /(?<=\p{L}.*[ ,])(?:\d{5}(?:-\d{4})?|\d{4}(?= \p{Lu}|$)|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b/u;

/** A street address without its postcode, and without all that follows its town. */
function withoutPostcode(address: string): string[] {
  const rest = address.replace(POSTCODE, "");
  if (rest === address || !/\d/.test(rest) || !address.includes(",")) return [];
  return [rest, rest.split(",").slice(0, 2).join(",")];
}

/** A club's or a company's legal form, when it is written with stops and so reads as initials: "F.C.", "S.p.A." */
const LEGAL_FORM = /^(?:A\.)?F\.C\. (?=\p{Lu})|,? (?:(?:A\.)?F\.C|C\.F|S\.[AC]|S\.p\.A|N\.V|B\.V)\.?$/u;

/**
 * The ways to say an answer: whole, without its brackets, without what follows its comma, by either side of its "or",
 * without its postcode or legal form, and by a country's other names.
 */
function formsOf(written: string, alias: boolean, asked: QuestionWords): Name[] {
  const plain = written.replace(/\([^()]*\)/g, " ").trim();
  const [head = "", ...tail] = plain.split(", ");
  const placed =
    tail.length > 0 && tail.length < 3 && !/\band\b|\d/.test(plain) && tail.every((part) => /^\p{Lu}/u.test(part));
  // With a capital it may be one name, such as "Truth or Consequences".
  const choices = /\p{Lu}|\d/u.test(plain) ? [] : plain.split(" or ");
  return [
    nameOf(written, alias, asked),
    ...(plain !== written ? [nameOf(plain, alias, asked)] : []),
    ...(placed ? [nameOf(head, true, asked, wordsOf(tail.join(" ")))] : []),
    ...(LEGAL_FORM.test(plain) ? [nameOf(plain.replace(LEGAL_FORM, ""), true, asked)] : []),
    ...withoutPostcode(plain).map((address) => nameOf(address, true, asked)),
    ...(choices.length > 1 ? choices.map((choice) => nameOf(choice, true, asked)) : []),
    ...otherNamesOf(plain).map((other) => ({ ...nameOf(other, true, asked), fixed: true })),
  ];
}

export const acceptedAnswers = ({ expected, aliases }: Question): string[] =>
  [expected, ...aliases].slice(0, MAX_NAMES).map((name) => name.slice(0, MAX_NAME_CHARS));

export const namesOf = (answers: string[], asked: QuestionWords): Name[] =>
  answers
    .flatMap((answer, i) => formsOf(answer, i > 0 && !answers[0]!.endsWith(` ${answer}`), asked))
    .filter(({ words }) => words.length > 0);
