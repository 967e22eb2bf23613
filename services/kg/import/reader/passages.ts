// Sections as a reader sees them, and how a quote is found in one.
import { hash } from "node:crypto";
import { chunksByWeight } from "../../../../libs/collections.ts";
import { sentencesOf } from "../../../../libs/english/reading/visible.ts";
import { type Block, type Page, placeOf } from "../documents/page.ts";
import { addressesModel } from "./injection.ts";

/** A longer section is several passages. */
const MAX_PASSAGE_CHARS = 6000;

/** A paragraph, a list item or a table's row. */
export interface Line {
  text: string;
  isRow: boolean;
  /** What it needs above it to make sense: a list's introduction, a table's header. */
  context: string[];
}

export interface Passage {
  /** A hash of all that the page says here. It survives a move to another file. */
  key: string;
  page: Page;
  place: string;
  /** The page's title and the section's headings. */
  title: string;
  lines: Line[];
}

const pieces = (text: string): string[] =>
  text.length <= MAX_PASSAGE_CHARS
    ? [text]
    : [...chunksByWeight(sentencesOf(text), MAX_PASSAGE_CHARS, ({ length }) => length + 1)].map((some) =>
        some.join(" ").slice(0, MAX_PASSAGE_CHARS),
      );

function linesOf(block: Block): Line[] {
  if (block.kind === "text") return pieces(block.text).map((text) => ({ text, isRow: false, context: block.leadIn }));
  const [header = "", ...rows] = block.rows.map((cells) => cells.join(" | ").slice(0, MAX_PASSAGE_CHARS));
  return rows.map((text) => ({ text, isRow: true, context: [...block.leadIn, header] }));
}

export function passagesOf(page: Page): Passage[] {
  return page.sections.flatMap((section) => {
    const title = [...new Set([page.title, ...section.headings])].join(" > ");
    const lines = section.blocks
      .flatMap(linesOf)
      .filter(({ text, context }) => ![title, text, ...context].some(addressesModel));
    return [...chunksByWeight(lines, MAX_PASSAGE_CHARS, ({ text }) => text.length)].map((some) => ({
      key: hash("sha256", `${title}\n${textOf(some)}`).slice(0, 20),
      ...{ page, title, place: placeOf(section), lines: some },
    }));
  });
}

/** The lines, each under the context that the lines before it have not already given. */
export function textOf(lines: Line[]): string {
  const shown: string[] = [];
  for (const [i, { text, context }] of lines.entries()) {
    const before = lines[i - 1];
    const isShown = (each: string): boolean =>
      Boolean(before && (before.context.includes(each) || before.text.endsWith(each)));
    shown.push(...context.filter((each) => !isShown(each)), text);
  }
  return shown.join("\n");
}

export const shownAs = (number: number, { title }: Passage, lines: Line[]): string =>
  `Passage ${number}: ${title}\n${textOf(lines)}`;

/** Models change spacing, case, quotation marks and dashes as they copy, and add emphasis. */
const IGNORED = /[\s*`"'‘’“”\p{Pd}\p{Cf}]/u;

function squeezed(text: string): { kept: string; offsets: number[] } {
  let kept = "";
  const offsets: number[] = [];
  for (let at = 0; at < text.length; at++) {
    // A dash before a digit is a sign or a range.
    const isSign = /\p{Pd}/u.test(text[at]!) && /^\s?\d/.test(text.slice(at + 1, at + 3));
    if (IGNORED.test(text[at]!) && !isSign) continue;
    kept += isSign ? "-" : text[at]!.toLowerCase()[0];
    offsets.push(at);
  }
  return { kept, offsets };
}

/** Where `text` has `wanted` as whole words and whole numbers. */
export function locate(wanted: string, text: string): [start: number, end: number] | undefined {
  const [{ kept: needle }, { kept, offsets }] = [squeezed(wanted), squeezed(text)];
  for (let at = needle ? kept.indexOf(needle) : -1; at >= 0; at = kept.indexOf(needle, at + 1)) {
    const [start, end] = [offsets[at]!, offsets[at + needle.length - 1]! + 1];
    const isCut = (edge: number): boolean =>
      /^.[\p{L}\d]{2}|^\d[.,]\d|^.\d[.,]\d/u.test(
        `  ${text.slice(Math.max(edge - 2, 0), edge)}`.slice(-2) + text.slice(edge, edge + 2),
      );
    if (!isCut(start) && !isCut(end)) return [start, end];
  }
  return undefined;
}

/** The whole sentences or the row of which `quote` is a part, so that a "not" or an "if" is never cut away. */
export function findQuote(quote: string, { lines }: Passage): string | undefined {
  for (const { text, isRow } of lines) {
    const [start, end] = locate(isRow ? quote.replace(/^\W*\||\|\s*$/g, "") : quote, text) ?? [];
    if (start === undefined) continue;
    if (isRow) return text;
    let [from, to, at] = [0, text.length, 0];
    for (const sentence of sentencesOf(text)) {
      const opens = text.indexOf(sentence, at);
      if (opens < 0) continue;
      at = opens + sentence.length;
      if (opens <= start) from = opens;
      if (at >= end!) to = Math.min(to, at);
    }
    return text.slice(from, to);
  }
  return undefined;
}
