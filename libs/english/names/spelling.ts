// Whether two words are one word, in another form or misspelled.
import { distance } from "fastest-levenshtein";
import { isDemonym } from "./synonyms.ts";
import { isGivenName, isKnown, isLand, isPlace } from "./vocabulary.ts";
import type { Word } from "./words.ts";

/** Evens out doubled letters and the ways in which one sound is written. */
const sound = (word: string): string =>
  word
    .replace(/(?<=[aou])e(?=.)|(?<=[^cps])h|(?<=[^aeiou]{2})e$/g, "")
    .replace(/ph/g, "f")
    .replace(/c(?![eihy])|q/g, "k")
    .replace(/[yj]/g, "i")
    .replace(/z/g, "s")
    .replace(/(.)\1/g, "$1");

/** One letter tells ethane from ethene, and a sulfate from a sulfite. */
const CHEMICAL = /(?:[aeiy]ne|[ai]te|ide|[ao]se|ol|al)s?$/;

function swapsTwoLetters(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, i) => letter !== b[i]);
  return at > 0 && a === b.slice(0, at) + b[at + 1] + b[at] + b.slice(at + 2);
}

/** `alone` is for a name of one word, which must be spelled more closely since no other word confirms it. */
function misspells(a: string, b: string, alone: boolean): boolean {
  const length = Math.min(a.length, b.length);
  if (length < 4 || Math.abs(a.length - b.length) > 2) return false;
  const variants = !alone && isGivenName(a) && isGivenName(b);
  if (isKnown(a) && isKnown(b) && !variants) return false;
  if (sound(a) === sound(b)) return true;
  if (variants || a[0] !== b[0]) return false;
  if (swapsTwoLetters(a, b)) return length > 4 || !alone;
  const edits = Math.min(distance(a, b), distance(sound(a), sound(b)));
  if (edits > 2 || (CHEMICAL.test(a) && CHEMICAL.test(b) && a.slice(-3) !== b.slice(-3))) return false;
  if (!alone) return edits === 1 && length > 4;
  const consonants = (word: string): string => sound(word).replace(/[aeiou]/g, "");
  return edits === 1 && length >= (a.length !== b.length || consonants(a) === consonants(b) ? 6 : 8);
}

/** Christian and Christianity, Buddhist and Buddhism, physicist and physics. */
const ENDING = /(?:(?:ic)?(?:ism|ist|ian)s?|ity|ics?|ical|ers?|ors?|ing|y|ure|ive|ion|ous|able)$/;
const root = (word: string): string => word.replace(/acy$/, "ate").replace(ENDING, "").replace(ENDING, "");

function sharesRoot(a: Word, b: Word): boolean {
  const [x, y] = [a.text, b.text];
  if (isDemonym(x, y) || isDemonym(y, x))
    return (
      !(isPlace(x) && isPlace(y)) &&
      (isLand(x) || isLand(y) || (!(isGivenName(x) || isGivenName(y)) && x.length + y.length > 10))
    );
  // Williams is not William.
  if (isGivenName(x) || isGivenName(y) ? !/ism$|ity$/.test(x) && !/ism$|ity$/.test(y) : isPlace(x) || isPlace(y))
    return false;
  if (CHEMICAL.test(x) && CHEMICAL.test(y) && x.replace(/s$/, "") !== y.replace(/s$/, "") && x.length === y.length)
    return false;
  const male = (word: string): string => word.replace(/ress$|[eo]r$/, "r");
  return a.stem === b.stem || male(x) === male(y) || (root(x).length >= 5 && root(x) === root(y));
}

export function sameWord(a: Word, b: Word, alone: boolean): boolean {
  if (a.text === b.text) return true;
  if (a.number !== undefined || b.number !== undefined) return a.number === b.number;
  if (a.minor || b.minor) return false;
  if (a.sense && b.sense) return a.sense === b.sense;
  if (a.text[0] !== b.text[0] && !/^[ckqyij]{2}$/.test(a.text[0]! + b.text[0])) return false;
  return sharesRoot(a, b) || misspells(a.text, b.text, alone);
}

export const has = (words: Word[], word: Word, alone = false): boolean =>
  words.some((each) => sameWord(each, word, alone));

/** Different words that are written alike, on which embeddings are not to be trusted. */
export const lookAlike = ({ text: a }: Word, { text: b }: Word): boolean =>
  distance(a, b) <= Math.max(a.length, b.length) * 0.4;
