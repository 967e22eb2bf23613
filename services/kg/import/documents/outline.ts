// Gathers headings, paragraphs, lists and tables, in reading order, into sections. Every format's parser feeds it.
import { sentencesOf } from "../../../../libs/english/reading/sentences.ts";
import { valuesIn } from "../../../../libs/english/values/written.ts";
import type { Block, Page, Section } from "./page.ts";

/** The level of a line that only looks like a heading, such as a question in a FAQ or a name in bold. */
export const MINOR = 7;

export const tidyText = (text: string): string =>
  text
    .replace(/[\p{Cf}\p{Co}]/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** Every fact repeats its headings and its lead-in, so these must stay short. */
const clipped = (text: string): string => text.slice(0, 500);

const looksLikeHeading = (text: string): boolean =>
  text.endsWith("?")
    ? text.length < 120 && sentencesOf(text).length === 1
    : text.length < 50 && /^\p{Lu}[^:.,!]*$|^\d[\d.]* \p{Lu}[^:.,!]*$/u.test(text) && valuesIn(text).length === 0;

export class Outline {
  pageNumber: number | undefined;
  readonly #file: string;
  readonly #sections: Section[] = [];
  #headings: { level: number; text: string }[] = [];
  #open: Section | undefined;
  #firstHeading = "";
  /** The sentence that introduces what follows, and then the open list item at each depth. */
  #leadIn: string[] = [];

  constructor(file: string) {
    this.#file = file;
  }

  heading(level: number, written: string): void {
    const text = clipped(written);
    this.endHeading(level);
    this.#headings.push({ level, text });
    if (level === 1 || this.#sections.length === 0) this.#firstHeading ||= text;
  }

  endHeading(level: number): void {
    this.#headings = this.#headings.filter((each) => each.level < level);
    this.#open = undefined;
    this.#leadIn = [];
  }

  /** `depth` is 0 for a paragraph, and 1 or more for a list item. */
  text(text: string, depth = 0): void {
    const introduced = this.#leadIn.length === 1 && this.#leadIn[0] !== "";
    // In a PDF, and in text with no bullets, a list is a run of short lines.
    const isItem = this.#leadIn[0] && (introduced || /^[^:.]{1,50}: /.test(text)) && !text.endsWith(":");
    const level = depth || (isItem ? 1 : 0);
    if (level === 0 && looksLikeHeading(text)) {
      this.heading(MINOR, text);
      return;
    }
    this.#add({ kind: "text", text, leadIn: this.#leadIn.slice(0, level).filter(Boolean) });
    this.#leadIn.length = level;
    this.#leadIn[level] = level > 0 || text.endsWith(":") ? clipped(sentencesOf(text).at(-1)!) : "";
  }

  table(rows: string[][], caption = ""): void {
    const last = this.#open?.blocks.at(-1);
    const before = last?.kind === "text" ? sentencesOf(last.text).at(-1)! : "";
    const introduction = /:$|\b(?:these|following|below|table)\b/.test(before) ? before : "";
    this.#add({ kind: "table", rows, leadIn: [clipped(caption || introduction)].filter(Boolean) });
    this.#leadIn = [];
  }

  /** `title` is the one in the file's metadata. */
  page(title = ""): Page {
    const stem = this.#file.replace(/(\/(index|readme))?\.\w+(\.gz)?$/i, "").replace(/^.*\//, "");
    return {
      file: this.#file,
      title: clipped(title) || this.#firstHeading || stem.replace(/[-_]+/g, " "),
      sections: this.#sections,
      verbatim: (text) => text,
    };
  }

  #add(block: Block): void {
    const { pageNumber } = this;
    if (!this.#open || this.#open.pageNumber !== pageNumber) {
      this.#open = { file: this.#file, headings: this.#headings.map(({ text }) => text), pageNumber, blocks: [] };
      this.#sections.push(this.#open);
    }
    this.#open.blocks.push(block);
  }
}
