// QuatE's score and its derivatives. Every `usize` here is the address of a vector.
import { add, dot, dot4, mul, PART, ROW, sub } from "./vector";

const rotated = memory.data(i32(ROW), 16);

/** -(head ⊗ relation) · tail, with each of the relation's quaternions at unit length. The sign is the authors'. */
export function score(head: usize, relation: usize, tail: usize): f32 {
  rotate(rotated, head, relation);
  return dot(rotated, tail);
}

/** -1 over the length of each of four quaternions. */
function scaleAt(at: usize): v128 {
  const p = v128.load(at);
  const q = v128.load(at, PART);
  const u = v128.load(at, 2 * PART);
  const v = v128.load(at, 3 * PART);
  return f32x4.div(f32x4.splat(-1), f32x4.sqrt(dot4(p, q, u, v, p, q, u, v)));
}

/** out = -(head ⊗ unit relation), whose dot product with a tail is the score. */
export function rotate(out: usize, head: usize, relation: usize): void {
  for (let at: usize = 0; at < PART; at += 16) {
    const scale = scaleAt(relation + at);
    const a = v128.load(head + at);
    const b = v128.load(head + at, PART);
    const c = v128.load(head + at, 2 * PART);
    const d = v128.load(head + at, 3 * PART);
    const p = v128.load(relation + at);
    const q = v128.load(relation + at, PART);
    const u = v128.load(relation + at, 2 * PART);
    const v = v128.load(relation + at, 3 * PART);
    v128.store(out + at, mul(scale, sub(sub(mul(a, p), mul(b, q)), add(mul(c, u), mul(d, v)))));
    v128.store(out + at, mul(scale, add(add(mul(a, q), mul(b, p)), sub(mul(c, v), mul(d, u)))), PART);
    v128.store(out + at, mul(scale, add(sub(mul(a, u), mul(b, v)), add(mul(c, p), mul(d, q)))), 2 * PART);
    v128.store(out + at, mul(scale, add(add(mul(a, v), mul(b, u)), sub(mul(d, p), mul(c, q)))), 3 * PART);
  }
}

/** Given `pull`, a gradient by the result of `rotate`, writes the gradients by its head and its relation. */
export function unrotate(byHead: usize, byRelation: usize, head: usize, relation: usize, pull: usize): void {
  for (let at: usize = 0; at < PART; at += 16) {
    const scale = scaleAt(relation + at);
    const w = v128.load(pull + at);
    const x = v128.load(pull + at, PART);
    const y = v128.load(pull + at, 2 * PART);
    const z = v128.load(pull + at, 3 * PART);
    const p = mul(scale, v128.load(relation + at));
    const q = mul(scale, v128.load(relation + at, PART));
    const u = mul(scale, v128.load(relation + at, 2 * PART));
    const v = mul(scale, v128.load(relation + at, 3 * PART));
    v128.store(byHead + at, dot4(w, x, y, z, p, q, u, v));
    v128.store(byHead + at, add(sub(mul(x, p), mul(w, q)), sub(mul(z, u), mul(y, v))), PART);
    v128.store(byHead + at, add(sub(mul(x, v), mul(w, u)), sub(mul(y, p), mul(z, q))), 2 * PART);
    v128.store(byHead + at, sub(add(mul(y, q), mul(z, p)), add(mul(w, v), mul(x, u))), 3 * PART);

    const a = v128.load(head + at);
    const b = v128.load(head + at, PART);
    const c = v128.load(head + at, 2 * PART);
    const d = v128.load(head + at, 3 * PART);
    const dp = dot4(w, x, y, z, a, b, c, d);
    const dq = add(sub(mul(x, a), mul(w, b)), sub(mul(y, d), mul(z, c)));
    const du = sub(add(mul(y, a), mul(z, b)), add(mul(w, c), mul(x, d)));
    const dv = add(sub(mul(x, c), mul(w, d)), sub(mul(z, a), mul(y, b)));
    // The relation is scaled to unit length, so the part of the gradient along it drops out.
    const along = dot4(dp, dq, du, dv, p, q, u, v);
    v128.store(byRelation + at, mul(scale, sub(dp, mul(along, p))));
    v128.store(byRelation + at, mul(scale, sub(dq, mul(along, q))), PART);
    v128.store(byRelation + at, mul(scale, sub(du, mul(along, u))), 2 * PART);
    v128.store(byRelation + at, mul(scale, sub(dv, mul(along, v))), 3 * PART);
  }
}

/** Adds the gradient of N3, `weight` times the sum of the cubed lengths of the vector's quaternions. */
export function penalise(gradient: usize, vector: usize, weight: f32): void {
  for (let at: usize = 0; at < PART; at += 16) {
    const a = v128.load(vector + at);
    const b = v128.load(vector + at, PART);
    const c = v128.load(vector + at, 2 * PART);
    const d = v128.load(vector + at, 3 * PART);
    const factor = mul(f32x4.splat(3 * weight), f32x4.sqrt(dot4(a, b, c, d, a, b, c, d)));
    const to = gradient + at;
    v128.store(to, add(v128.load(to), mul(factor, a)));
    v128.store(to, add(v128.load(to, PART), mul(factor, b)), PART);
    v128.store(to, add(v128.load(to, 2 * PART), mul(factor, c)), 2 * PART);
    v128.store(to, add(v128.load(to, 3 * PART), mul(factor, d)), 3 * PART);
  }
}
