// Our embeddings against those of Python's sentence-transformers.
import { spawnSync } from "node:child_process";
import { DEFAULT_SENTENCE_MODEL, loadSentenceEmbedder } from "../../libs/models/sentence-embedder.ts";
import { readSet } from "./judge.ts";

const SCRIPT = `
import json, sys
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
print(json.dumps(model.encode(json.load(sys.stdin), normalize_embeddings=True).tolist()))`;

export async function run(data: string): Promise<void> {
  const rows = readSet(data, "evouna-nq").filter((_, i) => i % 139 === 0);
  const texts = [
    ...rows.flatMap(({ response, gold }) => [response, gold![0]!]),
    "Zürich",
    "東京 🗼",
    "word ".repeat(400),
  ];
  const input = JSON.stringify(texts);
  const python = spawnSync("python3", ["-c", SCRIPT], { input, encoding: "utf8", maxBuffer: 2 ** 26 });
  if (python.status !== 0) return console.log("Skipped: python3 does not have sentence-transformers.");
  const theirs = JSON.parse(python.stdout) as number[][];
  const embedder = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, {});
  const ours = await embedder.embed(texts);
  await embedder.close();
  const cosines = ours.map((vector, i) => vector.reduce((total, value, j) => total + value * theirs[i]![j]!, 0));
  console.log(`The least cosine over ${texts.length} texts is ${Math.min(...cosines).toFixed(6)}.`);
}
