import { expect, test } from "vitest";
import { levelledOff, resolveStoppingRule } from "./stopping.ts";

/** The round after which the hunt stops. */
function stopsAfter(figure, values) {
  const rule = resolveStoppingRule({ when: [figure] });
  const rounds = values.map((value) => (figure === "coverage" ? { reach: value } : { reach: 0, accuracy: value }));
  const last = rounds.findIndex((_, round) => levelledOff(rule, rounds.slice(0, round + 1)) === figure);
  return last < 0 ? undefined : last;
}

test.each([
  ["accuracy", "two flat rounds", [0.7, 0.55, 0.5, 0.45, 0.44, 0.46, 0.3], 5],
  ["accuracy", "one flat round is chance", [0.605, 0.481, 0.444, 0.446, 0.42, 0.373], undefined],
  ["accuracy", "never before round 3", [0.7, 0.7, 0.7, 0.7, 0.7], 3],
  ["accuracy", "an ungraded round says nothing", [0.7, 0.7, 0.7, undefined, 0.7, 0.7], 5],
  ["coverage", "two flat rounds", [0.3, 0.5, 0.6, 0.605, 0.61, 0.7], 4],
  ["coverage", "slow growth on a large graph is still growth", [0.001, 0.002, 0.003, 0.004, 0.005], undefined],
])("%s: %s", (figure, _, values, round) => {
  expect(stopsAfter(figure, values)).toBe(round);
});

test("an unknown figure is refused", () => {
  expect(() => resolveStoppingRule({ when: ["cost"] })).toThrow(/stop-when.*coverage.*accuracy/);
});
