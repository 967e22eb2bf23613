// Parses providers' rate limit headers.
import { durationMs, type HeaderReader, numberIn } from "../../../libs/text/waits.ts";

export type Unit = "requests" | "tokens";

/** How much is left, and for how long. Undefined when the provider does not say, or says -1. */
export function allowanceIn(headers: HeaderReader, unit: Unit): { left: number; resetMs: number } | undefined {
  const header = (part: string): unknown =>
    headers.get(`x-ratelimit-${part}-${unit}`) ??
    headers.get(`anthropic-ratelimit-${unit}-${part}`) ??
    (unit === "requests" ? headers.get(`x-ratelimit-${part}`) : undefined);
  const left = numberIn(header("remaining"));
  const resetMs = left >= 0 ? durationMs(header("reset")) : undefined;
  return resetMs === undefined ? undefined : { left, resetMs };
}
