// Rotates the vectors onto their principal axes. No cosine changes, but most of each vector's length moves into its
// first dimensions, so the neighbour search can reject most candidates after reading only those.
import { floatsAt, newKernel, VECTOR_BYTES, WIDTH } from "./kernel.ts";

/** How many vectors the axes are estimated from, and how many are turned at a time. */
const BLOCK = 4096;
/** Rough axes serve nearly as well as exact ones, and are just as much a rotation. */
const ITERATIONS = 12;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < WIDTH; i++) sum += a[i]! * b[i]!;
  return sum;
}

/** Orthonormal axes, the widest first, by orthogonal iteration. */
function axesOf(moments: Float32Array): Float64Array[] {
  // Adding the identity changes no axis, and keeps them all apart where the vectors do not span the space.
  const rows = Array.from({ length: WIDTH }, (_, row) =>
    Float64Array.from(moments.subarray(row * WIDTH, (row + 1) * WIDTH), (value, i) => value + Number(i === row)),
  );
  const spread = (axis: Float64Array): Float64Array => axis.map((_, i) => dot(rows[i]!, axis));
  let axes: Float64Array[] = rows;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    axes = axes.map(spread);
    for (const [place, axis] of axes.entries()) {
      for (const earlier of axes.slice(0, place)) {
        const along = dot(axis, earlier);
        for (let i = 0; i < WIDTH; i++) axis[i]! -= along * earlier[i]!;
      }
      const length = Math.sqrt(dot(axis, axis));
      for (let i = 0; i < WIDTH; i++) axis[i]! /= length;
    }
  }
  const widths = new Map(axes.map((axis) => [axis, dot(axis, spread(axis))]));
  return axes.sort((a, b) => widths.get(b)! - widths.get(a)!);
}

/** Works in place, on vectors at unit length. A graph too small to gain from it is left as it is. */
export function turnToAxes(vectors: Float32Array): Float32Array {
  const stride = Math.floor(vectors.length / WIDTH / BLOCK);
  if (stride < 2) return vectors;
  const kernel = newKernel();
  const [from, to] = [kernel.allocate(BLOCK * VECTOR_BYTES), kernel.allocate(BLOCK * VECTOR_BYTES)];
  const square = kernel.allocate(WIDTH * VECTOR_BYTES);
  const [block, turned] = [floatsAt(kernel, from, BLOCK * WIDTH), floatsAt(kernel, to, BLOCK * WIDTH)];
  const matrix = floatsAt(kernel, square, WIDTH * WIDTH);

  for (let i = 0; i < BLOCK; i++) block.set(vectors.subarray(i * stride * WIDTH, (i * stride + 1) * WIDTH), i * WIDTH);
  kernel.multiply(square, from, from, WIDTH, BLOCK, WIDTH, 4, VECTOR_BYTES);
  for (const [column, axis] of axesOf(matrix).entries()) {
    for (const [row, value] of axis.entries()) matrix[row * WIDTH + column] = value;
  }
  for (let at = 0; at < vectors.length; at += block.length) {
    const part = vectors.subarray(at, at + block.length);
    block.set(part);
    kernel.multiply(to, from, square, BLOCK, WIDTH, WIDTH, VECTOR_BYTES, 4);
    part.set(turned.subarray(0, part.length));
  }
  return vectors;
}
