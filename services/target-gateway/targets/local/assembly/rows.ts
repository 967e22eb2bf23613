// Operations on each token's own row of numbers. A part is a token.
import { dot, scratch, widenRow } from "./vector";

/** Looks up the token's row of a table of weights. `ids` has the number of each token's row. */
export function embed(token: usize, out: usize, ids: usize, table: usize, weightBytes: usize, width: usize): void {
  const row = table + load<usize>(ids + 4 * token) * width * weightBytes;
  widenRow(out + 4 * token * width, 16, row, weightBytes, width);
}

export function add(token: usize, sums: usize, terms: usize, width: usize): void {
  for (let at: usize = 4 * token * width, end = at + 4 * width; at < end; at += 16) {
    v128.store(sums + at, f32x4.add(v128.load(sums + at), v128.load(terms + at)));
  }
}

/** RMSNorm. */
export function normalise(
  token: usize,
  out: usize,
  states: usize,
  scale: usize,
  weightBytes: usize,
  width: usize,
  epsilon: f32,
): void {
  out += 4 * token * width;
  const state = states + 4 * token * width;
  const factor = f32x4.splat(1 / Mathf.sqrt(dot(state, state, width) / f32(width) + epsilon));
  widenRow(scratch, 16, scale, weightBytes, width);
  for (let at: usize = 0; at < 4 * width; at += 16) {
    v128.store(out + at, f32x4.mul(f32x4.mul(v128.load(state + at), factor), v128.load(scratch + at)));
  }
}

/** SwiGLU: multiplies each value by the SiLU of its gate. */
export function gate(token: usize, values: usize, gates: usize, width: usize): void {
  for (let at: usize = 4 * token * width, end = at + 4 * width; at < end; at += 4) {
    const opening = load<f32>(gates + at);
    store<f32>(values + at, (opening / (1 + Mathf.exp(-opening))) * load<f32>(values + at));
  }
}
