// Small samples of the benchmark, whose figures are in docs/benchmarks.md.
import { expect, test } from "vitest";
import { CHANGES, NOISES, simulate } from "./simulation.ts";

test.each(Object.entries(NOISES))("noise passes, and a family's wrong prices fail: %s", (name, target) => {
  expect(simulate(target, target, 100, 200).fired).toBeLessThanOrEqual(1);
  const changed = CHANGES["one relation of one family is wrong"](target);
  expect(simulate(target, changed, 20, 200).fired).toBeGreaterThanOrEqual(name.startsWith("a subject's") ? 10 : 17);
});

test("a drop of five points on a noisy target mostly fails", () => {
  const target = NOISES["any verdict may flip"];
  expect(simulate(target, CHANGES["slips on 7% more calls"](target), 40).fired).toBeGreaterThanOrEqual(33);
});
