import { expect, test } from "vitest";
import { Random } from "../../../libs/random.ts";
import { count } from "../graph/sort.ts";
import { shuffleByWeight } from "./shuffles.ts";

const all = count(3000);
const runs = [all.subarray(0, 1000), all.subarray(1000, 1000), all.subarray(1000)];

function page(from: number, to: number): number[] {
  const factAt = shuffleByWeight(runs, [8, 1, 0.5], new Random(7));
  return Array.from({ length: to - from }, (_, i) => factAt(from + i));
}

test("a weighted shuffle gives each fact once, however it is cut into pages", () => {
  const whole = page(0, 3000);
  expect(whole.toSorted((a, b) => a - b)).toEqual([...all]);
  expect([...page(0, 1), ...page(1, 777), ...page(777, 2999), ...page(2999, 3000)]).toEqual(whole);
});

test("its first facts come in proportion to weight times size", () => {
  expect(page(0, 90).filter((fact) => fact < 1000).length).toBe(80);
});
