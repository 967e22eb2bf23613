import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../../libs/random.ts";
import { turnToAxes } from "./axes.ts";
import { WIDTH } from "./kernel.ts";
import { cosine, nearest, nearestToEach, normalise } from "./similar.ts";

/** Vectors around five centres. A small spread makes near ties, and `used` leaves all but some numbers at zero. */
function cloud(size, spread, used, random) {
  const centres = new Float32Array(5 * WIDTH).map(() => random.next() - 0.5);
  const vectors = new Float32Array(size * WIDTH);
  for (let i = 0; i < vectors.length; i++) {
    if (used(i % WIDTH)) vectors[i] = centres[i % centres.length] + spread * (random.next() - 0.5);
  }
  return normalise(vectors);
}

const places = (size) => Array.from({ length: size }, (_, place) => place);

test("a batch finds what a plain sort by cosine finds", async () => {
  const shape = fc.record({
    seed: fc.nat(),
    size: fc.integer({ min: 1, max: 700 }),
    queries: fc.integer({ min: 1, max: 40 }),
    count: fc.constantFrom(1, 3, 10, 200),
    spread: fc.constantFrom(0.002, 0.05, 0.5, 100),
    used: fc.constantFrom(
      () => true,
      (i) => i < 20,
      (i) => i > 100,
      (i) => i % 50 === 0,
    ),
  });
  const property = fc.asyncProperty(shape, async ({ seed, size, queries, count, spread, used }) => {
    const random = new Random(seed);
    const vectors = cloud(size, spread, used, random);
    const candidates = Uint32Array.from(random.shuffle(places(size)).slice(random.below(size)));
    const entities = places(queries).map(() => random.below(size));
    const lists = await nearestToEach(vectors, entities, candidates, count);
    // One entity alone is not sieved.
    expect(lists).toEqual(entities.map((entity) => nearest(vectors, entity, candidates, count)));
    for (const [i, entity] of entities.entries()) {
      const others = [...candidates].filter((other) => other !== entity);
      const best = others.map((other) => cosine(vectors, entity, other)).sort((a, b) => b - a);
      expect(new Set(lists[i]).size).toBe(Math.min(count, others.length));
      expect(lists[i].every((found) => others.includes(found))).toBe(true);
      const errors = lists[i].map((found, rank) => Math.abs(cosine(vectors, entity, found) - best[rank]));
      expect(Math.max(0, ...errors)).toBeLessThan(1e-6);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("of equals the lower place comes first", async () => {
  const vectors = normalise(new Float32Array(300 * WIDTH).fill(1));
  const candidates = Uint32Array.from(places(300).reverse());
  expect(await nearestToEach(vectors, [0, 1, 2, 298], candidates, 2)).toEqual([
    [1, 2],
    [0, 2],
    [0, 1],
    [0, 1],
  ]);
});

test("searches that overlap in time do not disturb each other", async () => {
  const vectors = cloud(6000, 0.5, () => true, new Random(1));
  const search = (entities) => nearestToEach(vectors, entities, Uint32Array.from(places(6000)), 5);
  const [first, second] = [places(1000), places(1000).reverse()];
  const together = await Promise.all([search(first), search(second)]);
  expect(together[0]).toEqual(await search(first));
  expect(together[1]).toEqual(together[0].toReversed());
});

test.each([
  ["fill the space", () => true],
  ["span only a part of it", (i) => i > 100],
])("turning vectors that %s keeps their cosines, and moves their length forward", (_, used) => {
  const before = cloud(9001, 0.3, used, new Random(1));
  const after = turnToAxes(before.slice());
  for (const entity of [0, 4095, 4096, 9000]) {
    for (const other of [entity, 7, 8200])
      expect(cosine(after, entity, other)).toBeCloseTo(cosine(before, entity, other), 5);
    expect(Math.hypot(...after.subarray(entity * WIDTH, entity * WIDTH + 5))).toBeGreaterThan(0.9);
  }
});

test("nothing to search gives nothing", async () => {
  const vectors = cloud(2, 1, () => true, new Random(1));
  expect(nearest(vectors, 0, new Uint32Array(), 5)).toEqual([]);
  expect(nearest(vectors, 0, Uint32Array.of(1), 0)).toEqual([]);
  expect(await nearestToEach(vectors, [], Uint32Array.of(1), 5)).toEqual([]);
});
