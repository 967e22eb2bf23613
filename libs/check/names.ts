// Finds the things and the variants that a text names, in full or in part.
import { namesIn } from "../english/claims/topic.ts";
import { isOtherName, standsAt } from "../english/claims/variants.ts";
import { isCommonWord, isKnown } from "../english/names/vocabulary.ts";
import { textOf, type Word, wordsOf } from "../english/names/words.ts";
import { unitOf } from "../english/values/units.ts";
import { conceptFor, type Knowledge, type Thing } from "./knowledge.ts";

/**
 * In a masked text, one character stands for each name and another for each variant, so their digits are no figures.
 * Both are in Latin-1, which keeps the text at one byte a character, where patterns match far faster.
 */
export const NAME = "¤";
export const VARIANT = "¦";

export interface Masked {
  text: string;
  /** The text's words, if masking left them as they were. */
  words: Word[] | undefined;
  /** One for each NAME in the text. Undefined for a name that the graph lacks. */
  things: (Thing | undefined)[];
  /** One for each VARIANT. */
  variants: string[];
}

/** A run of words that is a variant, a thing's name, or a name that the graph lacks. */
interface Mark {
  from: number;
  to: number;
  thing?: Thing | undefined;
  variant?: string;
}

const MAX_IN_PLAY = 12;
const VERB =
  /^(?:is|are|was|has|costs?|comes|weighs|offers|gives|gets|includes|lasts|runs|sells|retails|holds|at|does|doesnt|isnt|allows|covers|adds|supports|starts|goes|makes|manages|uses|provides)$/;

export const countOf = (text: string, mark: string): number => text.split(mark).length - 1;

/** Where each word starts in its text. */
export function offsetsOf(text: string, words: Word[]): number[] {
  let end = 0;
  return words.map(({ written }) => {
    const at = text.indexOf(written, end);
    // A word that lost its apostrophe, as in "isn't", is not in the text.
    if (at < 0 || /\p{L}{8}/u.test(text.slice(end, at))) return end;
    end = at + written.length;
    return at;
  });
}

function masked(text: string, words: Word[], marks: Mark[]): Masked {
  if (marks.length === 0) return { text, words, things: [], variants: [] };
  const starts = offsetsOf(text, words);
  const result: Masked = { text: "", words: undefined, things: [], variants: [] };
  let end = 0;
  for (const { from, to, thing, variant } of marks.sort((a, b) => a.from - b.from)) {
    result.text += text.slice(end, starts[from]) + (variant ? VARIANT : NAME);
    end = starts[to - 1]! + words[to - 1]!.written.length;
    if (variant) result.variants.push(variant);
    else result.things.push(thing);
  }
  result.text += text.slice(end);
  return result;
}

const isNumber = (word: Word | undefined): boolean => word !== undefined && /^\d/.test(word.text);

/** Remembers what a conversation has named, since a part of a name is enough the second time. */
export class Names {
  readonly #knowledge: Knowledge;
  /** The latest first. */
  inPlay: Thing[] = [];

  constructor(knowledge: Knowledge) {
    this.#knowledge = knowledge;
  }

