import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { DEFAULT_SENTENCE_MODEL, type Embedder, loadSentenceEmbedder } from "./sentence-embedder.ts";

let embedder: Embedder;
beforeAll(async () => {
  embedder = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, {});
});
afterAll(() => embedder?.close());

const dot = (a: Float32Array, b: Float32Array): number => a.reduce((sum, value, i) => sum + value * b[i]!, 0);

test("paraphrases are close and unrelated texts are not", async () => {
  const [lovely, sunny, drove] = await embedder.embed([
    "The weather is lovely today.",
    "It's so sunny outside!",
    "He drove to the stadium.",
  ]);
  expect(dot(lovely!, sunny!)).toBeCloseTo(0.666, 3);
  expect(dot(lovely!, drove!)).toBeCloseTo(0.1046, 3);
});

test("the default model is not started until a vector is needed", async () => {
  const progress: string[] = [];
  const idle = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, { onProgress: (message) => progress.push(message) });
  await idle.close();
  expect(progress).toEqual([]);
});

test("every text gets a unit vector, even an empty one", async () => {
  const vectors = await embedder.embed(["", "東京 🗼", "Paris"]);
  expect(vectors.map((vector) => vector.length)).toEqual([384, 384, 384]);
  for (const vector of vectors) expect(dot(vector, vector)).toBeCloseTo(1, 5);
});

test("a vector does not depend on the other texts in the call", async () => {
  const [alone] = await embedder.embed(["Paris"]);
  const [, together] = await embedder.embed(["a much longer text about something else", "Paris"]);
  expect(together).toEqual(alone);
});

test("only the first 256 tokens count, the two special ones included", async () => {
  const after = (words: number) => embedder.embed(["cat", "dog"].map((last) => "word ".repeat(words) + last));
  const [inside, outside] = [await after(253), await after(254)];
  expect(inside[0]).not.toEqual(inside[1]);
  expect(outside[0]).toEqual(outside[1]);
});

test("a damaged model is reported with its folder", async () => {
  const folder = mkdtempSync(join(tmpdir(), "model-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "onnx"));
  for (const file of ["tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"])
    writeFileSync(join(folder, file), "x");
  await expect(loadSentenceEmbedder(folder, {})).rejects.toMatchObject({
    code: "failed_precondition",
    message: `Could not load the model in ${folder}: tokenizer.json is not valid JSON.`,
  });
});
