// The ways in which providers limit a rate. Each takes the time, and returns 0 or the wait until it would accept.
export type Limiter = (nowMs: number) => number;

export function tokenBucket(perSecond: number, burst = perSecond): Limiter {
  let [tokens, filledAt] = [burst, 0];
  return (now) => {
    tokens = Math.min(burst, tokens + ((now - filledAt) * perSecond) / 1000);
    filledAt = now;
    if (tokens < 1) return ((1 - tokens) * 1000) / perSecond;
    tokens--;
    return 0;
  };
}

export function fixedWindow(perSecond: number, seconds = 1): Limiter {
  let [endsAt, taken] = [0, 0];
  return (now) => {
    if (now >= endsAt) [endsAt, taken] = [(Math.floor(now / 1000 / seconds) + 1) * 1000 * seconds, 0];
    return taken++ < perSecond * seconds ? 0 : endsAt - now;
  };
}

export function slidingWindow(perSecond: number, seconds = 1): Limiter {
  const expiries: number[] = [];
  return (now) => {
    while (expiries[0]! <= now) expiries.shift();
    if (expiries.length >= perSecond * seconds) return expiries[0]! - now;
    expiries.push(now + 1000 * seconds);
    return 0;
  };
}
