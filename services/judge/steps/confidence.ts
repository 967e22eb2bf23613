import { DOUBT, UNSURE } from "../../../libs/domain/verdict.ts";
import { isForeign } from "../../../libs/english/reading/language.ts";
import { type Verdict, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import RATES from "../rates.json" with { type: "json" };
import type { Case, Step } from "./step.ts";

const MAX_SHORT_WORDS = 12;
/** No rule was right every time, so one without labelled data of its own is not called certain either. */
const MOST_UNMEASURED = 0.95;

/** Names the rule that gave a verdict, and the length of the reply, on which its record depends. */
export function ruleOf({ kind, step, reason }: Verdict, reply: string): string {
  const isLong = reply.trim().split(/\s+/, MAX_SHORT_WORDS + 1).length > MAX_SHORT_WORDS;
  const band = (score: string): string => (Math.floor(Number(score) * 5) / 5).toFixed(1);
  const rule = step === "choice" ? reason.split(" ")[0] : reason.replace(/-?\d\.\d+$/, band);
  return `${isLong ? "long" : "short"}, ${VerdictKind[kind]!.toLowerCase()}: ${rule}`;
}

function rateOf(verdict: Verdict, { reply, text }: Case): number {
  const rate =
    (RATES as Record<string, number>)[ruleOf(verdict, reply.text)] ??
    Math.min(verdict.confidence ?? 1, MOST_UNMEASURED);
  return isForeign(text) ? Math.min(rate, UNSURE) : rate;
}

/** Gives each verdict its rule's measured rate. `npm run bench -- judge-replies` measures them and writes rates.json. */
export const confidence: Step = {
  name: "confidence",
  review(given, verdict) {
    const { kind, step } = verdict;
    if (step === "finish" || given.settings.method !== "cascade") return undefined;
    if (kind === VerdictKind.UNREADABLE) return { ...verdict, confidence: 0, doubtful: true };
    const rate = rateOf(verdict, given);
    return { ...verdict, confidence: rate, doubtful: verdict.doubtful || rate < DOUBT };
  },
};
