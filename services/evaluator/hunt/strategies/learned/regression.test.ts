import { expect, test } from "vitest";
import { Random } from "../../../../../libs/random.ts";
import { fit, sigmoid } from "./regression.ts";

test("it recovers the weights that made the data", () => {
  const random = new Random("fit");
  const examples = Array.from({ length: 4000 }, () => {
    const values = [1, 4 * random.next() - 2, random.below(2)];
    return {
      features: [0, 1, 2],
      values,
      outcome: Number(random.next() < sigmoid(-1 + 0.8 * values[1] + 1.5 * values[2])),
    };
  });
  const weights = fit(examples, Array(3).fill({ mean: 0, variance: 100 }));
  for (const [i, weight] of [-1, 0.8, 1.5].entries()) expect(Math.abs(weights[i] - weight)).toBeLessThan(0.15);
});

test("a weight with no evidence stays at its prior, and one with only errors stays finite", () => {
  const errors = Array(50).fill({ features: [1], values: [1], outcome: 1 });
  const [unseen, weak] = fit(errors, [
    { mean: -0.2, variance: 1 },
    { mean: 0, variance: 1 },
  ]);
  expect(unseen).toBe(-0.2);
  // At the optimum the prior's pull equals the data's.
  expect(weak).toBeCloseTo(50 * (1 - sigmoid(weak)), 6);
});
