// When each call to a target may start. One pace is shared by all replicas; these are the pure rules that move it.
// The constants were chosen by simulating token buckets, fixed windows and sliding windows, as pace.test.ts does.

export interface Declared {
  requestsPerMinute?: number | undefined;
  tokensPerMinute?: number | undefined;
}

/** Times are on the store's clock, in milliseconds. Rates are calls a second. */
export interface Pace {
  /** The first free moment under the declared limits, and under the learned one. */
  declaredAt: number;
  learnedAt: number;
  /** Goes up with each refusal that is heeded. The refusal of a call that was granted before it is no news. */
  epoch: number;
  /** Where the rate starts after a refusal; 0 while nothing is learned. It climbs from there until the next. */
  floor: number;
  /** The logarithm of the climb over one span. */
  growth: number;
  /** The last refusal that ended a run of accepted calls, and the calls accepted since. */
  markedAt: number;
  accepted: number;
  /** The runs before that, the older ones faded. */
  pastCalls: number;
  pastMs: number;
  /** Refusals in a row. */
  streak: number;
  /** Refusals that came soon, and at a rate that the provider had been taking. */
  surprises: number;
  /** Refusals are not heeded until then. */
  deafUntil: number;
}

/** What one replica has seen since it last touched the pace. */
export interface News {
  sent: number;
  refused: number;
  /** Tokens used beyond what was reserved for their calls; negative for fewer. */
  extraTokens: number;
  /** The newest refusal. */
  refusal?: { epoch: number; retryAfterMs: number | undefined } | undefined;
}

export const NEW_PACE: Pace = {
  ...{ declaredAt: 0, learnedAt: 0, epoch: 0, floor: 0, growth: 0, markedAt: 0, accepted: 0 },
  ...{ pastCalls: 0, pastMs: 0, streak: 0, surprises: 0, deafUntil: 0 },
};

/** A limit that is met at this rate costs few calls, since its first refusal is back before many more have left. */
export const OPENING_RATE = 250;
/** A rate that has climbed this far holds nothing back, and is forgotten. */
const UNBOUNDED_RATE = 20_000;
const FORGET_MS = 600_000;
/** Turns are handed out this far ahead, so that a refusal at one replica soon stops the others. */
const HORIZON_MS = 25;
/** A turn that was missed by less than this is still taken. */
const SLACK_MS = 40;
const [FIRST_HOLD_MS, MAX_HOLD_MS] = [40, 8000];
/** A span is at least this many calls and this long, which bounds the share of calls that probing loses. */
const [SPAN_CALLS, SPAN_SECONDS] = [70, 1.5];
const [MIN_GROWTH, MAX_GROWTH] = [0.008, 2];
const MEMORY_CALLS = 150;
const [SOON_CALLS, MAX_SURPRISES] = [25, 4];
const [DEAF_MS, DEAF_STREAK] = [30_000, 24];

function rateOf({ floor, growth, accepted }: Pace): number {
  if (floor === 0) return Number.POSITIVE_INFINITY;
  const spans = Math.max(accepted, 0) / Math.max(SPAN_CALLS, floor * SPAN_SECONDS);
  // The longer a rate goes unrefused, the likelier it is that the limit was raised.
  return floor * Math.exp(growth * Math.max(spans, spans ** 2));
}

const forget = ({ declaredAt, epoch }: Pace): Pace => ({ ...NEW_PACE, declaredAt, epoch });

/**
 * Whatever its design, a limiter is empty at each refusal. So what it accepted between refusals, over the time between
 * them, is at most its rate; and the rate that it refused is above it. The pace searches between the two.
 */
