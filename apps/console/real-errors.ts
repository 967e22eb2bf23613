// How many real errors a hunt found for what it paid.
import type { Summary } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted } from "../../libs/text/prose.ts";

export interface ErrorRate {
  /** The findings that no appeal or review has overturned. */
  realErrors: number;
  /** For every purpose. A call that was refused for coming too fast is free. */
  paidCalls: number;
  per1000Calls: number;
}

/** Undefined when the hunt's calls are not known. */
export function errorRateOf({ total, afterReview, usage }: Summary): ErrorRate | undefined {
  const realErrors = (afterReview?.total ?? total!).incorrect;
  const paidCalls = usage ? usage.calls - usage.throttledCalls : 0;
  return paidCalls > 0 ? { realErrors, paidCalls, per1000Calls: (1000 * realErrors) / paidCalls } : undefined;
}

export const rateFigure = ({ per1000Calls }: ErrorRate): string => per1000Calls.toFixed(per1000Calls < 100 ? 1 : 0);

export const rateDetail = ({ realErrors, paidCalls }: ErrorRate, { appeals }: Summary): string =>
  `${counted(realErrors, "error")} in ${counted(paidCalls, "call")}, ${appeals ? "appeals and controls included" : "with no appeals"}`;
