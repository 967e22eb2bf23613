import { LRUCache } from "lru-cache";
import { chunks } from "../../../libs/collections.ts";

/** Two texts, and what to take off their cosine. */
export type Pair = [text: string, name: string, margin?: number];

/** Between calls of this size, another hunt's texts get their turn. */
const TEXTS_PER_CALL = 64;

/** Compares texts by their vectors, and keeps those that it has made. */
export class Cosines {
  readonly #embed: (texts: string[]) => Promise<Float32Array[]>;
  readonly #cache = new LRUCache<string, Float32Array>({ max: 20_000 });

  constructor(embed: (texts: string[]) => Promise<Float32Array[]>) {
    this.#embed = embed;
  }

  /** For each group of pairs, the highest cosine. */
  async of(groups: Pair[][]): Promise<number[]> {
    const texts = new Set(groups.flat().flatMap((pair) => [pair[0], pair[1]]));
    const vectors = new Map([...texts].map((text) => [text, this.#cache.get(text)]));
    const missing = [...texts].filter((text) => !vectors.get(text));
    for (const some of chunks(missing, TEXTS_PER_CALL)) {
      for (const [i, vector] of (await this.#embed(some)).entries()) {
        vectors.set(some[i]!, vector);
        this.#cache.set(some[i]!, vector);
      }
    }
    const cosine = (a: string, b: string): number => {
      const other = vectors.get(b)!;
      return vectors.get(a)!.reduce((total, value, i) => total + value * other[i]!, 0);
    };
    return groups.map((pairs) => Math.max(...pairs.map(([text, name, margin = 0]) => cosine(text, name) - margin)));
  }
}
