// Finds which of a block's texts have each word. A long reply has thousands of words and most come again and again, so
// they are told apart by their bytes, and each is cut out and folded only once.
import { randomInt } from "node:crypto";
import { getOrAdd, sum } from "../../../libs/collections.ts";
import { foldName } from "../../../libs/text/names.ts";

export const wordsIn = (text: string): string[] => foldName(text).split(" ").filter(Boolean);

/** The bytes at which a text can be cut before it is folded. A stop is none: it decides whether a Σ folds to σ or to ς. */
const CUTS = Uint8Array.from({ length: 256 }, (_, code) =>
  Number(code < 128 && foldName(`aΣ${String.fromCharCode(code)}a`) === "aς a"),
);

const BUCKET_BITS = 17;
/** Unknown to a target, which could otherwise write words that all fall in one bucket. */
const HASH_FACTOR = 2 * randomInt(2 ** 28, 2 ** 29) + 1;

/**
 * A piece is what stands between two cuts. Its row holds the next row of its bucket, where it first stands,
 * and then one bit for each text.
 */
const [NEXT, START, LENGTH, BITS] = [0, 1, 2, 3];
const ROW = BITS + 256 / 32;

function isRepeat(bytes: Uint8Array, first: number, second: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (bytes[first + i] !== bytes[second + i]) return false;
  return true;
}

/** The distinct pieces of some texts, in a hash table. Row 0 stands for none. */
class Pieces {
  /** Where the next row goes. */
  end = ROW;
  #rows = new Int32Array(1024 * ROW);
  readonly #buckets = new Int32Array(2 ** BUCKET_BITS);
  readonly #bytes: Buffer;

  constructor(texts: Map<number, string>) {
    // UTF-8 takes at most three bytes for a code unit.
    this.#bytes = Buffer.allocUnsafe(3 * sum(Array.from(texts.values(), ({ length }) => length)));
    let from = 0;
    for (const [place, text] of texts) {
      const to = from + this.#bytes.write(text, from);
      this.#add(from, to, place);
      from = to;
    }
  }

  textOf(row: number): string {
    const start = this.#rows[row + START]!;
    return this.#bytes.toString("utf8", start, start + this.#rows[row + LENGTH]!);
  }

  /** The places, in order, of the texts that have any of these pieces. */
  placesOf(rows: number[]): number[] {
    const places: number[] = [];
    for (let i = 0; i < ROW - BITS; i++) {
      let bits = 0;
      for (const row of rows) bits |= this.#rows[row + BITS + i]!;
      for (; bits !== 0; bits &= bits - 1) places.push(32 * i + 31 - Math.clz32(bits & -bits));
    }
    return places;
  }

  #add(from: number, to: number, place: number): void {
    const bytes = this.#bytes;
    for (let start = from, end = from; start < to; start = ++end) {
      let hash = 0;
      for (; end < to && CUTS[bytes[end]!] === 0; end++) hash = Math.imul(hash + bytes[end]!, HASH_FACTOR);
      if (end === start) continue;
      const row = this.#rowOf(start, end - start, hash >>> (32 - BUCKET_BITS));
      this.#rows[row + BITS + (place >> 5)]! |= 1 << (place & 31);
    }
  }

  #rowOf(start: number, length: number, bucket: number): number {
    const rows = this.#rows;
    const first = this.#buckets[bucket]!;
    for (let row = first; row > 0; row = rows[row + NEXT]!)
      if (rows[row + LENGTH] === length && isRepeat(this.#bytes, rows[row + START]!, start, length)) return row;
    const row = this.end;
    if (row === rows.length) {
      this.#rows = new Int32Array(2 * row);
      this.#rows.set(rows);
    }
    this.#rows[row + NEXT] = first;
    this.#rows[row + START] = start;
    this.#rows[row + LENGTH] = length;
    this.#buckets[bucket] = row;
    this.end += ROW;
    return row;
  }
}

/** For each word, in the order of first use: the places of the texts that have it. A place is from 0 to 255. */
export function wordLists(texts: Map<number, string>): [word: string, places: number[]][] {
  const pieces = new Pieces(texts);
  const rowsByWord = new Map<string, number[]>();
  for (let row = ROW; row < pieces.end; row += ROW)
    for (const word of wordsIn(pieces.textOf(row))) getOrAdd(rowsByWord, word, () => []).push(row);
  return Array.from(rowsByWord, ([word, rows]) => [word, pieces.placesOf(rows)]);
}
