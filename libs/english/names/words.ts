// A text as the words by which names are compared.
import { stemmer } from "stemmer";
import { numeralOf } from "../values/numerals.ts";
import { otherNamesOf } from "./synonyms.ts";
import { FUNCTION_WORDS, spelledOut } from "./vocabulary.ts";

export interface Word {
  /** In lower case, without accents. */
  text: string;
  stem: string;
  /** The usual name of the country or religion that it is a synonym of. */
  sense: string | undefined;
  written: string;
  /** Its value, if it is a numeral of any kind. */
  number: number | undefined;
  capital: boolean;
  /** Whether it is a function word, such as "of". */
  minor: boolean;
  /** The punctuation between it and the word before. A line's first word has "\n". */
  after: string;
}

/** Letters that Unicode does not take apart. */
const LETTERS: Record<string, string> = { ø: "o", ß: "ss", ł: "l", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i" };
/** Latin letters end a word where another script begins, as in "Parisです". */
const WORD = /\d+(?:st|nd|rd|th)\b|\d+|\p{sc=Latin}+[+#]*|[^\P{L}\p{sc=Latin}]+/gu;

/** What follows from a word's spelling alone. */
interface Form extends Pick<Word, "written" | "text" | "stem" | "sense" | "capital"> {
  numeral: number | undefined;
  isFunctionWord: boolean;
}

function formOf(word: string): Form {
  const text = spelledOut(word.toLowerCase().replace(/[øßłđðþæœı]|(?<=\d)\D+/g, (letter) => LETTERS[letter] ?? ""));
  return {
    written: word,
    text,
    stem: stemmer(text),
    sense: otherNamesOf(text)[0] ?? otherNamesOf(text.replace(/(?<=...)s$/, ""))[0],
    numeral: numeralOf(text),
    capital: /^\p{Lu}/u.test(word),
    isFunctionWord: FUNCTION_WORDS.has(text) && !/^\p{Lu}{2,3}$/u.test(word),
  };
}

/** Most words of any reply have been seen before. A word takes the slot of any other with its hash, which is cheaper than a Map. */
const forms = new Array<Form | undefined>(2 ** 16).fill(undefined);
const MAX_CACHED_CHARS = 30;

function knownForm(word: string): Form {
  if (word.length > MAX_CACHED_CHARS) return formOf(word);
  let hash = 0;
  for (let i = 0; i < word.length; i++) hash = Math.imul(hash + word.charCodeAt(i), 0x9e3779b1);
  const slot = hash >>> 16;
  if (forms[slot]?.written !== word) forms[slot] = formOf(word);
  return forms[slot]!;
}

const plainOf = (written: string): string =>
  written
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/['’]s\b|['’ʻ](?<=\p{L}.)(?=\p{L})/gu, "")
    .replace(/St\b(?<=\d \p{Lu}[\p{L} ]{1,30} St)/gu, "Street")
    .replaceAll("&", " and ");

export function wordsOf(written: string): Word[] {
  const plain = /[^ -%(-~\n£¤¦]|St\b/.test(written) ? plainOf(written) : written;
  const words: Word[] = [];
  let end = 0;
  for (const word of plain.match(WORD) ?? []) {
    const index = plain.indexOf(word, end);
    const form = knownForm(word);
    const { text, stem, sense, numeral, capital } = form;
    const after = index === 0 ? "\n" : punctuationIn(plain.slice(end, index), words.at(-1));
    const initial = capital && word.length === 1 && (plain[index + 1] === "." || (after === "" && text !== "i"));
    // A lone letter is a numeral only at the end of a name: Charles V, but not John V. Lindsay.
    const isNumeral =
      numeral !== undefined &&
      !/^(?:li|xi|l)$/.test(after === "" ? text.replace("xi", "") : text) &&
      (!/^\D$/.test(word) ||
        (after === "" && !/^\.? ?\p{Lu}/u.test(plain.slice(index + 1, index + 4)) && words.at(-1)?.minor === false));
    const minor = form.isFunctionWord && !initial && !isNumeral;
    words.push({
      text,
      stem,
      sense,
      written: form.written,
      number: isNumeral ? numeral : undefined,
      capital,
      minor,
      after,
    });
    end = index + word.length;
  }
  return words;
}

/** The full stop of an initial or an abbreviation is no punctuation. */
function punctuationIn(gap: string, previous: Word | undefined): string {
  if (gap === " ") return "";
  if (gap === "" || gap === ", ") return gap.trim();
  if (gap.includes("\n")) return "\n";
  return gap.replace(/^(?:\p{L}|St|Mt|Dr|Mr|Mrs)$/u.test(previous?.written ?? "") ? /[\s.-]/g : /[\s-]/g, "");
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
