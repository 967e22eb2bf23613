import { addProduct, scratch, sumOfLanes, widenRow } from "./vector";

export const ROWS_PER_PART: usize = 32;

/**
 * Multiplies each token's vector by a matrix that has one row for each output. Four rows at a time are widened into the
 * scratch memory and used for every token, so a batch reads the weights from main memory only once.
 */
export function project(
  part: usize,
  out: usize,
  vectors: usize,
  tokens: usize,
  matrix: usize,
  weightBytes: usize,
  rows: usize,
  width: usize,
): void {
  const end = min(rows, (part + 1) * ROWS_PER_PART);
  for (let row = part * ROWS_PER_PART; row < end; row += 4) {
    const count = min<usize>(4, end - row);
    for (let i: usize = 0; i < count; i++) {
      widenRow(scratch + 16 * i, 64, matrix + (row + i) * width * weightBytes, weightBytes, width);
    }
    for (let token: usize = 0; token < tokens; token += 2) {
      // An odd last token is paired with itself.
      const next = min(token + 1, tokens - 1);
      const first = vectors + 4 * token * width;
      const second = vectors + 4 * next * width;
      multiplyTile(out + 4 * (token * rows + row), out + 4 * (next * rows + row), count, first, second, width);
    }
  }
}

/** The four rows in the scratch memory by two vectors. Eight sums and their operands just fit in x86's registers. */
function multiplyTile(outA: usize, outB: usize, count: usize, a: usize, b: usize, width: usize): void {
  let a0 = f32x4.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  for (let rows = scratch, end = rows + 16 * width; rows < end; rows += 64, a += 16, b += 16) {
    const fromA = v128.load(a);
    const fromB = v128.load(b);
    let weights = v128.load(rows, 0);
    a0 = addProduct(a0, weights, fromA);
    b0 = addProduct(b0, weights, fromB);
    weights = v128.load(rows, 16);
    a1 = addProduct(a1, weights, fromA);
    b1 = addProduct(b1, weights, fromB);
    weights = v128.load(rows, 32);
    a2 = addProduct(a2, weights, fromA);
    b2 = addProduct(b2, weights, fromB);
    weights = v128.load(rows, 48);
    a3 = addProduct(a3, weights, fromA);
    b3 = addProduct(b3, weights, fromB);
  }
  storeSums(outA, count, a0, a1, a2, a3);
  storeSums(outB, count, b0, b1, b2, b3);
}

function storeSums(out: usize, count: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  store<f32>(out, sumOfLanes(first));
  if (count > 1) store<f32>(out, sumOfLanes(second), 4);
  if (count > 2) store<f32>(out, sumOfLanes(third), 8);
  if (count > 3) store<f32>(out, sumOfLanes(fourth), 12);
}
