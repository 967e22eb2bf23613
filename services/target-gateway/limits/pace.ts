// Adaptive rate limiting for a target, as pure functions of a state (`Pace`) that all replicas share. The constants
// were chosen by simulating token buckets, fixed windows and sliding windows, as pace.test.ts does.

export interface Declared {
  requestsPerMinute?: number | undefined;
  tokensPerMinute?: number | undefined;
}

/** Times are on the store's clock, in milliseconds. Rates are calls a second. */
export interface Pace {
  /** The earliest time of the next call under the configured limits, and under the learned one. */
  declaredAt: number;
  learnedAt: number;
  /** Incremented on each refusal that is acted on. Refusals of calls from an older epoch are ignored. */
  epoch: number;
  /** Calls allowed in this epoch. */
  granted: number;
  /** Where the rate starts after a refusal; 0 while nothing is learned. It climbs from there until the next. */
  floor: number;
  /** The logarithm of the climb over one span. */
  growth: number;
  /** The time of the last refusal that followed accepted calls, and the calls accepted since. */
  markedAt: number;
  accepted: number;
  /** Totals of earlier periods between refusals, with older ones weighted less. */
  pastCalls: number;
  pastMs: number;
  /** The first refusal asked for a long wait, and nothing has been measured since. */
  replaying: boolean;
  /** Refusals in a row. */
  streak: number;
  /** Counts refusals that came early, at a rate that the provider had accepted before. */
  surprises: number;
  /** Refusals are ignored until this time. */
  deafUntil: number;
}

/** Permission for one call: its epoch, its number within that epoch, and its start time. */
export interface Ticket {
  epoch: number;
  place: number;
  at: number;
}

export interface Refusal extends Ticket {
  retryAfterMs: number | undefined;
}

/** What one replica has observed since it last updated the shared state. */
export interface Feedback {
  sent: number;
  refused: number;
  /** Tokens used beyond what was reserved for their calls; negative for fewer. */
  extraTokens: number;
  /** The first refusal of the newest epoch. */
  refusal?: Refusal | undefined;
}

export const NEW_PACE: Pace = {
  ...{ declaredAt: 0, learnedAt: 0, epoch: 0, granted: 0, floor: 0, growth: 0, markedAt: 0, accepted: 0 },
  ...{ pastCalls: 0, pastMs: 0, replaying: false, streak: 0, surprises: 0, deafUntil: 0 },
};

/** The search starts here after the first refusal, and doubles with each span. */
const OPENING_RATE = 100;
/** At this rate the limit has no effect, and is dropped. */
const UNBOUNDED_RATE = 20_000;
const FORGET_MS = 600_000;
/** Calls are scheduled only this far ahead, so that a refusal at one replica soon stops the others. */
const HORIZON_MS = 25;
/** A call that missed its start time by less than this may still start. */
const SLACK_MS = 40;
const [LONE_HOLD_MS, MAX_HOLD_MS] = [20, 8000];
/** A span is at least this many calls and this long, which bounds the share of calls that probing loses. */
const [SPAN_CALLS, SPAN_SECONDS] = [70, 1.5];
const [MIN_GROWTH, MAX_GROWTH] = [0.008, 2];
const MEMORY_CALLS = 150;
const [SOON_CALLS, MAX_SURPRISES] = [25, 4];
const [DEAF_MS, DEAF_STREAK] = [30_000, 24];

function rateOf({ floor, growth, granted }: Pace): number {
  if (floor === 0) return Number.POSITIVE_INFINITY;
  const spans = granted / Math.max(SPAN_CALLS, floor * SPAN_SECONDS);
  // The longer a rate goes unrefused, the likelier it is that the limit was raised.
  return floor * Math.exp(growth * spans + MIN_GROWTH * spans ** 3);
}

const forget = ({ declaredAt, epoch }: Pace): Pace => ({ ...NEW_PACE, declaredAt, epoch });

/**
 * Any rate limiter is empty when it refuses. So the rate that it accepted between refusals is a lower bound on its
 * limit, and the rate that it refused is an upper bound. This searches between the two.
 */
