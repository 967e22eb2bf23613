import { expect, test } from "vitest";
import { throttle } from "./throttle.ts";

test("a caller gets a burst, then the rate, and spends nobody else's", () => {
  let now = 0;
  const count = throttle(10, () => now);
  const passed = (caller) => {
    let calls = 0;
    expect(() => {
      for (; calls < 1000; calls++) count(caller);
    }).toThrow("More than 10 calls a second");
    return calls;
  };
  expect([passed("a"), passed("a"), passed("b")]).toEqual([50, 0, 50]);
  now += 500;
  expect(passed("a")).toBe(5);
  now += 3_600_000;
  expect(passed("a")).toBe(50);
});
