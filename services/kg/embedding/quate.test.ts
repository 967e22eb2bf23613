import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { WIDTH } from "./kernel.ts";
import { checkSize, EMBEDDING_VERSION, trainQuatE } from "./quate.ts";
import { nearest, normalise } from "./similar.ts";

function setOf(facts, entityCount, relationCount) {
  const [subjects, predicates, objects] = [0, 1, 2].map((part) => Uint32Array.from(facts, (fact) => fact[part]));
  return { entityCount, relationCount, subjects, predicates, objects };
}

// Thirty members in three clubs; each club has four things that its members like.
const LIKES = Array.from({ length: 120 }, (_, fact) => [fact >> 2, fact % 2, 30 + 4 * ((fact >> 2) % 3) + (fact % 4)]);
const CLUBS = setOf(LIKES, 42, 2);

test("entities with the same facts end up nearest", () => {
  const vectors = normalise(trainQuatE(CLUBS).entities);
  const all = Uint32Array.from({ length: 42 }, (_, entity) => entity);
  for (const member of [0, 1, 2]) {
    const found = nearest(vectors, member, all, 9).sort((a, b) => a - b);
    expect(found).toEqual(Array.from({ length: 9 }, (_, n) => member + 3 * (n + 1)));
  }
});

test("a seed gives the same weights on every machine, for as long as the version stands", () => {
  const digest = (training) =>
    createHash("sha256").update(trainQuatE(CLUBS, training).entities).digest("hex").slice(0, 16);
  // If training was changed on purpose, change both.
  expect([EMBEDDING_VERSION, digest()]).toEqual(["quate-3", "f89916114cb9444b"]);
  expect(digest({ seed: 2 })).not.toBe(digest());
});

test("facts about literals change nothing", () => {
  expect(trainQuatE(setOf([[3, 1, 42], ...LIKES, [5, 0, 50]], 42, 2))).toEqual(trainQuatE(CLUBS));
});

test.each([
  ["no entities", [], 0],
  ["only literals", [[0, 0, 1]], 1],
  ["one fact", [[0, 0, 1]], 2],
  ["one entity, related to itself", [[0, 0, 0]], 1],
  ["one hub", Array.from({ length: 300 }, (_, entity) => [entity, 0, 300]), 301],
])("a graph with %s has finite vectors", (_, facts, entityCount) => {
  const { entities } = trainQuatE(setOf(facts, entityCount, 1));
  expect(entities).toHaveLength(entityCount * WIDTH);
  expect(entities.every(Number.isFinite)).toBe(true);
});

test("progress rises to one", () => {
  const notify = Array.from({ length: 2000 }, (_, entity) => [entity, 0, (entity + 1) % 2000]);
  const heard = [];
  trainQuatE(setOf(notify, 2000, 1), { onProgress: (done) => heard.push(done) });
  expect(heard.length).toBeGreaterThan(2);
  expect(heard).toEqual([...new Set(heard)].sort((a, b) => a - b));
  expect(heard.at(-1)).toBe(1);
});

test("a graph beyond the kernel's memory is refused", () => {
  expect(() => checkSize({ ...CLUBS, entityCount: 7_000_000 })).not.toThrow();
  expect(() => checkSize({ ...CLUBS, entityCount: 9_000_000 })).toThrow(/too large to embed/);
});
