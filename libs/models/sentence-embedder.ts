import { lazy } from "../async.ts";
import { unavailable } from "../errors.ts";
import { builtFile } from "../paths.ts";
import { type LoadOptions, modelFolder } from "./files.ts";
import { startModelWorker } from "./model-worker.ts";
import { isPinned } from "./pins.ts";
import type { WorkerClient } from "./worker-calls.ts";

export { DEFAULT_SENTENCE_MODEL } from "./pins.ts";

export interface EmbedRequest {
  texts: string[];
  by: "sentence" | "words";
}

export interface Embedder {
  /** One vector of unit length for each text, so that a dot product is a cosine. */
  embed(texts: string[]): Promise<Float32Array[]>;
  /** The mean of the model's fixed word vectors, which know nothing of context or order. */
  embedWords(texts: string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/**
 * Runs a sentence transformer, given as a folder or a Hugging Face name, in a worker thread. Many hunts never need a
 * vector, so a model whose pins show that it will load takes no memory until the first call.
 */
export async function loadSentenceEmbedder(model: string, options: LoadOptions): Promise<Embedder> {
  const folder = await modelFolder(model, ["tokenizer_config.json", "tokenizer.json", "onnx/model.onnx"], options);
  let started: Promise<WorkerClient<EmbedRequest, Float32Array[]>> | undefined;
  const start = lazy(() => {
    started = startModelWorker(builtFile("libs/models/sentence-worker.js"), model, folder, options);
    return started;
  });
  if (!isPinned(model)) await start();

  async function call(request: EmbedRequest): Promise<Float32Array[]> {
    const worker = await start().catch((error: unknown) => {
      throw unavailable("The embedding model", error);
    });
    return worker.call(request);
  }

  return {
    embed: (texts) => call({ texts, by: "sentence" }),
    embedWords: (texts) => call({ texts, by: "words" }),
    close: async () => (await started?.catch(() => undefined))?.close(),
  };
}
