import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { type InferenceSession, Tensor } from "onnxruntime-web";
import { readJson } from "../../../../libs/models/tokenizer.ts";
import { type LlamaConfig, parseLlamaConfig } from "./llama-config.ts";
import { compileHead, compileLayer } from "./llama-graphs.ts";
import { readSafetensors, type Weights } from "./safetensors.ts";

/** The KV cache of the tokens read so far. It is immutable, so it can be continued many times. */
export interface KvCache {
  length: number;
  layers: { pastKeys: Tensor; pastValues: Tensor }[];
  lastState: Float32Array;
}

export interface Llama {
  config: LlamaConfig;
  read(tokens: number[], before?: KvCache): Promise<KvCache>;
  /** A score for each token that could come next. */
  logits(context: KvCache): Promise<Float32Array>;
}

/** At four bytes each, more would not fit in WebAssembly's 4 GB beside the working memory. */
const MAX_PARAMETERS = 750e6;

/** Runs a Llama checkpoint (config.json and model.safetensors) on ONNX Runtime. */
export async function loadLlama(folder: string): Promise<Llama> {
  const config = parseLlamaConfig(await readJson(folder, "config.json"));
  const descriptor = openSync(join(folder, "model.safetensors"), "r");
  try {
    return await assemble(config, readSafetensors(descriptor));
  } finally {
    closeSync(descriptor);
  }
}

async function assemble(config: LlamaConfig, weights: Weights): Promise<Llama> {
  if (weights.parameters > MAX_PARAMETERS) {
    throw new Error(`it has more than ${MAX_PARAMETERS / 1e6} million parameters, so it needs a model server`);
  }
  const { width, vocabulary, keyValueHeads, headWidth } = config;
  const embedding = weights.read("model.embed_tokens.weight", [vocabulary, width]);
  const unembedding = config.tiedEmbeddings ? embedding : weights.read("lm_head.weight", [vocabulary, width]);
  const head = await compileHead(config, weights, unembedding);

  // A session copies its weights as it loads. With one for each layer, the whole model is never in memory twice.
  const sessions: InferenceSession[] = [];
  for (let i = 0; i < config.layers; i++) sessions.push(await compileLayer(config, weights, i));

  const [cos, sin] = [rotaryTable(config, Math.cos), rotaryTable(config, Math.sin)];
  const nothing = new Tensor(new Float32Array(0), [1, keyValueHeads, 0, headWidth]);

  function embed(tokens: number[]): Tensor {
    const rows = new Float32Array(tokens.length * width);
    for (const [i, token] of tokens.entries())
      rows.set(embedding.subarray(token * width, (token + 1) * width), i * width);
    return new Tensor(rows, [tokens.length, width]);
  }

  return {
    config,
    async read(tokens, before) {
      const length = (before?.length ?? 0) + tokens.length;
      const positions = {
        length: new Tensor(Int32Array.of(length), []),
        lastPosition: new Tensor(Int32Array.of(length - 1), [1]),
        cos: cos(length),
        sin: sin(length),
      };
      const layers: KvCache["layers"] = [];
      let states = embed(tokens);
      for (const [i, session] of sessions.entries()) {
        const past = before?.layers[i] ?? { pastKeys: nothing, pastValues: nothing };
        const { nextStates, keys, values } = await session.run({ states, ...past, ...positions });
        states = nextStates!;
        layers.push({ pastKeys: keys!, pastValues: values! });
      }
      return { length, layers, lastState: (states.data as Float32Array).slice(-width) };
    },
    async logits({ lastState }) {
      const { logits } = await head.run({ state: new Tensor(lastState, [1, width]) });
      return logits!.data as Float32Array;
    },
  };
}

/** The rotary position embedding's cosines or sines, for the first `length` positions. */
function rotaryTable(config: LlamaConfig, wave: (angle: number) => number): (length: number) => Tensor {
  const pairs = config.headWidth / 2;
  const table = Float32Array.from({ length: config.contextLength * pairs }, (_, i) =>
    wave(Math.floor(i / pairs) / config.ropeTheta ** ((i % pairs) / pairs)),
  );
  return (length) => new Tensor(table.subarray(0, length * pairs), [length, pairs]);
}
