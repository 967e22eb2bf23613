import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { lazy } from "../async.ts";
import { chunks, groupBy } from "../collections.ts";
import { readWordVectors, withExternalWeights } from "./onnx-file.ts";
import type { EmbedRequest } from "./sentence-embedder.ts";
import { loadTokenizer } from "./tokenizer.ts";
import { serveCalls } from "./worker-calls.ts";

const MAX_TOKENS = 256;
const TOKENS_PER_RUN = 256;

// Answers are a few tokens long, which is too little work to share between threads.
env.wasm.numThreads = 1;

const openSession = (data: Uint8Array, path = "weights"): Promise<InferenceSession> =>
  InferenceSession.create(withExternalWeights(data, path), { externalData: [{ path, data }] });

await serveCalls(async (folder: string) => {
  const tokenizer = await loadTokenizer(folder);
  const modelFile = join(folder, "onnx/model.onnx");
  const session = await openSession(await readFile(modelFile));
  const wordVectors = lazy(async () => readWordVectors(await readFile(modelFile)));

  function idsOf(text: string): number[] {
    const all = tokenizer.encode(text).ids;
    // A shortened text still ends with the separator token.
    return all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
  }

  async function run(rows: number[][]): Promise<Float32Array[]> {
    const ids = rows.flat();
    const tensor = (values: number[]): Tensor => new Tensor("int64", values, [rows.length, rows[0]!.length]);
    const outputs = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      ...(session.inputNames.includes("token_type_ids") && { token_type_ids: tensor(ids.map(() => 0)) }),
    });
    const states = outputs[session.outputNames[0]!]!.data as Float32Array;
    const width = states.length / ids.length;
    return rows.map((row, i) =>
      unitMean(
        states,
        width,
        row.map((_, token) => i * row.length + token),
      ),
    );
  }

  // Only texts of equal length are batched, because padding would make a vector's rounding depend on its batch.
  async function embedSentences(texts: string[]): Promise<Float32Array[]> {
    const rows = texts.map(idsOf);
    const vectors = new Map<number[], Float32Array>();
    for (const [length, alike] of groupBy(rows, (row) => row.length)) {
      for (const some of chunks(alike, Math.ceil(TOKENS_PER_RUN / length))) {
        for (const [i, vector] of (await run(some)).entries()) vectors.set(some[i]!, vector);
      }
    }
    return rows.map((row) => vectors.get(row)!);
  }

  async function embedWords(texts: string[]): Promise<Float32Array[]> {
    const { table, width } = await wordVectors();
    return texts.map((text) => unitMean(table, width, tokenizer.encode(text, { add_special_tokens: false }).ids));
  }

  let queue: Promise<unknown> = Promise.resolve();
  // A session runs one batch at a time.
  return ({ texts, by }: EmbedRequest) => {
    const vectors = queue.then(() => (by === "words" ? embedWords(texts) : embedSentences(texts)));
    queue = vectors.catch(() => {});
    return vectors;
  };
});

/** The direction of the mean of some rows of a table. With no rows it is zero. */
function unitMean(table: Float32Array, width: number, rows: number[]): Float32Array {
  const sum = new Float64Array(width);
  for (const row of rows) for (let i = 0; i < width; i++) sum[i]! += table[row * width + i]!;
  const length = Math.hypot(...sum) || 1;
  return Float32Array.from(sum, (value) => value / length);
}
