import { LRUCache } from "lru-cache";
import { Fault } from "../errors.ts";

const MAX_CALLERS = 10_000;
/** A caller may save up this many seconds' calls for a burst. */
const BURST_SECONDS = 5;

/** Over HTTP its status is 429, where a message that is too large has 413. */
export class Throttled extends Fault {
  constructor(perSecond: number) {
    super(
      "resource_exhausted",
      `More than ${perSecond} calls a second. Call less often, or raise --caller-requests-per-second.`,
    );
  }
}

/** Counts a call against its caller's token bucket, and throws when that is empty. */
export function throttle(perSecond: number, now = (): number => performance.now()): (caller: string) => void {
  const buckets = new LRUCache<string, { left: number; at: number }>({ max: MAX_CALLERS });
  const full = perSecond * BURST_SECONDS;
  return (caller) => {
    const at = now();
    const bucket = buckets.get(caller) ?? { left: full, at };
    const left = Math.min(full, bucket.left + ((at - bucket.at) / 1000) * perSecond);
    if (left < 1) throw new Throttled(perSecond);
    buckets.set(caller, { left: left - 1, at });
  };
}
