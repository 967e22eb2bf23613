import * as z from "zod";

export interface LlamaConfig {
  layers: number;
  width: number;
  feedForwardWidth: number;
  heads: number;
  keyValueHeads: number;
  headWidth: number;
  vocabulary: number;
  normEpsilon: number;
  ropeTheta: number;
  tiedEmbeddings: boolean;
  contextLength: number;
  stopTokens: number[];
}

/** Every token's keys and values are kept, and WebAssembly has 4 GB in all. */
const MAX_CONTEXT = 2048;

const count = z.int().positive();
/** The kernel works on four numbers at a time, in each half of a head. */
const WIDTH_STEP = 8;
const width = count.multipleOf(WIDTH_STEP);

// Variants that the kernel does not compute are refused: they would run, and answer nonsense.
const schema = z
  .object({
    model_type: z.literal("llama"),
    hidden_act: z.literal("silu").optional(),
    attention_bias: z.literal(false).optional(),
    mlp_bias: z.literal(false).optional(),
    rope_interleaved: z.literal(false).optional(),
    rope_scaling: z.null().optional(),
    rope_parameters: z.object({ rope_type: z.literal("default"), rope_theta: z.number().positive() }).optional(),
    rope_theta: z.number().positive().default(10_000),
    num_hidden_layers: count,
    hidden_size: width,
    intermediate_size: width,
    num_attention_heads: count,
    num_key_value_heads: count.optional(),
    head_dim: width.nullish(),
    vocab_size: count,
    max_position_embeddings: count,
    rms_norm_eps: z.number().positive(),
    tie_word_embeddings: z.boolean().default(false),
    eos_token_id: z.union([z.int(), z.array(z.int())]),
  })
  .refine((json) => json.head_dim || json.hidden_size % (WIDTH_STEP * json.num_attention_heads) === 0, {
    path: ["num_attention_heads"],
  })
  .refine((json) => json.num_attention_heads % (json.num_key_value_heads ?? 1) === 0, {
    path: ["num_key_value_heads"],
  });

export function parseLlamaConfig(json: unknown): LlamaConfig {
  const { data, error } = schema.safeParse(json);
  if (error) {
    const fields = error.issues.map(({ path }) => path.join(".")).join(", ");
    throw new Error(`only the plain Llama architecture runs locally, and config.json differs in ${fields}`);
  }
  return {
    layers: data.num_hidden_layers,
    width: data.hidden_size,
    feedForwardWidth: data.intermediate_size,
    heads: data.num_attention_heads,
    keyValueHeads: data.num_key_value_heads ?? data.num_attention_heads,
    headWidth: data.head_dim ?? data.hidden_size / data.num_attention_heads,
    vocabulary: data.vocab_size,
    normEpsilon: data.rms_norm_eps,
    ropeTheta: data.rope_parameters?.rope_theta ?? data.rope_theta,
    tiedEmbeddings: data.tie_word_embeddings,
    contextLength: Math.min(data.max_position_embeddings, MAX_CONTEXT),
    stopTokens: [data.eos_token_id].flat(),
  };
}
