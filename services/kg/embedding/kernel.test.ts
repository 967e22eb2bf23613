import { expect, test } from "vitest";
import { floatsAt, newKernel, QUATERNIONS, VECTOR_BYTES, WIDTH } from "./kernel.ts";
import pykeen from "./pykeen-scores.json" with { type: "json" };

// Three entities, then two relations that are not at unit length, then room for two gradients.
const kernel = newKernel();
const rows = Array.from({ length: 7 }, () => kernel.allocate(VECTOR_BYTES));
const vectorAt = (address) => floatsAt(kernel, address, WIDTH);
for (let row = 0; row < 5; row++) {
  // As in test/bench/pykeen/scores.py, where each quaternion's four parts lie together.
  for (let at = 0; at < WIDTH; at++) {
    vectorAt(rows[row])[(at % 4) * QUATERNIONS + (at >> 2)] = (((row * 131 + at * 17) ** 2 % 101) - 50) / 64;
  }
}
const [head, tail, , relation, , byHead, byRelation] = rows;

function expectGradient(gradient, address, measure) {
  const vector = vectorAt(address);
  for (const [i, weight] of [...vector].entries()) {
    const measureAt = (step) => {
      vector[i] = weight + step;
      return measure();
    };
    expect(vectorAt(gradient)[i]).toBeCloseTo((measureAt(0.002) - measureAt(-0.002)) / 0.004, 2);
    vector[i] = weight;
  }
}

test("the score is PyKEEN's on the same weights", () => {
  expect(pykeen.scores).toHaveLength(18);
  for (const [subject, predicate, object, score] of pykeen.scores) {
    expect(kernel.score(rows[subject], rows[3 + predicate], rows[object])).toBeCloseTo(score, 4);
  }
});

test("the score's gradients match finite differences", () => {
  kernel.unrotate(byHead, byRelation, head, relation, tail);
  const score = () => kernel.score(head, relation, tail);
  expectGradient(byHead, head, score);
  expectGradient(byRelation, relation, score);
});

test("the penalty's gradient is that of the quaternions' cubed lengths", () => {
  vectorAt(byHead).fill(0);
  kernel.penalise(byHead, head, 0.5);
  const vector = vectorAt(head);
  const lengthAt = (_, i) => Math.hypot(...[0, 1, 2, 3].map((part) => vector[part * QUATERNIONS + i]));
  const lengths = () => Array.from({ length: QUATERNIONS }, lengthAt);
  expectGradient(byHead, head, () => lengths().reduce((sum, length) => sum + 0.5 * length ** 3, 0));
});
