import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "onnxruntime-web";
import { afterAll, expect, test, vi } from "vitest";
import { loadTokenizer } from "../../../../libs/models/tokenizer.ts";
import { loadChatModel } from "./chat-model.ts";
import { loadPromptEncoder } from "./chat-template.ts";
import { greedyGenerator } from "./generate.ts";
import { loadLlama } from "./llama.ts";

env.wasm.numThreads = 1;

const root = mkdtempSync(join(tmpdir(), "llama-"));
afterAll(() => rmSync(root, { recursive: true }));

const CHARACTERS = [..."abcdefghijklmnopqrstuvwxyz <>?\n"];
const CONFIG = {
  model_type: "llama",
  num_hidden_layers: 2,
  hidden_size: 64,
  intermediate_size: 48,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: CHARACTERS.length,
  max_position_embeddings: 64,
  rms_norm_eps: 1e-5,
  eos_token_id: [],
};
const LAYER_SHAPES = {
  input_layernorm: [64],
  "self_attn.q_proj": [64, 64],
  "self_attn.k_proj": [32, 64],
  "self_attn.v_proj": [32, 64],
  "self_attn.o_proj": [64, 64],
  post_attention_layernorm: [64],
  "mlp.gate_proj": [48, 64],
  "mlp.up_proj": [48, 64],
  "mlp.down_proj": [64, 48],
};

function randomWeights(dtype: "F32" | "BF16"): Buffer {
  const shapes: Record<string, number[]> = {
    "model.embed_tokens": [CHARACTERS.length, 64],
    "model.norm": [64],
    lm_head: [CHARACTERS.length, 64],
  };
  for (const layer of [0, 1]) {
    for (const [name, shape] of Object.entries(LAYER_SHAPES)) shapes[`model.layers.${layer}.${name}`] = shape;
  }
  let seed = 1;
  // Multiples of 1/128, which both formats hold exactly.
  const random = (): number => {
    seed = (seed * 48271) % 2147483647;
    return ((seed % 129) - 64) / 128;
  };
  const header: Record<string, object> = { __metadata__: { format: "pt" } };
  let data = Buffer.alloc(0);
  for (const [name, shape] of Object.entries(shapes)) {
    const { buffer } = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, random);
    const bytes = new Uint8Array(buffer).filter((_, i) => dtype === "F32" || i % 4 >= 2);
    header[`${name}.weight`] = { dtype, shape, data_offsets: [data.length, data.length + bytes.length] };
    data = Buffer.concat([data, bytes]);
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer), json, data]);
}

/** A Llama with random weights and a token for each character. */
function tinyLlama(changes: object = {}, dtype: "F32" | "BF16" = "BF16"): string {
  const folder = mkdtempSync(join(root, "model-"));
  const write = (file: string, json: object): void => writeFileSync(join(folder, file), JSON.stringify(json));
  write("config.json", { ...CONFIG, ...changes });
  write("tokenizer_config.json", { chat_template: "{% for m in messages %}<user>{{ m.content }}{% endfor %}<bot>" });
  write("tokenizer.json", {
    model: { type: "BPE", vocab: Object.fromEntries(CHARACTERS.map((character, id) => [character, id])), merges: [] },
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: { type: "Fuse" },
  });
  writeFileSync(join(folder, "model.safetensors"), randomWeights(dtype));
  return folder;
}

test("reading on from cached keys and values gives the scores of reading everything at once", async () => {
  const model = await loadLlama(tinyLlama());
  const whole = await model.logits(await model.read([3, 1, 4, 1, 5, 9, 2]));
  const stepwise = await model.logits(await model.read([2], await model.read([1, 5, 9], await model.read([3, 1, 4]))));
  const reordered = await model.logits(await model.read([9, 5, 1, 4, 1, 3, 2]));
  const distance = (other: Float32Array): number => Math.hypot(...whole.map((score, i) => score - other[i]!));
  expect(distance(stepwise)).toBeLessThan(1e-3);
  expect(distance(reordered)).toBeGreaterThan(0.1);
});

test("BF16 and F32 weights give the same scores", async () => {
  const [half, full] = [await loadLlama(tinyLlama({}, "BF16")), await loadLlama(tinyLlama({}, "F32"))];
  expect(await half.logits(await half.read([1, 2]))).toEqual(await full.logits(await full.read([1, 2])));
});

test("a shared first line is read once, and the scores are those of a fresh start, bit for bit", async () => {
  const folder = tinyLlama();
  const model = await loadLlama(folder);
  const encode = await loadPromptEncoder(folder, await loadTokenizer(folder));
  const [read, logits] = [vi.spyOn(model, "read"), vi.spyOn(model, "logits")];
  const generate = greedyGenerator(model);
  await generate(encode("be brief\nwho?"), 1);
  await generate(encode("be brief\nwhat?"), 1);
  expect(read.mock.calls.map(([tokens]) => tokens.map((id) => CHARACTERS[id]).join(""))).toEqual([
    "<user>",
    "be brief\n",
    "who?<bot>",
    "what?<bot>",
  ]);
  await greedyGenerator(model)(encode("be brief\nwhat?"), 1);
  expect(await logits.mock.results[2]!.value).toEqual(await logits.mock.results[1]!.value);
});

test("calls made at once get the replies of calls made in turn, within the limits", async () => {
  const model = await loadChatModel(tinyLlama(), {});
  const ask = (prompt: string, maxTokens = 8) => model.chat(prompt, { maxTokens });
  const [who, why] = await Promise.all([ask("hi\nwho?"), ask("hi\nwhy not?")]);
  expect(who).toEqual({ text: expect.stringMatching(/^.{8}$/s), truncated: true, inputTokens: 18, outputTokens: 8 });
  expect([await ask("hi\nwhy not?"), await ask("hi\nwho?")]).toEqual([why, who]);
  const history = [{ role: "user", content: "hi" } as const];
  expect((await model.chat("hi\nwho?", { maxTokens: 1, history })).inputTokens).toBe(18 + "<user>hi".length);
  expect(await ask("hi\nwho?", 1000)).toMatchObject({ truncated: true, outputTokens: 64 - 18 });
  await expect(ask("a".repeat(64))).rejects.toMatchObject({ code: "invalid_argument" });
  await model.close();
});

test("a stop token ends the reply and is not part of it", async () => {
  const model = await loadChatModel(tinyLlama({ eos_token_id: [...CHARACTERS.keys()] }), {});
  expect(await model.chat("", { maxTokens: 8 })).toEqual({
    text: "",
    truncated: false,
    inputTokens: 11,
    outputTokens: 0,
  });
  await model.close();
});

test.each<[object, string]>([
  [{ model_type: "qwen2" }, "config.json differs in model_type"],
  [{ rope_scaling: { rope_type: "llama3" } }, "config.json differs in rope_scaling"],
  [{ num_hidden_layers: 3 }, "the weights have no model.layers.2."],
])("a model with %j is refused", async (changes, message) => {
  await expect(loadChatModel(tinyLlama(changes), {})).rejects.toMatchObject({
    code: "failed_precondition",
    message: expect.stringContaining(message),
  });
});

test("a cut-off weights file is refused", async () => {
  const folder = tinyLlama();
  truncateSync(join(folder, "model.safetensors"), 50_000);
  await expect(loadChatModel(folder, {})).rejects.toThrow("damaged or incomplete");
});
