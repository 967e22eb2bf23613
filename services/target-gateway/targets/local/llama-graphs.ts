import type { InferenceSession } from "onnxruntime-web";
import type { LlamaConfig } from "./llama-config.ts";
import { OnnxGraph } from "./onnx-graph.ts";
import type { Weights } from "./safetensors.ts";

/** One transformer layer: takes the new tokens' states, one a row, and the keys and values of the tokens before. */
export function compileLayer(config: LlamaConfig, weights: Weights, index: number): Promise<InferenceSession> {
  const { width, feedForwardWidth, heads, keyValueHeads, headWidth } = config;
  const graph = new OnnxGraph();
  const weight = (name: string, shape: number[]): string =>
    graph.weights(weights.read(`model.layers.${index}.${name}.weight`, shape), shape);
  const linear = (x: string, name: string, from: number, to: number): string =>
    project(graph, x, weight(name, [to, from]));
  const batchAxis = graph.integers([0]);

  function attention(x: string): string {
    const split = (name: string, count: number): string =>
      graph.apply("Unsqueeze", [linear(x, `self_attn.${name}`, width, count * headWidth), batchAxis]);
    const [mixed, keys, values] = graph.applyMany(
      "com.microsoft:GroupQueryAttention",
      [
        split("q_proj", heads),
        split("k_proj", keyValueHeads),
        split("v_proj", keyValueHeads),
        graph.input("pastKeys"),
        graph.input("pastValues"),
        graph.input("lastPosition", "int32"),
        graph.input("length", "int32"),
        graph.input("cos"),
        graph.input("sin"),
      ],
      3,
      { num_heads: heads, kv_num_heads: keyValueHeads, do_rotary: 1 },
    );
    graph.output("keys", keys!);
    graph.output("values", values!);
    return linear(graph.apply("Squeeze", [mixed!, batchAxis]), "self_attn.o_proj", heads * headWidth, width);
  }

  function feedForward(x: string): string {
    const gate = linear(x, "mlp.gate_proj", width, feedForwardWidth);
    const silu = graph.apply("Mul", [gate, graph.apply("Sigmoid", [gate])]);
    const gated = graph.apply("Mul", [silu, linear(x, "mlp.up_proj", width, feedForwardWidth)]);
    return linear(gated, "mlp.down_proj", feedForwardWidth, width);
  }

  const residual = (x: string, norm: string, block: (x: string) => string): string =>
    graph.apply("Add", [x, block(rmsNorm(graph, config, x, weight(norm, [width])))]);

  const attended = residual(graph.input("states"), "input_layernorm", attention);
  graph.output("nextStates", residual(attended, "post_attention_layernorm", feedForward));
  return graph.compile();
}

/** From a token's last state to a score for each token that could follow. `unembedding` has a row for each. */
export function compileHead(
  config: LlamaConfig,
  weights: Weights,
  unembedding: Float32Array,
): Promise<InferenceSession> {
  const { width, vocabulary } = config;
  const graph = new OnnxGraph();
  const scale = graph.weights(weights.read("model.norm.weight", [width]), [width]);
  const normal = rmsNorm(graph, config, graph.input("state"), scale);
  graph.output("logits", project(graph, normal, graph.weights(unembedding, [vocabulary, width])));
  return graph.compile();
}

/** Checkpoints store a matrix with one row for each output. */
const project = (graph: OnnxGraph, x: string, matrix: string): string =>
  graph.apply("Gemm", [x, matrix], { transB: 1 });

const rmsNorm = (graph: OnnxGraph, config: LlamaConfig, x: string, scale: string): string =>
  graph.apply("SimplifiedLayerNormalization", [x, scale], { axis: -1, epsilon: { float: config.normEpsilon } });
