// Parses the many formats in which servers say how long to wait.

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export type HeaderReader = Pick<Headers, "get">;

/** NaN for a header that is missing or is no number. */
export const numberIn = (value: unknown): number =>
  typeof value === "string" && value.trim() ? Number(value) : Number.NaN;

/** Reads "12ms", "6m0s", a number of seconds, a Unix time or a date, as the time from now. */
export function durationMs(value: unknown): number | undefined {
  if (typeof value !== "string" || value.length > 50) return undefined;
  const number = numberIn(value);
  if (number > 1e9) return Math.max((number > 1e12 ? number : number * 1000) - Date.now(), 0);
  if (!Number.isNaN(number)) return number >= 0 ? number * 1000 : undefined;
  if (/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(value)) {
    const parts = [...value.matchAll(/([\d.]+)([a-z]+)/g)];
    return parts.reduce((ms, [, amount, unit]) => ms + Number(amount) * UNIT_MS[unit!]!, 0);
  }
  const date = Date.parse(value);
  return Number.isNaN(date) ? undefined : Math.max(date - Date.now(), 0);
}

export function retryAfterMs(headers: HeaderReader): number | undefined {
  const ms = numberIn(headers.get("retry-after-ms"));
  return ms >= 0 ? ms : durationMs(headers.get("retry-after"));
}
