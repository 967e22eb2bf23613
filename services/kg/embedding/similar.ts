import { WIDTH } from "./quate.ts";

/** Scales each vector to unit length, in place, so that a dot product is a cosine. */
export function normalise(vectors: Float32Array): Float32Array {
  for (let start = 0; start < vectors.length; start += WIDTH) {
    const row = vectors.subarray(start, start + WIDTH);
    const length = Math.sqrt(row.reduce((total, value) => total + value * value, 0)) || 1;
    for (let i = 0; i < WIDTH; i++) row[i]! /= length;
  }
  return vectors;
}

/** The `count` candidates nearest to `entity`, the nearest first. The entity itself is left out. */
export function nearest(vectors: Float32Array, entity: number, candidates: Uint32Array, count: number): number[] {
  const query = vectors.subarray(entity * WIDTH, (entity + 1) * WIDTH);
  const best: { candidate: number; cosine: number }[] = [];
  for (const candidate of candidates) {
    if (candidate === entity) continue;
    let cosine = 0;
    for (let i = 0, at = candidate * WIDTH; i < WIDTH; i++) cosine += query[i]! * vectors[at + i]!;
    if (best.length === count && cosine <= best[count - 1]!.cosine) continue;
    best.splice(best.findLastIndex((other) => other.cosine >= cosine) + 1, 0, { candidate, cosine });
    if (best.length > count) best.pop();
  }
  return best.map(({ candidate }) => candidate);
}
