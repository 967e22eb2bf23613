import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { loadTokenizer } from "./tokenizer.ts";
import { serveCalls } from "./worker-calls.ts";

const MAX_TOKENS = 256;

// Answers are a few tokens long, which is too little work to share between threads.
env.wasm.numThreads = 1;

await serveCalls(async (folder: string) => {
  const tokenizer = await loadTokenizer(folder);
  const session = await InferenceSession.create(await readFile(join(folder, "onnx/model.onnx")));

  async function embed(text: string): Promise<Float32Array> {
    const all = tokenizer.encode(text).ids;
    // A shortened text still ends with the separator token.
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const row = (values: number[]): Tensor => new Tensor("int64", values, [1, ids.length]);
    const outputs = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      ...(session.inputNames.includes("token_type_ids") && { token_type_ids: row(ids.map(() => 0)) }),
    });
    return unitMean(outputs[session.outputNames[0]!]!.data as Float32Array, ids.length);
  }

  // One text a run: padding in a batch would let a text's neighbours change the rounding of its vector.
  return async (texts: string[]) => {
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await embed(text));
    return vectors;
  };
});

function unitMean(states: Float32Array, rows: number): Float32Array {
  const sum = new Float64Array(states.length / rows);
  for (let i = 0; i < states.length; i++) sum[i % sum.length]! += states[i]!;
  const length = Math.hypot(...sum);
  return Float32Array.from(sum, (value) => value / length);
}
