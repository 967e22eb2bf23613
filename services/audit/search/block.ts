// An inverted index of up to 250 neighbouring records. Each term is stored once, with one byte for each record that
// has it, so the index is much smaller than the text.
import { getOrAdd } from "../../../libs/collections.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../../../libs/text/names.ts";

/** It divides a round's slots, so no block spans two rounds. */
export const BLOCK_SIZE = 250;
const END = 255;
const MAX_REPLY_CHARS = 10_000;

export interface Block {
  /** One on each line, after a line break. */
  terms: string;
  /** For each term in turn: the offsets of its records in the block, then END. */
  postings: Uint8Array;
}

export const FIELDS = ["type", "relation", "verdict", "cause"] as const;
export type Field = (typeof FIELDS)[number];

/** A field's term starts with "=", which no word has, and its value is on one line. */
export const fieldTerm = (field: Field, value: string | number): string =>
  `=${field} ${String(value).replace(/\p{Cc}/gu, " ")}`;

export const wordsIn = (text: string): string[] => foldName(text).split(" ").filter(Boolean);

function termsOf({ question, reply, verdict }: Record): string[] {
  const { text, options, expected, secondTurn, facts, type } = question!;
  const texts = [
    ...[text, ...options, expected, secondTurn, reply!.trace, reply!.error],
    ...facts.flatMap(({ subjectLabel, relationLabel, objectLabel }) => [subjectLabel, relationLabel, objectLabel]),
    ...[reply!, reply!.earlier].map((each) => each?.text.slice(0, MAX_REPLY_CHARS)),
  ];
  const relation = facts.at(-1)?.relationLabel ?? "";
  const values = { type, relation, verdict: verdict!.kind, cause: verdict!.cause };
  return [...FIELDS.map((field) => fieldTerm(field, values[field])), ...wordsIn(texts.join(" "))];
}

export function buildBlock(records: Record[]): Block {
  const lists = new Map<string, number[]>();
  for (const record of records) {
    const offset = record.slot % BLOCK_SIZE;
    for (const term of termsOf(record)) {
      const list = getOrAdd(lists, term, () => []);
      if (list.at(-1) !== offset) list.push(offset);
    }
  }
  for (const list of lists.values()) list.push(END);
  return { terms: `\n${[...lists.keys()].join("\n")}\n`, postings: Uint8Array.from([...lists.values()].flat()) };
}

/** The offsets of the records that have a term which holds `part`. */
function offsetsWith({ terms, postings }: Block, part: string, isWord: boolean): Set<number> {
  const offsets = new Set<number>();
  // The line break before a term, and the start of that term's postings.
  let [line, list] = [0, 0];
  for (let found = terms.indexOf(part); found >= 0; found = terms.indexOf(part, terms.indexOf("\n", found + 1))) {
    for (let next = terms.indexOf("\n", line + 1); next <= found; next = terms.indexOf("\n", line + 1)) {
      [line, list] = [next, postings.indexOf(END, list) + 1];
    }
    if (isWord && terms[line + 1] === "=") continue;
    for (let at = list; postings[at] !== END; at++) offsets.add(postings[at]!);
  }
  return offsets;
}

/** The offsets, in order, of the records that have all of these. */
export function matching(block: Block, words: string[], fieldTerms: string[]): number[] {
  const conditions: [string, boolean][] = [
    ...words.map((word): [string, boolean] => [word, true]),
    // Every record has a verdict, so this finds all.
    ...(fieldTerms.length > 0 ? fieldTerms.map((term) => `\n${term}\n`) : ["\n=verdict "]).map(
      (part): [string, boolean] => [part, false],
    ),
  ];
  let left: number[] | undefined;
  for (const [part, isWord] of conditions) {
    const offsets = offsetsWith(block, part, isWord);
    left = left?.filter((offset) => offsets.has(offset)) ?? [...offsets];
    if (left.length === 0) break;
  }
  return left!.sort((a, b) => a - b);
}

/** The values that a field has in these blocks. */
export function valuesOf(blocks: Block[], field: Field): string[] {
  const pattern = new RegExp(`\n=${field} ([^\n]+)`, "g");
  return [...new Set(blocks.flatMap(({ terms }) => Array.from(terms.matchAll(pattern), (match) => match[1]!)))];
}
