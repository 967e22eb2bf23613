import { builtFile } from "../paths.ts";
import type { LoadOptions } from "./files.ts";
import { startModelWorker } from "./model-worker.ts";

export const DEFAULT_SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2";

export interface Embedder {
  /** One vector of unit length for each text, so that a dot product is a cosine. */
  embed(texts: string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/** Runs a sentence transformer, given as a folder or a Hugging Face name, in a worker thread. */
export async function loadSentenceEmbedder(model: string, options: LoadOptions): Promise<Embedder> {
  const worker = await startModelWorker<string[], Float32Array[]>(
    builtFile("libs/models/sentence-worker.js"),
    model,
    ["tokenizer_config.json", "tokenizer.json", "onnx/model.onnx"],
    options,
  );
  return { embed: worker.call, close: worker.close };
}
