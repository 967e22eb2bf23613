// Tells a clause about another variant of the subject, such as "the tall has 110" in a reply about the grande.
import { type Word, wordsOf } from "../names/words.ts";

/** The words that set another variant's name apart from the subject's, in each direction. */
export interface Contrast {
  own: Word[][];
  other: Word[][];
}

/** Each word that `b` lacks. A number says little alone, so it takes a neighbour along: "256 GB", "zone 2". */
export const onlyIn = (a: Word[], b: Word[]): Word[][] =>
  a.flatMap((word, i) => {
    if (word.minor || b.some(({ text }) => text === word.text)) return [];
    if (word.number === undefined || /^(19|20)\d\d$/.test(word.text)) return [[word]];
    return [a[i + 1] && !a[i + 1]!.minor ? a.slice(i, i + 2) : a.slice(Math.max(i - 1, 0), i + 1)];
  });

export function contrastsOf(subject: string, siblings: readonly string[]): Contrast[] {
  const own = wordsOf(subject);
  return siblings
    .map(wordsOf)
    .map((other) => ({ own: onlyIn(own, other), other: onlyIn(other, own) }))
    .filter((contrast) => contrast.own.length > 0 && contrast.other.length > 0);
}

/** "US" and the size "S" are known by their capitals. */
const isSame = (said: Word | undefined, { text, written }: Word): boolean =>
  said?.text === text && (/\p{Ll}/u.test(written) || said.written === written);

export const standsAt = (words: Word[], at: number, phrase: Word[]): boolean =>
  phrase.every((word, i) => isSame(words[at + i], word));

const OTHER_NAMES = [
  "S Small small",
  "M Medium medium",
  "L Large large",
  "US USA America",
  "UK Britain",
  "EU Europe",
].map((names) => names.split(" "));

/** Whether a word is another name of a size or a region, as "M" is of "medium". */
export const isOtherName = (words: Word[], at: number, [word, ...more]: Word[]): boolean =>
  more.length === 0 &&
  !(/^\d/.test(words[at - 1]?.text ?? "") && words[at]!.after === "") &&
  OTHER_NAMES.some((names) => names.includes(word!.written) && names.includes(words[at]!.written));

const says = (words: Word[], phrase: Word[]): boolean => words.some((_, at) => standsAt(words, at, phrase));

/**
 * Which clauses are about another variant. One is only if some other clause gives a figure for the subject's own choice,
 * since a word such as "short" or "black" may well be used in another sense.
 */
export function aboutOtherVariants(clauses: Word[][], contrasts: Contrast[], subject: Word[] = []): Set<number> {
  const hasFigure = (words: Word[]): boolean =>
    words.some(({ text, number }) => number !== undefined && !subject.some((word) => word.text === text));
  const found = new Set<number>();
  for (const { own, other } of contrasts) {
    const isOwn = clauses.map((words) => own.some((phrase) => says(words, phrase)));
    if (!clauses.some((words, i) => isOwn[i] && hasFigure(words))) continue;
    for (const [i, words] of clauses.entries())
      if (!isOwn[i] && other.every((phrase) => says(words, phrase))) found.add(i);
  }
  return found;
}
