import { join } from "node:path";
import { chunks } from "../../../../libs/collections.ts";
import { readJson } from "../../../../libs/models/tokenizer.ts";
import { type Address, type Contexts, KernelMemory, type Matrix } from "./kernel.ts";
import { type LlamaConfig, parseLlamaConfig } from "./llama-config.ts";
import { type Layer, type Linear, type LlamaWeights, loadWeights } from "./llama-weights.ts";
import { startThreads } from "./threads.ts";

/** A token in a text. Texts that start alike can share their first tokens. */
export interface Token {
  id: number;
  before: Token | undefined;
  position: number;
  /** Where the model keeps the token's keys, values and last state. */
  slot: number;
}

export interface Llama {
  config: LlamaConfig;
  /** How many slots there are. */
  capacity: number;
  /** Fills these tokens' slots. The token before each must have been read already, or come earlier in the list. */
  read(tokens: Token[]): void;
  /** For each of these tokens, which have been read, a score for each id that could come next. */
  logits(tokens: Token[]): Float32Array[];
}

/** With more tokens in a batch, their rows would outgrow the processor's cache. */
const BATCH = 64;
/** The memory for slots, unless one full context needs more. */
const CACHE_BYTES = 256 * 2 ** 20;
const FLOAT = Float32Array.BYTES_PER_ELEMENT;

/** Runs a Llama checkpoint (config.json and model.safetensors). */
export async function loadLlama(folder: string, threads: number): Promise<Llama> {
  const config = parseLlamaConfig(await readJson(folder, "config.json"));
  const space = new KernelMemory();
  return assemble(config, loadWeights(join(folder, "model.safetensors"), config, space), space, threads);
}

function assemble(config: LlamaConfig, weights: LlamaWeights, space: KernelMemory, threads: number): Llama {
  const { width, feedForwardWidth, heads, keyValueHeads, headWidth, vocabulary, contextLength } = config;
  const [queryWidth, keyWidth] = [heads * headWidth, keyValueHeads * headWidth];
  const layerBytes = 2 * keyWidth * FLOAT;
  const lastStateOffset = config.layers * layerBytes;
  const slotBytes = lastStateOffset + width * FLOAT;
  const capacity = Math.max(contextLength, Math.floor(CACHE_BYTES / slotBytes));
  const slots = space.allocate(capacity * slotBytes);
  const addressOf = ({ slot }: Token): Address => slots + slot * slotBytes;

  const rows = (length: number): Address => space.allocate(BATCH * length * FLOAT);
  const [ids, states, normal, change] = [rows(1), rows(width), rows(width), rows(width)];
  const [queries, keys, values] = [rows(queryWidth), rows(keyWidth), rows(keyWidth)];
  const [gates, hidden, scores] = [rows(feedForwardWidth), rows(feedForwardWidth), rows(vocabulary)];
  const contexts: Contexts = [rows(contextLength + 1), (contextLength + 1) * FLOAT];
  const turns = rotaryTable(config, space);

  const scratchBytes = FLOAT * Math.max(4 * width, 4 * queryWidth, 4 * feedForwardWidth, contextLength);
  const thread = startThreads(space, threads, scratchBytes);
  const rowsPerPart: number = thread.kernel.ROWS_PER_PART.value;

  function project(count: number, out: Address, vectors: Address, { matrix, from, to }: Linear): void {
    thread.run("project", Math.ceil(to / rowsPerPart), out, vectors, count, ...matrix, to, from);
  }

  function normalise(count: number, scale: Matrix): void {
    thread.run("normalise", count, normal, states, ...scale, width, config.normEpsilon);
  }

  function attention(count: number, layer: Layer, offset: number): void {
    normalise(count, layer.attentionNorm);
    project(count, queries, normal, layer.query);
    project(count, keys, normal, layer.key);
    project(count, values, normal, layer.value);
    thread.run("rotate", count, queries, ...contexts, turns, heads, headWidth);
    thread.run("rotate", count, keys, ...contexts, turns, keyValueHeads, headWidth);
    thread.run("remember", count, keys, ...contexts, offset, keyWidth);
    thread.run("remember", count, values, ...contexts, offset + keyWidth * FLOAT, keyWidth);
    thread.run("attend", count, queries, ...contexts, offset, heads, keyValueHeads, headWidth);
    project(count, change, queries, layer.output);
    thread.run("add", count, states, change, width);
  }

  function feedForward(count: number, layer: Layer): void {
    normalise(count, layer.feedForwardNorm);
    project(count, gates, normal, layer.gate);
    project(count, hidden, normal, layer.up);
    thread.run("gate", count, hidden, gates, feedForwardWidth);
    project(count, change, hidden, layer.down);
    thread.run("add", count, states, change, width);
  }

  function readBatch(tokens: Token[]): void {
    const count = tokens.length;
    space.integers(ids, count).set(tokens.map(({ id }) => id));
    for (const [i, token] of tokens.entries()) {
      const context = space.integers(contexts[0] + i * contexts[1], token.position + 2);
      context[0] = token.position;
      for (let each: Token | undefined = token; each; each = each.before) context[each.position + 1] = addressOf(each);
    }
    thread.run("embed", count, states, ids, ...weights.embedding, width);
    for (const [i, layer] of weights.layers.entries()) {
      attention(count, layer, i * layerBytes);
      feedForward(count, layer);
    }
    thread.run("remember", count, states, ...contexts, lastStateOffset, width);
  }

  function scoreBatch(tokens: Token[]): Float32Array[] {
    for (const [i, token] of tokens.entries()) {
      space.floats(states + i * width * FLOAT, width).set(space.floats(addressOf(token) + lastStateOffset, width));
    }
    normalise(tokens.length, weights.lastNorm);
    project(tokens.length, scores, normal, weights.unembedding);
    return tokens.map((_, i) => space.floats(scores + i * vocabulary * FLOAT, vocabulary).slice());
  }

  return {
    config,
    capacity,
    read(tokens) {
      for (const batch of chunks(tokens, BATCH)) readBatch(batch);
    },
    logits: (tokens) => [...chunks(tokens, BATCH)].flatMap(scoreBatch),
  };
}

/** For each position, the cosines and then the sines of the rotary position embedding. */
function rotaryTable({ contextLength, headWidth, ropeTheta }: LlamaConfig, space: KernelMemory): Address {
  const address = space.allocate(contextLength * headWidth * FLOAT);
  const table = space.floats(address, contextLength * headWidth);
  const pairs = headWidth / 2;
  for (let position = 0; position < contextLength; position++) {
    for (let pair = 0; pair < pairs; pair++) {
      const angle = position / ropeTheta ** (pair / pairs);
      table[position * headWidth + pair] = Math.cos(angle);
      table[position * headWidth + pairs + pair] = Math.sin(angle);
    }
  }
  return address;
}