function search(pace: Pace, place: number, now: number): Pace {
  const { floor, accepted } = pace;
  const refused = rateOf({ ...pace, granted: place });
  const fade = Math.exp(-accepted / MEMORY_CALLS);
  const ms = Math.max(now - pace.markedAt, 1);
  const [pastCalls, pastMs] = [pace.pastCalls * fade + accepted, pace.pastMs * fade + ms];
  const usual = (1000 * pastCalls) / pastMs;
  const change = place >= SPAN_CALLS / 2 ? -1 : Number(place < SOON_CALLS && refused < usual * 1.2);
  const surprises = Math.max(pace.surprises + change, 0);
  // Slowing down does not help, so these refusals are not about the rate. Each call is left to its own waits.
  if (surprises > MAX_SURPRISES) return { ...forget(pace), deafUntil: now + DEAF_MS };

  // A refusal well above the last floor says nothing against that floor.
  const standing = pace.pastMs > 0 ? Math.min(floor, refused / 1.2) : 0;
  const known = Math.min(Math.max((1000 * accepted) / ms, usual, standing), refused);
  // With few accepted calls the measured rate is unreliable, so it gets less weight.
  const trust = Math.max(accepted / (accepted + 3), 0.65);
  const next = known ** trust * refused ** (1 - trust) * 0.993;
  // One stray refusal must not end the search.
  const growth = Math.min(Math.max(Math.log(refused / next) / 2, pace.growth * 0.4, MIN_GROWTH), MAX_GROWTH);
  return { ...pace, floor: next, growth, markedAt: now, accepted: 0, pastCalls, pastMs, replaying: false, surprises };
}

function heed(pace: Pace, { place, at, retryAfterMs }: Refusal, now: number): Pace {
  const { floor, markedAt, streak } = pace;
  const held = (changed: Pace, until: number, inRow: number): Pace => ({
    ...{ ...changed, epoch: pace.epoch + 1, granted: 0, streak: inRow },
    learnedAt: Math.max(pace.learnedAt, until),
  });
  const longWait = (retryAfterMs ?? 0) > 1000;
  if (floor === 0) {
    const opening = { floor: OPENING_RATE, growth: Math.LN2, markedAt: now, replaying: longWait };
    return held({ ...pace, ...opening }, now + (retryAfterMs ?? 8 * LONE_HOLD_MS), 2);
  }
  if (place === 0 || pace.accepted <= 0) {
    const backoff = at + Math.min(2 * LONE_HOLD_MS * 2 ** streak, MAX_HOLD_MS);
    if (retryAfterMs !== 1000) return held(pace, retryAfterMs ? at + retryAfterMs : backoff, streak + 1);
    // Retry-After counts in whole seconds, so "1" says only that the wait ends within a second of the first refusal.
    return held(pace, now - markedAt < 1000 ? Math.min(backoff, markedAt + 1000) : backoff, streak + 1);
  }
  // After the first long wait, a sliding window frees calls only as fast as they first came. That measures nothing.
  const replayed = pace.replaying && !longWait && floor > OPENING_RATE / 4;
  // A single refusal means one call too many. Only that call waits for the full Retry-After.
  return held(replayed ? { ...pace, floor: floor * 0.8 } : search(pace, place, now), at + LONE_HOLD_MS, 1);
}

export function hear(before: Pace, news: Feedback, { tokensPerMinute }: Declared, now: number): Pace {
  const stale = before.floor > 0 && (now - before.learnedAt > FORGET_MS || rateOf(before) > UNBOUNDED_RATE);
  const pace = stale ? forget(before) : { ...before, accepted: before.accepted + news.sent - news.refused };
  if (tokensPerMinute && news.extraTokens !== 0) {
    pace.declaredAt = Math.max(pace.declaredAt, now - SLACK_MS) + (60_000 * news.extraTokens) / tokensPerMinute;
  }
  if (now < pace.deafUntil) {
    // When most calls are refused, it is a limit after all.
    pace.streak = Math.max(pace.streak + 2 * news.refused - news.sent, -4 * DEAF_STREAK);
    if (pace.streak < DEAF_STREAK) return pace;
  }
  const { refusal } = news;
  if (!refusal) return pace;
  if (pace.floor === 0) return heed(forget(pace), refusal, now);
  return refusal.epoch === pace.epoch ? heed(pace, refusal, now) : pace;
}

/** Schedules the waiting calls (given by their tokens) that can start soon. `nextAt` is when to ask again. */
export function grant(
  before: Pace,
  calls: readonly number[],
  { requestsPerMinute = Number.POSITIVE_INFINITY, tokensPerMinute = Number.POSITIVE_INFINITY }: Declared,
  now: number,
): { pace: Pace; tickets: Ticket[]; nextAt: number } {
  const pace = { ...before };
  const tickets: Ticket[] = [];
  const freeAt = (): number => Math.max(pace.declaredAt, pace.learnedAt, now - SLACK_MS);
  for (const tokens of calls) {
    const at = freeAt();
    if (at > now + HORIZON_MS) break;
    pace.declaredAt = at + 60_000 * Math.max(1 / requestsPerMinute, tokens / tokensPerMinute);
    pace.learnedAt = at + 1000 / rateOf(pace);
    tickets.push({ epoch: pace.epoch, place: pace.granted++, at });
  }
  return { pace, tickets, nextAt: freeAt() - HORIZON_MS / 2 };
}
