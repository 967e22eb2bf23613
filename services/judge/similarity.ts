import { LRUCache } from "lru-cache";
import type { Embedder } from "../../libs/models/sentence-embedder.ts";
import type { Comparison } from "./verdict.ts";

/** The sentence transformer's view of how near a reply is to an answer. */
export class Similarity {
  readonly #embedder: () => Promise<Embedder>;
  readonly #cache = new LRUCache<string, Float32Array>({ max: 20_000 });

  constructor(embedder: () => Promise<Embedder>) {
    this.#embedder = embedder;
  }

  /** For each comparison, the highest cosine between the reply and one of the names. */
  async of(comparisons: Comparison[]): Promise<number[]> {
    const texts = new Set(comparisons.flatMap(({ reply, names }) => [reply, ...names]));
    const vectors = new Map([...texts].map((text) => [text, this.#cache.get(text)]));
    const missing = [...texts].filter((text) => !vectors.get(text));
    if (missing.length > 0) {
      for (const [i, vector] of (await (await this.#embedder()).embed(missing)).entries()) {
        vectors.set(missing[i]!, vector);
        this.#cache.set(missing[i]!, vector);
      }
    }
    const cosine = (a: string, b: string): number => {
      const other = vectors.get(b)!;
      return vectors.get(a)!.reduce((total, value, i) => total + value * other[i]!, 0);
    };
    return comparisons.map(({ reply, names }) => Math.max(...names.map((name) => cosine(reply, name))));
  }
}
