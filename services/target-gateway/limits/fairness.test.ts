import { expect, test } from "vitest";
import { FairQueue, shareSlots } from "./fairness.ts";

const hunt = (project: string, job: string, held = 0, need = 100, servedAt = 0) => ({
  project,
  job,
  held,
  need,
  servedAt,
});

function shares(free: number, hunts: ReturnType<typeof hunt>[]): Record<string, number> {
  const given = shareSlots(
    free,
    hunts,
    ({ held }) => held,
    ({ need }) => need,
  );
  return Object.fromEntries([...given].map(([{ job }, slots]) => [job, slots]));
}

test("slots are shared among projects first, and what one cannot use goes to the others", () => {
  expect(shares(12, [hunt("a", "a1"), hunt("a", "a2"), hunt("a", "a3"), hunt("b", "b1")])).toEqual({
    a1: 2,
    a2: 2,
    a3: 2,
    b1: 6,
  });
  expect(shares(12, [hunt("a", "a1"), hunt("b", "b1", 0, 2), hunt("c", "c1", 0, 0)])).toEqual({ a1: 10, b1: 2 });
  const many = Array.from({ length: 500 }, (_, i) => hunt("a", `a${i}`));
  expect(shares(64, [...many, hunt("b", "b1")]).b1).toBe(32);
});

test("a freed slot goes to whoever holds the fewest, and then to whoever has waited longest", () => {
  expect(shares(1, [hunt("a", "large", 9), hunt("a", "small", 1)])).toEqual({ small: 1 });
  expect(shares(1, [hunt("a", "a1", 9), hunt("a", "a2"), hunt("b", "b1", 3)])).toEqual({ b1: 1 });
  expect(shares(1, [hunt("a", "recent", 0, 1, 2), hunt("a", "earlier", 0, 1, 1)])).toEqual({ earlier: 1 });
});

test("projects take turns at a rate limit, and so do a project's hunts, however many calls each has waiting", () => {
  const queue = new FairQueue<{ sharer: { project: string; job: string } }>();
  for (const job of "a1 a1 a1 a1 a2 a2 b1 b1 b1".split(" ")) queue.add({ sharer: { project: job[0]!, job } });
  const planned = queue.inTurn().map(({ sharer }) => sharer.job);
  const served: string[] = [];
  while (!queue.isEmpty) {
    const [next] = queue.inTurn();
    served.push(next!.sharer.job);
    queue.delete(next!);
  }
  expect(served.join(" ")).toBe("a1 b1 a2 b1 a1 b1 a2 a1 a1");
  expect(planned).toEqual(served);
});
