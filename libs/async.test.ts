import { expect, test } from "vitest";
import { batchedBy } from "./async.ts";

test("items of one group share a call, and a group that fails takes no other with it", async () => {
  const calls = [];
  const double = batchedBy(
    ({ group }) => group,
    async (items) => {
      calls.push(items.map(({ value }) => value));
      if (items[0].group === "bad") throw new Error("down");
      return items.map(({ value }) => 2 * value);
    },
  );
  const groups = ["a", "bad", "a", "b", "bad"];
  const results = await Promise.allSettled(groups.map((group, value) => double({ group, value })));
  expect(results.map((result) => result.value ?? result.reason.message)).toEqual([0, "down", 4, 6, "down"]);
  expect(calls).toEqual([[0, 2], [1, 4], [3]]);
  expect(await double({ group: "a", value: 5 })).toBe(10);
});
