// An inverted index of up to 250 neighbouring records. Each term is stored once, with one byte for each record that
// has it, so the index is much smaller than the text.
import { getOrAdd, sum } from "../../../libs/collections.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { wordLists } from "./word-lists.ts";

/** It divides a round's slots, so no block spans two rounds. */
export const BLOCK_SIZE = 250;
const END = 255;
const MAX_REPLY_CHARS = 10_000;

export interface Block {
  /** One on each line, after a line break: those of the fields, and then the words. */
  terms: string;
  /** For each term in turn: the offsets of its records in the block, then END. */
  postings: Uint8Array;
}

export const FIELDS = ["type", "relation", "verdict", "cause"] as const;
export type Field = (typeof FIELDS)[number];

/** A field's term starts with "=", which no word has, and its value is on one line. */
export const fieldTerm = (field: Field, value: string | number): string =>
  `=${field} ${String(value).replace(/\p{Cc}/gu, " ")}`;

function fieldTermsOf({ question, verdict }: Record): string[] {
  const relation = question!.facts.at(-1)?.relationLabel ?? "";
  const values = { type: question!.type, relation, verdict: verdict!.kind, cause: verdict!.cause };
  return FIELDS.map((field) => fieldTerm(field, values[field]));
}

function textOf({ question, reply }: Record): string {
  const { text, options, expected, secondTurn, facts } = question!;
  return [
    ...[text, ...options, expected, secondTurn, reply!.trace, reply!.error],
    ...facts.flatMap(({ subjectLabel, relationLabel, objectLabel }) => [subjectLabel, relationLabel, objectLabel]),
    ...[reply!, reply!.earlier].map((each) => each?.text.slice(0, MAX_REPLY_CHARS)),
  ].join(" ");
}

export function buildBlock(records: Record[]): Block {
  const [fields, texts] = [new Map<string, number[]>(), new Map<number, string>()];
  for (const record of records) {
    const offset = record.slot % BLOCK_SIZE;
    for (const term of fieldTermsOf(record)) getOrAdd(fields, term, () => []).push(offset);
    texts.set(offset, textOf(record));
  }
  const lists = [...fields, ...wordLists(texts)];
  const postings = new Uint8Array(sum(lists.map(([, offsets]) => offsets.length + 1)));
  let at = 0;
  for (const [, offsets] of lists) {
    for (const offset of offsets) postings[at++] = offset;
    postings[at++] = END;
  }
  return { terms: `\n${lists.map(([term]) => term).join("\n")}\n`, postings };
}

/** The line break after the last field's term. */
function endOfFields(terms: string): number {
  let end = 0;
  while (terms[end + 1] === "=") end = terms.indexOf("\n", end + 1);
  return end;
}

/** Calls `visit` with the offset of each record that has a term, from `from` on, which holds `part`. */
function visitMatches({ terms, postings }: Block, part: string, from: number, visit: (offset: number) => void): void {
  // The line break before a term, and the start of that term's postings.
  let [line, at] = [0, 0];
  for (let found = terms.indexOf(part, from); found >= 0; found = terms.indexOf(part, line)) {
    for (let end = line; end <= found; line = end) {
      end = terms.indexOf("\n", line + 1);
      for (; postings[at] !== END; at++) if (end > found) visit(postings[at]!);
      at++;
    }
  }
}

/** The offsets, in order, of the records that have all of these. */
export function matching(block: Block, words: string[], fieldTerms: string[]): number[] {
  // Every record has a verdict.
  const fields = ["\n=verdict ", ...fieldTerms.map((term) => `\n${term}\n`)];
  const wordsStart = endOfFields(block.terms);
  // For each record: how many of the conditions it has met, without missing one.
  const met = new Uint8Array(BLOCK_SIZE);
  const parts = [...fields, ...words];
  for (const [i, part] of parts.entries()) {
    visitMatches(block, part, i < fields.length ? 0 : wordsStart, (offset) => {
      if (met[offset] === i) met[offset] = i + 1;
    });
    if (!met.includes(i + 1)) return [];
  }
  return [...met.keys()].filter((offset) => met[offset] === parts.length);
}

/** The values that a field has in these blocks. */
export function valuesOf(blocks: Block[], field: Field): string[] {
  const start = fieldTerm(field, "");
  const all = new Set(blocks.flatMap(({ terms }) => terms.slice(1, endOfFields(terms)).split("\n")));
  return [...all].flatMap((term) => (term.startsWith(start) && term.slice(start.length)) || []);
}
