// A text as the words by which names are compared.
import { LRUCache } from "lru-cache";
import { stemmer } from "stemmer";
import { numeralOf } from "../values/numerals.ts";
import { otherNamesOf } from "./synonyms.ts";
import { FUNCTION_WORDS, spelledOut } from "./vocabulary.ts";

export interface Word {
  /** In lower case, without accents. */
  text: string;
  stem: string;
  /** The usual name of its land or faith, if it is one of that name's synonyms. */
  sense: string | undefined;
  written: string;
  /** Its value, if it is a numeral of any kind. */
  number: number | undefined;
  capital: boolean;
  /** Whether it is a function word, such as "of". */
  minor: boolean;
  /** The punctuation that parts it from the word before. A line's first word has "\n". */
  after: string;
}

/** Letters that Unicode does not take apart. */
const LETTERS: Record<string, string> = { ø: "o", ß: "ss", ł: "l", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i" };
/** Latin letters end a word where another script begins, as in "Parisです". */
const WORD = /\d+(?:st|nd|rd|th)\b|\d+|\p{sc=Latin}+[+#]*|[^\P{L}\p{sc=Latin}]+/gu;

/** What follows from a word's spelling alone. Most words of any reply have been seen before. */
const forms = new LRUCache<string, Pick<Word, "text" | "stem" | "sense"> & { numeral: number | undefined }>({
  maxSize: 500_000,
  sizeCalculation: (_, word) => word.length + 10,
  memoMethod(word) {
    const text = spelledOut(word.toLowerCase().replace(/[øßłđðþæœı]|(?<=\d)\D+/g, (letter) => LETTERS[letter] ?? ""));
    const sense = otherNamesOf(text)[0] ?? otherNamesOf(text.replace(/(?<=...)s$/, ""))[0];
    return { text, stem: stemmer(text), sense, numeral: numeralOf(text) };
  },
});

export function wordsOf(written: string): Word[] {
  const plain = written
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/['’]s\b|(?<=\p{L})['’ʻ](?=\p{L})/gu, "")
    .replace(/(?<=\d \p{Lu}[\p{L} ]{1,30} )St\b/gu, "Street")
    .replaceAll("&", " and ");
  const words: Word[] = [];
  let end = 0;
  for (const { 0: word, index } of plain.matchAll(WORD)) {
    const { stem, sense, text, numeral } = forms.memo(word);
    const gap = plain.slice(end, index);
    const shortened = /^(?:\p{L}|St|Mt|Dr|Mr|Mrs)$/u.test(words.at(-1)?.written ?? "");
    const after = index === 0 || gap.includes("\n") ? "\n" : gap.replace(shortened ? /[\s.-]/g : /[\s-]/g, "");
    const capital = /^\p{Lu}/u.test(word);
    const initial = capital && word.length === 1 && (plain[index + 1] === "." || (after === "" && text !== "i"));
    const minor = FUNCTION_WORDS.has(text) && !initial && !/^\p{Lu}{2,3}$/u.test(word);
    // A lone letter is a numeral only at the end of a name: Charles V, but not John V. Lindsay.
    const letter = word.length === 1 && /\D/.test(word);
    const numbered =
      !letter ||
      (after === "" && !/^\.? ?\p{Lu}/u.test(plain.slice(index + 1, index + 4)) && words.at(-1)?.minor === false);
    const number =
      numbered && !/^(?:li|xi|l)$/.test(after === "" ? text.replace("xi", "") : text) ? numeral : undefined;
    words.push({
      text,
      stem,
      sense,
      written: word,
      number,
      capital,
      minor: minor && number === undefined,
      after,
    });
    end = index + word.length;
  }
  return words;
}

export const textOf = (words: readonly Word[]): string => words.map(({ text }) => text).join(" ");

export const contentOf = (words: readonly Word[]): Word[] => words.filter(({ minor }) => !minor);

/** A name is looked for at this many of the places where it may stand, so that a reply that repeats it stays cheap. */
const MAX_PLACES = 12;

/** The first places of the words that pass a test. */
export function placesOf(words: readonly Word[], test: (word: Word) => boolean): number[] {
  const places: number[] = [];
  for (let at = 0; at < words.length && places.length < MAX_PLACES; at++) if (test(words[at]!)) places.push(at);
  return places;
}

/** From where to where `words` spell `name`, however it is spaced. */
export function runsOf(words: readonly Word[], name: readonly Word[]): [from: number, to: number][] {
  const compact = name.map(({ text }) => text).join("");
  const runs: [number, number][] = [];
  for (let from = 0; from < words.length && runs.length < MAX_PLACES; from++) {
    let [spelled, to] = [0, from];
    while (to < words.length && compact.startsWith(words[to]!.text, spelled)) spelled += words[to++]!.text.length;
    if (to > from && spelled === compact.length) runs.push([from, to]);
  }
  return runs;
}
