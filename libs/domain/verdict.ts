import { create } from "@bufbuild/protobuf";
import { type Verdict, VerdictKind, VerdictSchema } from "../proto/halluhunter/common/v1/record_pb.ts";

/** Confidence levels of the judge. They rank verdicts, and are not measured probabilities. */
export const SURE = 1;
export const LIKELY = 0.9;
export const UNSURE = 0.6;
/** A verdict below this is doubtful. */
const DOUBT = 0.8;

/** `step` says what decided, for reports: "choice", "value", "name", "graph", "model" and so on. */
export function verdict(kind: VerdictKind, step: string, reason: string, confidence = SURE): Verdict {
  return create(VerdictSchema, { kind, step, reason, confidence, doubtful: confidence < DOUBT });
}

export const graded = (right: boolean, step: string, reason: string, confidence = SURE): Verdict =>
  verdict(right ? VerdictKind.CORRECT : VerdictKind.INCORRECT, step, reason, confidence);

/** A score at least this far from its threshold gets full confidence. */
const BAND = 0.15;

/** The verdict for a similarity score. Confidence grows with the distance from the threshold. */
export function scored(score: number, threshold: number, step: string, atMost = LIKELY): Verdict {
  const confidence = Math.min(0.5 + (Math.abs(score - threshold) / BAND) * (DOUBT - 0.5), atMost);
  return graded(score >= threshold, step, `similarity ${score.toFixed(2)}`, Math.round(confidence * 100) / 100);
}
