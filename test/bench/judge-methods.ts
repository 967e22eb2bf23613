// The other rows of the paper's table 8. Two of them embed every reply, which is slow until the vectors are cached.
import { DEFAULT_SENTENCE_MODEL, loadSentenceEmbedder } from "../../libs/models/sentence-embedder.ts";
import { cached, HEADING, judgeAll, overSplits, readSet, shortAndAll } from "./judge.ts";

const METHODS = ["levenshtein", "ngram", "word-embedding", "sentence-transformer"];
const PAPER_THRESHOLD = 0.6;

export async function run(data: string): Promise<void> {
  const model = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, {});
  const [embedder, evouna] = [cached(model), readSet(data, "evouna-nq")];
  console.log(HEADING);
  for (const method of METHODS) {
    const rows = await judgeAll(embedder, evouna, method);
    console.log(`${method}: ${shortAndAll(rows, overSplits)}`);
    if (method === "sentence-transformer")
      console.log(`${method}, as in the paper: ${shortAndAll(rows, (some) => overSplits(some, PAPER_THRESHOLD))}`);
  }
  await model.close();
}
