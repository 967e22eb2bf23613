import { openSync } from "node:fs";
import { join } from "node:path";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { chunks, groupBy } from "../collections.ts";
import { FileBytes } from "./file-bytes.ts";
import { readOnnxModel, WEIGHTS_PATH } from "./onnx-file.ts";
import type { EmbedRequest } from "./sentence-embedder.ts";
import { loadTokenizer } from "./tokenizer.ts";
import { serveCalls } from "./worker-calls.ts";

const MAX_TOKENS = 256;
const TOKENS_PER_RUN = 256;

// Answers are a few tokens long, which is too little work to share between threads.
env.wasm.numThreads = 1;

await serveCalls(async (folder: string) => {
  const tokenizer = await loadTokenizer(folder);
  // Node closes the file when the thread ends.
  const file = new FileBytes(openSync(join(folder, "onnx/model.onnx"), "r"));
  const { graph, words, wordsInput } = readOnnxModel(file);
  const session = await InferenceSession.create(graph, { externalData: [{ path: WEIGHTS_PATH, data: file }] });

  function idsOf(text: string): number[] {
    const all = tokenizer.encode(text).ids;
    // A shortened text still ends with the separator token.
    return all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
  }

  async function run(rows: number[][]): Promise<Float32Array[]> {
    const ids = rows.flat();
    const shape = [rows.length, rows[0]!.length];
    const tensor = (values: number[]): Tensor => new Tensor("int64", values, shape);
    const outputs = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      ...(session.inputNames.includes("token_type_ids") && { token_type_ids: tensor(ids.map(() => 0)) }),
      ...(words && wordsInput && { [wordsInput]: new Tensor(words.rows(ids), [...shape, words.width]) }),
    });
    const states = outputs[session.outputNames[0]!]!.data as Float32Array;
    const width = states.length / ids.length;
    return rows.map(({ length }, i) => unitMean(states.subarray(i * length * width, (i + 1) * length * width), width));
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
    if (!words) throw new Error("the model has no table of 32-bit word vectors");
    return texts.map((text) =>
      unitMean(words.rows(tokenizer.encode(text, { add_special_tokens: false }).ids), words.width),
    );
  }

  let queue: Promise<unknown> = Promise.resolve();
  // A session runs one batch at a time.
  return ({ texts, by }: EmbedRequest) => {
    const vectors = queue.then(() => (by === "words" ? embedWords(texts) : embedSentences(texts)));
    queue = vectors.catch(() => {});
    return vectors;
  };
});

/** The direction of the mean of the rows of a table. With no rows it is zero. */
function unitMean(table: Float32Array, width: number): Float32Array {
  const sum = new Float64Array(width);
  for (let row = 0; row < table.length; row += width) for (let i = 0; i < width; i++) sum[i]! += table[row + i]!;
  const length = Math.hypot(...sum) || 1;
  return Float32Array.from(sum, (value) => value / length);
}
