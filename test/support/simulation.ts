// Pacers of several replicas against a limiter, on a clock that jumps from one timer to the next.
import { sleep, yieldToEventLoop } from "../../libs/async.ts";
import { Random } from "../../libs/random.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { NEW_PACE } from "../../services/target-gateway/limits/pace.ts";
import { Pacer } from "../../services/target-gateway/limits/pacer.ts";
import type { Limiter } from "./limiters.ts";

async function inSimulatedTime<T>(work: () => Promise<T>): Promise<T> {
  const real = { setTimeout, clearTimeout, performance };
  const timers = new Set<{ at: number; fire(): void }>();
  let now = 0;
  Object.assign(globalThis, {
    performance: { now: () => now },
    clearTimeout: (timer) => timers.delete(timer),
    setTimeout(fire, ms) {
      const timer = { at: now + ms, fire };
      timers.add(timer);
      return timer;
    },
  });
  try {
    const result = work();
    for (await yieldToEventLoop(); timers.size > 0; await yieldToEventLoop()) {
      let [next] = timers;
      for (const timer of timers) if (timer.at < next.at) next = timer;
      timers.delete(next);
      now = next.at;
      next.fire();
    }
    return await result;
  } finally {
    Object.assign(globalThis, real);
  }
}

export interface Scene {
  questions: number;
  replicas?: number;
  /** About how long a refusal takes to come back. The store takes a fifth as long. */
  lagMs?: number;
  /** Retry-After in whole seconds, to the millisecond, or not at all. */
  retryAfter?: "s" | "ms" | "none";
}

const [CONCURRENCY, LATENCY_MS] = [64, 200];

export const simulate = (limiter: Limiter, { questions, replicas = 1, lagMs = 20, retryAfter = "s" }: Scene) =>
  inSimulatedTime(async () => {
    const random = new Random("lag");
    const lag = (ms: number) => sleep(ms * (0.5 + random.below(100) / 100));
    let pace = NEW_PACE;
    const paces = {
      async update(_, change) {
        await lag(lagMs / 10);
        const changed = change(pace, 1e9 + performance.now());
        pace = changed.pace;
        await lag(lagMs / 10);
        return changed;
      },
    };
    const pacers = Array.from(
      { length: replicas },
      () => new Pacer({ name: "t", key: "t", declared: {}, paces, log: silentLog }),
    );
    let [left, refused, lastAt] = [questions, 0, 0];
    async function ask(pacer: Pacer): Promise<void> {
      for (;;) {
        const turn = (await pacer.turn(10, new AbortController().signal))!;
        await lag(lagMs / 2);
        const wait = limiter(performance.now() + 300);
        if (wait === 0) lastAt = performance.now();
        await lag(wait === 0 ? LATENCY_MS : lagMs / 2);
        if (wait === 0) return turn.used(12);
        refused++;
        const told = { s: Math.ceil(wait / 1000) * 1000, ms: wait, none: undefined }[retryAfter];
        turn.refused(told);
        await sleep(told ?? 500);
      }
    }
    const work = async (_, slot: number) => {
      while (left-- > 0) await ask(pacers[slot % replicas]!);
    };
    await Promise.all(Array.from({ length: CONCURRENCY }, work));
    return { rate: (1000 * questions) / lastAt, refused: refused / (questions + refused) };
  });
