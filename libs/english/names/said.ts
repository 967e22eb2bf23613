// A reply's words, split into those that repeat the question and those that it adds.
import type { QuestionWords } from "./name.ts";
import { FRAMING, isCommonWord } from "./vocabulary.ts";
import { contentOf, type Word, wordsOf } from "./words.ts";

/** A reply that adds at most this many words to its question is taken as a bare answer. */
const BRIEF = 5;

export class Said {
  readonly words: Word[];
  /** Its words without those of the question and of the sentence around the answer. */
  readonly own: Word[];
  /** Its words without those of the question. */
  readonly unasked: Word[];
  readonly brief: boolean;
  readonly asked: QuestionWords;
  readonly #cased: boolean;

  constructor(text: string | Word[], asked: QuestionWords) {
    this.words = typeof text === "string" ? wordsOf(text) : text;
    this.unasked = this.words.filter((word) => !asked.has(word));
    this.own = contentOf(this.unasked).filter((word) => !FRAMING.has(word.text));
    this.brief = this.own.length <= BRIEF;
    this.asked = asked;
    this.#cased = this.words.some(({ capital }, i) => capital && i > 0);
  }

  /** Whether it is a name or a number, with at most a word or two beside it. */
  get isBare(): boolean {
    const plain = this.own.filter(({ capital, number }) => !capital && number === undefined);
    return this.own.length < BRIEF && plain.length <= (plain.length === this.own.length ? 2 : 1);
  }

  /** The same reply with some of its words blanked. */
  without(words: ReadonlySet<Word>): Said {
    const blank = (word: Word): Word => ({
      ...word,
      text: "?",
      stem: "?",
      written: "?",
      sense: undefined,
      number: undefined,
    });
    return new Said(
      this.words.map((word) => (words.has(word) ? blank(word) : word)),
      this.asked,
    );
  }

  /** Whether a word could be part of a name here. A brief reply need not use capitals. */
  isNameWord(word: Word | undefined): word is Word {
    if (!word || word.minor || FRAMING.has(word.text)) return false;
    if (word.capital) return word.after !== "\n" || this.brief || !isCommonWord(word.text);
    return this.brief && !this.#cased;
  }

  /** The word just before place `at`, if there is no punctuation between them. */
  before(at: number): Word | undefined {
    return this.words[at]?.after === "" ? this.words[at - 1] : undefined;
  }

  joinedAt(at: number): Word | undefined {
    return this.words[at]?.after === "" ? this.words[at] : undefined;
  }
}
