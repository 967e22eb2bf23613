/** This thread's working memory. */
export let scratch: usize = 0;

export function useScratch(address: usize): void {
  scratch = address;
}

export function addProduct(sum: v128, left: v128, right: v128): v128 {
  return f32x4.add(sum, f32x4.mul(left, right));
}

export function sumOfLanes(lanes: v128): f32 {
  const low = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  return low + (f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3));
}

export function dot(left: usize, right: usize, width: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < 4 * width; at += 16) sum = addProduct(sum, v128.load(left + at), v128.load(right + at));
  return sumOfLanes(sum);
}

/** Copies a row of weights as 32-bit floats, in groups of four that are `stride` bytes apart. `width` is a multiple of 8. */
export function widenRow(out: usize, stride: usize, row: usize, weightBytes: usize, width: usize): void {
  const end = row + width * weightBytes;
  if (weightBytes === 4) {
    for (; row < end; row += 16, out += stride) v128.store(out, v128.load(row));
  } else {
    // A bfloat16 is the upper half of a float32.
    const zeros = i16x8.splat(0);
    for (; row < end; row += 16, out += 2 * stride) {
      const halves = v128.load(row);
      v128.store(out, i16x8.shuffle(zeros, halves, 0, 8, 1, 9, 2, 10, 3, 11));
      v128.store(out + stride, i16x8.shuffle(zeros, halves, 4, 12, 5, 13, 6, 14, 7, 15));
    }
  }
}
