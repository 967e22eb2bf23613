import fc from "fast-check";
import { expect, test } from "vitest";
import { permutation, Random } from "./random.ts";

test("a permutation visits every place once", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 600 }), fc.string(), (size, seed) => {
      const places = Array.from({ length: size }, (_, place) => place);
      expect(places.map(permutation(size, new Random(seed))).sort((a, b) => a - b)).toEqual(places);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("over seeds, every item is as likely to come first", () => {
  const firsts = Array(10).fill(0);
  for (let seed = 0; seed < 10_000; seed++) firsts[permutation(10, new Random(seed))(0)]++;
  expect(Math.min(...firsts)).toBeGreaterThan(880);
  expect(Math.max(...firsts)).toBeLessThan(1120);
});
