import { closeSync, openSync } from "node:fs";
import type { KernelMemory, Matrix } from "./kernel.ts";
import type { LlamaConfig } from "./llama-config.ts";
import { readSafetensors, type Weights } from "./safetensors.ts";

/** A matrix, and the widths of the vectors that it takes and gives. */
export interface Linear {
  matrix: Matrix;
  from: number;
  to: number;
}

export type Layer = Record<"query" | "key" | "value" | "output" | "gate" | "up" | "down", Linear> &
  Record<"attentionNorm" | "feedForwardNorm", Matrix>;

export interface LlamaWeights {
  embedding: Matrix;
  layers: Layer[];
  lastNorm: Matrix;
  unembedding: Linear;
}

/** At four bytes each, more would not fit in WebAssembly's 4 GB beside the working memory. */
const MAX_PARAMETERS = 750e6;

/** Copies a Llama checkpoint's tensors into the kernel's memory. */
export function loadWeights(path: string, config: LlamaConfig, space: KernelMemory): LlamaWeights {
  const descriptor = openSync(path, "r");
  try {
    return loadTensors(readSafetensors(descriptor, space), config);
  } finally {
    closeSync(descriptor);
  }
}

function loadTensors(file: Weights, config: LlamaConfig): LlamaWeights {
  if (file.parameters > MAX_PARAMETERS) {
    throw new Error(`it has more than ${MAX_PARAMETERS / 1e6} million parameters, so it needs a model server`);
  }
  const { width, feedForwardWidth, heads, keyValueHeads, headWidth, vocabulary } = config;
  const norm = (name: string): Matrix => file.load(`${name}.weight`, [width]);
  function linear(name: string, from: number, to: number): Linear {
    return { matrix: file.load(`${name}.weight`, [to, from]), from, to };
  }
  const layer = (name: string): Layer => ({
    attentionNorm: norm(`${name}.input_layernorm`),
    query: linear(`${name}.self_attn.q_proj`, width, heads * headWidth),
    key: linear(`${name}.self_attn.k_proj`, width, keyValueHeads * headWidth),
    value: linear(`${name}.self_attn.v_proj`, width, keyValueHeads * headWidth),
    output: linear(`${name}.self_attn.o_proj`, heads * headWidth, width),
    feedForwardNorm: norm(`${name}.post_attention_layernorm`),
    gate: linear(`${name}.mlp.gate_proj`, width, feedForwardWidth),
    up: linear(`${name}.mlp.up_proj`, width, feedForwardWidth),
    down: linear(`${name}.mlp.down_proj`, feedForwardWidth, width),
  });
  const embedding = linear("model.embed_tokens", width, vocabulary);
  return {
    embedding: embedding.matrix,
    layers: Array.from({ length: config.layers }, (_, i) => layer(`model.layers.${i}`)),
    lastNorm: norm("model.norm"),
    unembedding: config.tiedEmbeddings ? embedding : linear("lm_head", width, vocabulary),
  };
}
