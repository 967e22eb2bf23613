// A part is a token. Its context is a list of 32-bit numbers: its position, then the address of the cache slot of each
// token from the first to itself. In a slot, a layer's keys start at `offset`, and its values follow them.
import { addProduct, dot, scratch } from "./vector";

function positionOf(context: usize): usize {
  return load<usize>(context);
}

function slotAt(context: usize, position: usize): usize {
  return load<usize>(context + 4 * position, 4);
}

/** The rotary position embedding, in place. For each position, `turns` has a head's cosines and then its sines. */
export function rotate(
  token: usize,
  vectors: usize,
  contexts: usize,
  contextBytes: usize,
  turns: usize,
  heads: usize,
  headWidth: usize,
): void {
  const half: usize = 2 * headWidth;
  const turn = turns + 4 * headWidth * positionOf(contexts + token * contextBytes);
  for (let head: usize = 0; head < heads; head++) {
    const vector = vectors + 4 * headWidth * (token * heads + head);
    for (let at: usize = 0; at < half; at += 16) {
      const cos = v128.load(turn + at);
      const sin = v128.load(turn + half + at);
      const x = v128.load(vector + at);
      const y = v128.load(vector + half + at);
      v128.store(vector + at, f32x4.sub(f32x4.mul(x, cos), f32x4.mul(y, sin)));
      v128.store(vector + half + at, f32x4.add(f32x4.mul(y, cos), f32x4.mul(x, sin)));
    }
  }
}

/** Copies the token's row into its own slot. */
export function remember(
  token: usize,
  rows: usize,
  contexts: usize,
  contextBytes: usize,
  offset: usize,
  width: usize,
): void {
  const context = contexts + token * contextBytes;
  memory.copy(slotAt(context, positionOf(context)) + offset, rows + 4 * token * width, 4 * width);
}

/** Grouped-query attention. It replaces each query with the mean of the values that it attends to. */
export function attend(
  token: usize,
  queries: usize,
  contexts: usize,
  contextBytes: usize,
  offset: usize,
  heads: usize,
  keyValueHeads: usize,
  headWidth: usize,
): void {
  const context = contexts + token * contextBytes;
  const headBytes: usize = 4 * headWidth;
  for (let head: usize = 0; head < heads; head++) {
    const query = queries + headBytes * (token * heads + head);
    const keys = offset + headBytes * (head / (heads / keyValueHeads));
    const total = weigh(query, context, keys, headWidth);
    memory.fill(query, 0, headBytes);
    for (let position: usize = 0, last = positionOf(context); position <= last; position++) {
      const weight = f32x4.splat(load<f32>(scratch + 4 * position) / total);
      const value = slotAt(context, position) + keys + headBytes * keyValueHeads;
      for (let at: usize = 0; at < headBytes; at += 16) {
        v128.store(query + at, addProduct(v128.load(query + at), weight, v128.load(value + at)));
      }
    }
  }
}

/** Leaves the numerators of the softmax in the scratch memory, and returns their sum. */
function weigh(query: usize, context: usize, keys: usize, headWidth: usize): f32 {
  const length = positionOf(context) + 1;
  const scale: f32 = 1 / Mathf.sqrt(f32(headWidth));
  let largest = f32(-Infinity);
  for (let position: usize = 0; position < length; position++) {
    const score = scale * dot(query, slotAt(context, position) + keys, headWidth);
    store<f32>(scratch + 4 * position, score);
    if (score > largest) largest = score;
  }
  let total: f32 = 0;
  for (let at = scratch; at < scratch + 4 * length; at += 4) {
    const weight = Mathf.exp(load<f32>(at) - largest);
    store<f32>(at, weight);
    total += weight;
  }
  return total;
}
