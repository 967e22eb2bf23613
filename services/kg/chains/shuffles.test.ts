import { expect, test } from "vitest";
import { Random } from "../../../libs/random.ts";
import { shuffleInTurn, shuffleTogether } from "./shuffles.ts";

/** A fact's hundreds say which run it is of. */
const runs = [40, 0, 1, 7, 7, 2].map((length, run) => Uint32Array.from({ length }, (_, i) => 100 * run + i));
const facts = runs.flatMap((run) => [...run]);
const read = (shuffle, seed) => {
  const factAt = shuffle(runs, new Random(seed));
  return facts.map((_, place) => factAt(place));
};

test.each([shuffleTogether, shuffleInTurn])(
  "%o gives every fact once, in an order that the seed decides",
  (shuffle) => {
    expect(read(shuffle, 1).sort((a, b) => a - b)).toEqual(facts);
    expect(read(shuffle, 1)).toEqual(read(shuffle, 1));
    expect(read(shuffle, 1)).not.toEqual(read(shuffle, 2));
  },
);

test("in turn, no run gives a second fact before each has given one", () => {
  const from = read(shuffleInTurn, 1).map((fact) => Math.floor(fact / 100));
  expect(from.slice(0, 5).sort()).toEqual([0, 2, 3, 4, 5]);
  expect(from.slice(5, 9).sort()).toEqual([0, 3, 4, 5]);
});
