import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../../libs/random.ts";
import { lossAndGradient, trainQuatE, WIDTH } from "./quate.ts";
import { nearest, normalise } from "./similar.ts";

const blank = (width, count) => ({
  given: new Float64Array(width),
  relation: new Float64Array(width),
  candidates: Array.from({ length: count }, () => new Float64Array(width)),
});

test("the gradient matches finite differences, for either end", () => {
  fc.assert(
    fc.property(fc.nat(), fc.boolean(), (seed, inverse) => {
      const random = new Random(seed);
      const vector = () => new Float64Array(12).map(() => 2 * random.next() - 1);
      const example = { given: vector(), relation: vector(), candidates: [vector(), vector(), vector()], inverse };
      const gradient = blank(12, 3);
      lossAndGradient(example, gradient);
      const parts = ({ given, relation, candidates }) => [given, relation, ...candidates];
      for (const [part, weights] of parts(example).entries()) {
        for (const [i, weight] of [...weights].entries()) {
          const lossAt = (step) => {
            weights[i] = weight + step;
            return lossAndGradient(example, blank(12, 3));
          };
          expect(parts(gradient)[part][i]).toBeCloseTo((lossAt(1e-6) - lossAt(-1e-6)) / 2e-6, 5);
          weights[i] = weight;
        }
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("the score is the Hamilton product with a unit relation, from either end", () => {
  // i ⊗ j = k, and j ⊗ i = -k.
  const [i, j, k] = [1, 2, 3].map((axis) => new Float64Array(4).with(axis, 1));
  const loss = (given, relation, other, inverse) =>
    lossAndGradient({ given, relation, candidates: [other], inverse }, blank(4, 1));
  const lossOfScore = (score) => Math.log1p(Math.exp(-score));
  expect(
    loss(
      i,
      j.map((value) => 5 * value),
      k,
      false,
    ),
  ).toBeCloseTo(lossOfScore(1));
  expect(loss(k, j, i, true)).toBeCloseTo(lossOfScore(1));
  expect(loss(j, i, k, false)).toBeCloseTo(lossOfScore(-1));
});

test("entities with the same facts end up nearest, and training repeats exactly", () => {
  // Thirty members in three clubs; each club has four things that its members like.
  const facts = Array.from({ length: 120 }, (_, fact) => [
    fact >> 2,
    fact % 2,
    30 + 4 * ((fact >> 2) % 3) + (fact % 4),
  ]);
  const [subjects, predicates, objects] = [0, 1, 2].map((part) => Uint32Array.from(facts, (fact) => fact[part]));
  const set = { entityCount: 42, relationCount: 2, subjects, predicates, objects };
  const vectors = trainQuatE(set);
  expect(vectors).toHaveLength(42 * WIDTH);
  expect(trainQuatE(set)).toEqual(vectors);
  normalise(vectors);
  for (const member of [0, 1, 2]) {
    const found = nearest(
      vectors,
      member,
      Uint32Array.from({ length: 42 }, (_, entity) => entity),
      9,
    );
    expect(found.sort((a, b) => a - b)).toEqual(Array.from({ length: 9 }, (_, n) => member + 3 * (n + 1)));
  }
});
