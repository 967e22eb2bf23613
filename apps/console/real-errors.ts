// The figure that every report leads with, and the words for how much a finding matters.
import { isFirm, WELL_KNOWN } from "../../libs/domain/importance.ts";
import { positionOf } from "../../libs/domain/record.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Summary } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted } from "./format.ts";

export const ORDER_NOTE = "Firm beliefs rank above guesses, and well-known subjects above little-known ones.";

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

/** Why a finding ranks where it does, as far as is known. */
export function importanceText(record: Record, { confirmation }: Summary): string[] {
  const { belief } = confirmation?.findings.find((each) => positionOf(each) === positionOf(record)) ?? {};
  const firm = isFirm(record.verdict!.appeal?.stance, belief);
  return [
    firm !== undefined && (firm ? "firm belief" : "guess"),
    (record.question!.subjectFame ?? 0) >= WELL_KNOWN && "well-known subject",
    record.verdict!.doubtful && "doubtful",
  ].flatMap((part) => part || []);
}
