// The pace against limiters of each design, in simulated time.
import { expect, test } from "vitest";
import { Random } from "../../../libs/random.ts";
import { fixedWindow, slidingWindow, tokenBucket } from "../../../test/support/limiters.ts";
import { simulate } from "../../../test/support/simulation.ts";

const DESIGNS = { tokenBucket, smallBucket: (rate) => tokenBucket(rate, 5), fixedWindow, slidingWindow };

async function expectFilled(limiter, limit, scene) {
  const { rate, refused } = await simulate(limiter, scene);
  expect(rate / limit).toBeGreaterThan(0.9);
  expect(refused).toBeLessThan(0.05);
}

test.each(Object.keys(DESIGNS))("a hidden %s is found and filled, by one gateway and by four", async (name) => {
  await expectFilled(DESIGNS[name](8), 8, { questions: 1000, retryAfter: "none" });
  await expectFilled(DESIGNS[name](30), 30, { questions: 1500, replicas: 4 });
});

test.each([
  ["token bucket", tokenBucket(2, 120)],
  ["fixed window", fixedWindow(2, 60)],
  ["sliding window", slidingWindow(2, 60)],
])("so is a %s of a minute", (_, limiter) => expectFilled(limiter, 2, { questions: 1500 }));

test.each([
  [10, 40],
  [40, 10],
])("a limit that changes from %i to %i is followed", async (before, after) => {
  const limiters = [tokenBucket(before), tokenBucket(after)];
  const questions = 3000;
  const { rate, refused } = await simulate((now) => limiters[Number(now > 10_000)](now), { questions });
  const leastSeconds = 10 + (questions - 10 * before) / after;
  expect(leastSeconds / (questions / rate)).toBeGreaterThan(0.65);
  expect(refused).toBeLessThan(0.05);
});

test.each([2, 10, 30])("refusals of %i in 100 calls, whatever the rate, do not bring it to a crawl", async (share) => {
  const random = new Random("refusals");
  expect((await simulate(() => Number(random.below(100) < share), { questions: 1000 })).rate).toBeGreaterThan(25);
});
