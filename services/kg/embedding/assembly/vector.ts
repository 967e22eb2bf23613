/** A vector holds its quaternions' real parts, then their i, j and k parts, so that four are handled at once. */
const QUATERNIONS: usize = 32;
export const WIDTH: usize = 4 * QUATERNIONS;
/** The bytes of one part, and of a whole vector. */
export const PART: usize = 4 * QUATERNIONS;
export const ROW: usize = 4 * WIDTH;

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

/** a·e + b·f + c·g + d·h in each lane. */
export function dot4(a: v128, b: v128, c: v128, d: v128, e: v128, f: v128, g: v128, h: v128): v128 {
  return add(add(mul(a, e), mul(b, f)), add(mul(c, g), mul(d, h)));
}

export function sumOfLanes(lanes: v128): f32 {
  const pairs = add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** The largest lane, in every lane. */
export function maxOfLanes(lanes: v128): v128 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

export function dot(left: usize, right: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < PART; at += 16) {
    const l = left + at;
    const r = right + at;
    const first = add(mul(v128.load(l), v128.load(r)), mul(v128.load(l, PART), v128.load(r, PART)));
    const third = mul(v128.load(l, 2 * PART), v128.load(r, 2 * PART));
    sum = add(sum, add(first, add(third, mul(v128.load(l, 3 * PART), v128.load(r, 3 * PART)))));
  }
  return sumOfLanes(sum);
}

/** e to each lane, which must not be positive, within 0.01%. It stops at 2^-40, as smaller numbers are slow. */
export function exp(lanes: v128): v128 {
  const power = f32x4.pmax(mul(lanes, f32x4.splat(f32(Math.LOG2E))), f32x4.splat(-40));
  const whole = f32x4.nearest(power);
  const x = mul(sub(power, whole), f32x4.splat(f32(Math.LN2)));
  let series = add(f32x4.splat(1.0 / 6), mul(x, f32x4.splat(1.0 / 24)));
  series = add(f32x4.splat(0.5), mul(x, series));
  series = add(f32x4.splat(1), mul(x, series));
  series = add(f32x4.splat(1), mul(x, series));
  return i32x4.add(series, i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23));
}

/**
 * out = left × right, in blocks of four rows by eight columns that stay in registers. `right` and `out` are dense; the
 * strides of `left`, in bytes, let it be read transposed.
 */
export function multiply(
  out: usize,
  left: usize,
  right: usize,
  rows: usize,
  depth: usize,
  columns: usize,
  rowStride: usize,
  depthStride: usize,
): void {
  const line = columns * 4;
  for (let row: usize = 0; row < rows; row += 4) {
    for (let column: usize = 0; column < line; column += 32) {
      let a0 = f32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      let from = left + row * rowStride;
      for (let at = right + column, stop = at + depth * line; at < stop; at += line, from += depthStride) {
        const low = v128.load(at);
        const high = v128.load(at, 16);
        const a = v128.load32_splat(from);
        a0 = add(a0, mul(a, low));
        a1 = add(a1, mul(a, high));
        const b = v128.load32_splat(from + rowStride);
        b0 = add(b0, mul(b, low));
        b1 = add(b1, mul(b, high));
        const c = v128.load32_splat(from + 2 * rowStride);
        c0 = add(c0, mul(c, low));
        c1 = add(c1, mul(c, high));
        const d = v128.load32_splat(from + 3 * rowStride);
        d0 = add(d0, mul(d, low));
        d1 = add(d1, mul(d, high));
      }
      const to = out + row * line + column;
      storePair(to, a0, a1);
      storePair(to + line, b0, b1);
      storePair(to + 2 * line, c0, c1);
      storePair(to + 3 * line, d0, d1);
    }
  }
}

function storePair(to: usize, low: v128, high: v128): void {
  v128.store(to, low);
  v128.store(to, high, 16);
}

/** Turns `count` vectors, a multiple of four, into `WIDTH` lines of `count` numbers. */
export function transpose(out: usize, vectors: usize, count: usize): void {
  const line = count * 4;
  for (let row: usize = 0; row < count; row += 4) {
    for (let column: usize = 0; column < WIDTH; column += 4) {
      const from = vectors + row * ROW + column * 4;
      const a = v128.load(from);
      const b = v128.load(from, ROW);
      const c = v128.load(from, 2 * ROW);
      const d = v128.load(from, 3 * ROW);
      const to = out + column * line + row * 4;
      storeHalves(to, line, v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 0, 4, 1, 5));
      storeHalves(to + line * 2, line, v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
    }
  }
}

function storeHalves(to: usize, line: usize, left: v128, right: v128): void {
  v128.store(to, v128.shuffle<f64>(left, right, 0, 2));
  v128.store(to + line, v128.shuffle<f64>(left, right, 1, 3));
}
