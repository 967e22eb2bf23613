// The two methods of the paper that compare letters and words.
import { distance } from "fastest-levenshtein";
import { foldName } from "../../../libs/text/names.ts";

/** One less the edit distance, as a share of the longer text. */
export function levenshtein(reply: string, answer: string): number {
  const [a, b] = [foldName(reply), foldName(answer)];
  return 1 - distance(a, b) / Math.max(a.length, b.length, 1);
}

/** The overlap of single words: twice those shared, over the words of both. */
export function unigrams(reply: string, answer: string): number {
  const [a, b] = [new Set(foldName(reply).split(" ")), new Set(foldName(answer).split(" "))];
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size);
}
