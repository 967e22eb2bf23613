import { builtFile } from "../paths.ts";
import type { LoadOptions } from "./files.ts";
import { startModelWorker } from "./model-worker.ts";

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

/** Runs a sentence transformer, given as a folder or a Hugging Face name, in a worker thread. */
export async function loadSentenceEmbedder(model: string, options: LoadOptions): Promise<Embedder> {
  const worker = await startModelWorker<EmbedRequest, Float32Array[]>(
    builtFile("libs/models/sentence-worker.js"),
    model,
    ["tokenizer_config.json", "tokenizer.json", "onnx/model.onnx"],
    options,
  );
  return {
    embed: (texts) => worker.call({ texts, by: "sentence" }),
    embedWords: (texts) => worker.call({ texts, by: "words" }),
    close: worker.close,
  };
}
