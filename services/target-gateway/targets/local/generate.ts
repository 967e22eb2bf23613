import { LRUCache } from "lru-cache";
import { invalid } from "../../../../libs/errors.ts";
import type { KvCache, Llama } from "./llama.ts";

export type Generate = (pieces: number[][], maxTokens: number) => Promise<{ tokens: number[]; truncated: boolean }>;

/** About 170 MB for the default model. */
const CACHED_TOKENS = 2048;

/**
 * Greedy decoding that remembers every piece of a prompt but the last.
 *
 * Rounding depends on how many tokens are read together. Reusing the longest prefix that happens to be cached would
 * let earlier prompts change a reply, so a prompt is read in its own pieces, whether they are cached or not.
 */
export function greedyGenerator(model: Llama): Generate {
  const cache = new LRUCache<string, KvCache>({ maxSize: CACHED_TOKENS, sizeCalculation: ({ length }) => length });

  async function readPrompt(pieces: number[][]): Promise<KvCache> {
    let context: KvCache | undefined;
    for (const [i, piece] of pieces.slice(0, -1).entries()) {
      const key = pieces.slice(0, i + 1).join(";");
      context = cache.get(key) ?? (await model.read(piece, context));
      cache.set(key, context);
    }
    return model.read(pieces.at(-1)!, context);
  }

  return async (pieces, maxTokens) => {
    const { contextLength, stopTokens } = model.config;
    const promptLength = pieces.flat().length;
    if (promptLength >= contextLength) {
      throw invalid(`The prompt has ${promptLength} tokens, but the local model reads at most ${contextLength - 1}.`);
    }
    const limit = Math.min(maxTokens, contextLength - promptLength);
    const tokens: number[] = [];
    let context = await readPrompt(pieces);
    while (tokens.length < limit) {
      if (tokens.length > 0) context = await model.read(tokens.slice(-1), context);
      const token = indexOfLargest(await model.logits(context));
      if (stopTokens.includes(token)) return { tokens, truncated: false };
      tokens.push(token);
    }
    return { tokens, truncated: true };
  };
}

const indexOfLargest = (values: Float32Array): number =>
  values.reduce((best, value, i) => (value > values[best]! ? i : best), 0);