  mask(written: string): Masked {
    const text = /[^ -%'-~]|United/.test(written) ? this.#plain(written) : written;
    const words = wordsOf(text);
    const marks: Mark[] = [];
    const taken: boolean[] = [];
    const add = (mark: Mark | undefined): void => {
      if (!mark) return;
      marks.push(mark);
      for (let at = mark.from; at < mark.to; at++) taken[at] = true;
      if (mark.thing) this.#meet(mark.thing);
    };
    for (let at = 0; at < words.length; at++) if (!taken[at]) add(this.#fullName(words, at));
    if (this.inPlay.some(({ variants }) => variants.length > 0))
      for (let at = 0; at < words.length; at++) {
        const variant = taken[at] ? undefined : this.#variantAt(words, at);
        if (variant) add({ from: at, to: at + variant.length, variant: textOf(variant) });
      }
    if (words.some(({ written, text }, at) => !taken[at] && written !== text))
      for (const run of namesIn(words)) {
        const from = words.indexOf(run[0]!);
        // The 55 of "the Metro's 55" is no part of a name.
        const isOwned = isNumber(run.at(-1)) && text.includes(`${run.at(-2)?.written}'s ${run.at(-1)!.written}`);
        const to = from + run.length - Number(isOwned);
        if (!taken.slice(from, to).includes(true)) add(this.#partOfName(words, from, to));
      }
    return masked(text, words, marks);
  }

  /** Without accents, and with a region's name as short as a variant has it. */
  #plain(written: string): string {
    return written
      .normalize("NFD")
      .replace(/[\p{M}¤¦]/gu, "")
      .replace(/ ?& ?/g, " and ")
      .replace(/\bUnited (S|K)(?:tates|ingdom)\b/g, (land, letter) =>
        this.#knowledge.valueAt(wordsOf(land), 0) || this.#variantAt(wordsOf(land), 0) ? land : `U${letter}`,
      );
  }

  #meet(thing: Thing): void {
    if (this.inPlay[0] !== thing)
      this.inPlay = [thing, ...this.inPlay.filter((each) => each !== thing)].slice(0, MAX_IN_PLAY);
  }

  /** Whether a word says what a thing is or has, and so is no name. */
  #describes(words: Word[], at: number): boolean {
    const word = words[at]!;
    return (
      this.#knowledge.isTerm(conceptFor(word)) ||
      this.#knowledge.valueAt(words, at) !== undefined ||
      (word.written.length > 1 && unitOf(word.written) !== undefined)
    );
  }

  #variantAt(words: Word[], at: number): Word[] | undefined {
    for (const { variants } of this.inPlay)
      for (const each of variants) if (standsAt(words, at, each) || isOtherName(words, at, each)) return each;
    return undefined;
  }

  #fullName(words: Word[], from: number): Mark | undefined {
    const name = this.#knowledge.nameAt(words, from);
    if (!name) return undefined;
    const { to, thing } = name;
    const next = words[to];
    if (thing.variants.length > 0) this.#meet(thing);
    // "Lumo X200 Max" and "Lumo X200 Case" are other things.
    const goesOn =
      next?.after === "" &&
      next.capital &&
      !next.minor &&
      next.text !== "i" &&
      !this.#variantAt(words, to) &&
      !this.#describes(words, to);
    return { from, to: to + Number(goesOn), thing: goesOn ? undefined : thing };
  }

  /** What a run of words with capitals stands for, if it is used as a name. */
  #partOfName(words: Word[], from: number, to: number): Mark | undefined {
    const run = words.slice(from, to);
    const [first] = run as [Word];
    const follows = /^(?:the|our)$/.test(words[from - 1]?.text ?? "");
    const leads =
      VERB.test(words[to]?.text ?? "") || /^[:(]/.test(words[to]?.after ?? "") || run.length === words.length;
    const describes = run.every((_, i) => this.#describes(words, from + i));
    if (run.length === 1 && !follows && describes) return undefined;
    const isWord = isKnown(first.text) || isCommonWord(first.text);
    if (run.length === 1 && !follows) {
      // A word after a number is its unit, such as "mAh".
      if (first.after === "" && isNumber(words[from - 1]) && !/^\p{Lu}\p{Ll}{3}/u.test(first.written)) return undefined;
      // A word such as "Sonata" may be short for a name that was given in full.
      const isMet = this.inPlay.some(({ name }) => name.some(({ text }) => text === first.text));
      if (isWord && !leads && !(isMet && (from > 0 || !isCommonWord(first.text)))) return undefined;
    }
    const whole = this.#knowledge.partlyNamed(run, this.inPlay);
    // Any word has a capital at the start of a sentence.
    const thing =
      whole ??
      (from === 0 && isWord && run.length > 1 ? this.#knowledge.partlyNamed(run.slice(1), this.inPlay) : undefined);
    if (thing) return !describes || this.inPlay.includes(thing) ? { from: whole ? from : 1, to, thing } : undefined;
    // "Connectivity: Wi-Fi" has a label, and "Garmin: $700" a name.
    const isStranger =
      !(from === 0 && words[to]?.after === ":") &&
      !this.#describes(words, from) &&
      (follows || (leads && (run.length > 1 || !isWord))) &&
      run.some(({ written }) => /\p{Ll}|\d/u.test(written));
    return isStranger ? { from, to, thing: undefined } : undefined;
  }
}
