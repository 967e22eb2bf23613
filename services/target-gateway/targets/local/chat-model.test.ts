import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { loadTokenizer } from "../../../../libs/models/tokenizer.ts";
import { loadChatModel } from "./chat-model.ts";
import { loadPromptEncoder } from "./chat-template.ts";
import { greedyGenerator } from "./generate.ts";
import { type Llama, loadLlama, type Token } from "./llama.ts";
import { Prefixes } from "./prefixes.ts";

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

const TEXT = [3, 1, 4, 1, 5, 9, 2];

/** The scores after each text, when all are read together or, with `stepwise`, a token at a time. */
function scoresAfter(model: Llama, texts: number[][], stepwise = false): Float32Array[] {
  const prefixes = new Prefixes();
  const lasts = texts.map(
    (text) => text.reduce<Token | undefined>((last, id) => prefixes.extend(last, id), undefined)!,
  );
  const unread = prefixes.takeUnread();
  for (const tokens of stepwise ? unread.map((token) => [token]) : [unread]) model.read(tokens);
  return model.logits(lasts);
}

test("the scores are those that ONNX Runtime computes for the same weights", async () => {
  const [scores] = scoresAfter(await loadLlama(tinyLlama(), 1), [TEXT]);
  const expected = [-0.1322, 0.0112, -0.2264, -1.26, -1.0856, 0.0081];
  expect([...scores!.slice(-6)]).toEqual(expected.map((score) => expect.closeTo(score, 3)));
});

test("a text's scores depend neither on its batch nor on the number of threads, bit for bit", async () => {
  const folder = tinyLlama();
  const alone = scoresAfter(await loadLlama(folder, 1), [TEXT], true)[0];
  const model = await loadLlama(folder, 3);
  const others = Array.from({ length: 90 }, (_, i) => [i % 31, i % 7, ...TEXT]);
  // The other threads take a moment to start.
  for (let i = 0; i < 30; i++) expect(scoresAfter(model, [...others, [3, 1, 8], TEXT]).at(-1)).toEqual(alone);
});

test("BF16 and F32 weights give the same scores", async () => {
  const [half, full] = [await loadLlama(tinyLlama({}, "BF16"), 1), await loadLlama(tinyLlama({}, "F32"), 1)];
  expect(scoresAfter(half, [TEXT])).toEqual(scoresAfter(full, [TEXT]));
});

test("what prompts share at their start is read once, and calls that are open together share a step", async () => {
  const folder = tinyLlama();
  const model = await loadLlama(folder, 1);
  const encode = await loadPromptEncoder(folder, await loadTokenizer(folder));
  const read = vi.spyOn(model, "read");
  const generate = greedyGenerator(model);
  await generate(encode("be brief\nwho?"), 1);
  await Promise.all([generate(encode("be brief\nwhat?"), 1), generate(encode("be kind"), 1)]);
  expect(read.mock.calls.map(([tokens]) => tokens.map(({ id }) => CHARACTERS[id]).join(""))).toEqual([
    "<user>be brief\nwho?<bot>",
    "at?<bot>kind<bot>",
  ]);
});

test("calls that need more slots than there are wait, and get the same replies", async () => {
  const model = await loadLlama(tinyLlama(), 1);
  const prompts = Array.from({ length: 12 }, (_, i) => [7, i, ...TEXT]);
  const replies = (llama: Llama) => {
    const generate = greedyGenerator(llama);
    return Promise.all(prompts.map((prompt, i) => generate(prompt, 5 + i)));
  };
  const expected = await replies(model);
  const read = vi.spyOn(model, "read");
  expect(await replies({ ...model, capacity: 64 })).toEqual(expected);
  expect(Math.max(...read.mock.calls.flat(2).map(({ slot }) => slot))).toBeLessThan(64);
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
  [{ num_attention_heads: 16 }, "config.json differs in num_attention_heads"],
  [{ num_key_value_heads: 3 }, "config.json differs in num_key_value_heads"],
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