function heed(pace: Pace, retryAfterMs: number | undefined, now: number): Pace {
  const { floor, accepted, markedAt, streak } = pace;
  const hold = (ms: number): Pace => ({
    ...{ ...pace, epoch: pace.epoch + 1, accepted: 0 },
    learnedAt: Math.max(pace.learnedAt, now + ms),
  });
  const backoff = Math.min(FIRST_HOLD_MS * 2 ** streak, MAX_HOLD_MS);
  if (floor === 0) {
    return { ...hold(retryAfterMs ?? 4 * backoff), floor: OPENING_RATE, growth: Math.LN2, markedAt: now, streak: 2 };
  }
  // Retry-After counts in whole seconds, so "1" says only that the wait is short.
  if (accepted <= 0) return { ...hold((retryAfterMs !== 1000 && retryAfterMs) || backoff), streak: streak + 1 };

  const refused = rateOf(pace);
  const fade = Math.exp(-accepted / MEMORY_CALLS);
  const ms = Math.max(now - markedAt, 1);
  const [pastCalls, pastMs] = [pace.pastCalls * fade + accepted, pace.pastMs * fade + ms];
  const usual = (1000 * pastCalls) / pastMs;
  const change = accepted >= SPAN_CALLS / 2 ? -1 : Number(accepted < SOON_CALLS && refused < usual * 1.5);
  const surprises = Math.max(pace.surprises + change, 0);
  // Slowing down does not help, so these refusals are not about the rate. Each call is left to its own waits.
  if (surprises > MAX_SURPRISES) return { ...forget(pace), deafUntil: now + DEAF_MS };

  const known = Math.min(Math.max((1000 * accepted) / ms, usual), refused);
  // A few calls measure too little.
  const trust = Math.max(accepted / (accepted + 3), 0.65);
  const next = known ** trust * refused ** (1 - trust) * 0.993;
  const growth = Math.min(Math.max(Math.log(refused / next) / 2, MIN_GROWTH), MAX_GROWTH);
  // A lone refusal means one call too many. Only that call waits as long as it was told.
  return { ...hold(FIRST_HOLD_MS / 2), floor: next, growth, markedAt: now, pastCalls, pastMs, streak: 1, surprises };
}

export function hear(before: Pace, news: News, { tokensPerMinute }: Declared, now: number): Pace {
  const stale = before.floor > 0 && (now - before.learnedAt > FORGET_MS || rateOf(before) > UNBOUNDED_RATE);
  const pace = stale ? forget(before) : { ...before, accepted: before.accepted + news.sent - news.refused };
  if (tokensPerMinute && news.extraTokens !== 0) {
    pace.declaredAt = Math.max(pace.declaredAt, now - SLACK_MS) + (60_000 * news.extraTokens) / tokensPerMinute;
  }
  if (now < pace.deafUntil) {
    // When most calls are refused, it is a limit after all.
    pace.streak = Math.max(pace.streak + 2 * news.refused - news.sent, 0);
    if (pace.streak < DEAF_STREAK) return pace;
  }
  const { refusal } = news;
  if (!refusal) return pace;
  if (pace.floor === 0) return heed(forget(pace), refusal.retryAfterMs, now);
  return refusal.epoch === pace.epoch ? heed(pace, refusal.retryAfterMs, now) : pace;
}

/** Gives turns to the first of some calls, each stated by its tokens, and says how long each must wait. */
export function grant(
  before: Pace,
  calls: readonly number[],
  { requestsPerMinute = Number.POSITIVE_INFINITY, tokensPerMinute = Number.POSITIVE_INFINITY }: Declared,
  now: number,
): { pace: Pace; waits: number[] } {
  const pace = { ...before };
  const gap = 1000 / rateOf(pace);
  const waits: number[] = [];
  for (const tokens of calls) {
    const at = Math.max(pace.declaredAt, pace.learnedAt, now - SLACK_MS);
    if (waits.length > 0 && at - now > waits[0]! + HORIZON_MS) break;
    waits.push(Math.max(at - now, 0));
    pace.declaredAt = at + 60_000 * Math.max(1 / requestsPerMinute, tokens / tokensPerMinute);
    pace.learnedAt = at + gap;
  }
  return { pace, waits };
}
