// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers.
// SplitMix64.
let state: u64 = 0;

export function seedRandom(seed: u32): void {
  state = seed;
}

function next(): u32 {
  state += 0x9e3779b97f4a7c15;
  const mixed = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  return u32(((mixed ^ (mixed >> 27)) * 0x94d049bb133111eb) >> 32);
}

/** A whole number from 0 up to, but not including, `bound`. */
export function below(bound: usize): usize {
  return usize((u64(next()) * u64(bound)) >> 32);
}

/** Uniform between -1 and 1. */
export function signed(): f32 {
  return f32(i32(next())) / 2147483648;
}
