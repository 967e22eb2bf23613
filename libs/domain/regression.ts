// The keywords for suites, comparisons, gates, schedules and webhooks.
import {
  type GateSettings,
  GateStateSchema,
  type SuiteLabel,
  SuiteSource,
  SuiteSourceSchema,
} from "../proto/halluhunter/evaluator/v1/regression_pb.ts";
import { FiringOutcomeSchema } from "../proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { DeliveryStateSchema } from "../proto/halluhunter/evaluator/v1/webhook_pb.ts";
import { wordsOf } from "./words.ts";

export const suiteSources = wordsOf(SuiteSourceSchema);
export const gateStates = wordsOf(GateStateSchema);
export const firingOutcomes = wordsOf(FiringOutcomeSchema);
export const deliveryStates = wordsOf(DeliveryStateSchema);

export const WEBHOOK_EVENTS = ["hunt.finished", "hunt.paused", "gate.failed", "schedule.failed"] as const;
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

export const hasChecks = ({ minAccuracy, minTopicAccuracy, maxWrong, baseline, neverWrong }: GateSettings): boolean =>
  neverWrong.length > 0 ||
  minAccuracy !== undefined ||
  maxWrong !== undefined ||
  baseline !== "" ||
  Object.keys(minTopicAccuracy).length > 0;

/** A warning for a suite that is not a random sample of its graph. */
export function suiteCaveat(label: SuiteLabel | undefined): string | undefined {
  if (label?.source === SuiteSource.FACTS)
    return `The suite ${label.name} asks about chosen facts, so its accuracy is no estimate of accuracy at large.`;
  if (label?.source !== SuiteSource.FINDINGS && label?.source !== SuiteSource.SAME_FACTS) return undefined;
  const made = label.source === SuiteSource.FINDINGS ? "is made of" : "asks about the facts behind";
  return (
    `The suite ${label.name} ${made} the errors of ${label.targetModel} in hunt ${label.huntId}, so it favours every ` +
    "other target, and even the same one asked again. Its accuracy is no estimate of accuracy at large."
  );
}

/** A change in accuracy, in percentage points and with its sign. */
export function points(change: number): string {
  const size = Math.abs(100 * change).toFixed(1);
  return size === "0.0" ? size : `${change < 0 ? "−" : "+"}${size}`;
}

export const pText = (p: number): string => (p < 0.0001 ? "p < 0.0001" : `p = ${Number(p.toPrecision(2))}`);
