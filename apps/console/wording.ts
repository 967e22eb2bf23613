// The sentences and derived figures of a summary, which the report, the console and the terminal share.

import { sum } from "../../libs/collections.ts";
import { points, pText, suiteCaveat } from "../../libs/domain/regression.ts";
import type { Record as Judged } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type AfterReview,
  Belief,
  type Confirmation,
  type Summary,
  type Trend,
  type UngradedCluster,
  WeakSpotKind,
} from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../libs/text/prose.ts";
import { amount, clip, duration, graded, percent, ungraded } from "./format.ts";

export const BIAS_NOTE =
  "Only round 0 estimates the target's accuracy. Later rounds may seek out errors, so they are biased on purpose.";

export const TREND_NOTE = "The p-value only describes, because each round depends on those before it.";

export const SPOT_KINDS: Record<WeakSpotKind, string> = {
  [WeakSpotKind.UNSPECIFIED]: "",
  [WeakSpotKind.RELATION]: "kind of fact",
  [WeakSpotKind.ENTITY_TYPE]: "kind of item",
  [WeakSpotKind.TOPIC]: "topic",
};

export const BELIEFS = [
  { belief: Belief.FIRM, word: "firm", meaning: "wrong in every type, with the same answer" },
  { belief: Belief.REPEATED, word: "repeated", meaning: "wrong in every type, but not with one answer" },
  { belief: Belief.GUESS, word: "guess", meaning: "right, or abstained, in another type" },
  { belief: Belief.UNTESTED, word: "untested", meaning: "no other reply has been graded" },
] as const;

export const countBelief = ({ findings }: Confirmation, belief: Belief): number =>
  findings.filter((finding) => finding.belief === belief).length;

/** Where the headline accuracy was measured: "in round 0" or "on the suite NAME". */
export function whereMeasured({ hunt }: Summary): string {
  const { suite } = hunt!.manifest!;
  return suite ? `on the suite ${suite.name}` : "in round 0";
}

/** A warning to show when the figures do not estimate the target's real accuracy. */
export const caveatOf = ({ hunt, rounds }: Summary): string | undefined =>
  suiteCaveat(hunt!.manifest!.suite) ?? (rounds.length > 1 ? BIAS_NOTE : undefined);

/** The questions of the hunt's own rounds that have a verdict. */
export const judgedOf = ({ total }: Summary): number => graded(total!) + ungraded(total!);

export const errorsPerQuestion = (summary: Summary): number | undefined =>
  judgedOf(summary) > 0 ? summary.total!.incorrect / judgedOf(summary) : undefined;

/** How many replies are ungraded, and how much they could hide. */
export function ungradedText(summary: Summary): string {
  const first = summary.rounds[0]!.tally!;
  const count = `${number(ungraded(summary.total!))} of ${counted(judgedOf(summary), "reply", "replies")} could not be graded, and may hide errors.`;
  if (ungraded(first) === 0 || graded(first) === 0) return count;
  const least = percent(first.correct / (graded(first) + ungraded(first)));
  return `${count} If all were wrong, accuracy ${whereMeasured(summary)} would be ${least}.`;
}

export const ungradedAdvice = ({ hunt, total }: Summary, inConsole = false): string | false =>
  total!.unreadable > 0 &&
  !hunt!.judge?.model &&
  `A judge model can read the unreadable ones: ${inConsole ? "choose one when you start a hunt" : `halluhunter rejudge ${hunt!.id} --judge-model NAME`}.`;

export const clusterText = ({ label, ungraded: count, questions, shareElsewhere }: UngradedCluster): string =>
  `They cluster on questions about "${label}": ${number(count)} of its ${number(questions)} replies (${percent(count / questions)}), against ${percent(shareElsewhere)} elsewhere.`;

export const whyUngraded = ({ reply, verdict }: Judged, length: number): string =>
  clip(reply!.error || verdict!.reason, length);

export const costPerError = ({ usage, total }: Summary): number | undefined =>
  usage?.cost !== undefined && total!.incorrect > 0 ? usage.cost / total!.incorrect : undefined;

export const trendText = ({ slope, rSquared, pValue }: Trend): string =>
  `${points(slope)} points a round (R² = ${rSquared.toFixed(2)}, ${pText(pValue)})`;

export function marksText({ realErrors, wrongVerdicts, badQuestions, wrongFacts }: AfterReview): string {
  const marks = {
    "real error": realErrors,
    "wrong verdict": wrongVerdicts,
    "bad question": badQuestions,
    "wrong fact": wrongFacts,
  };
  const parts = Object.entries(marks).flatMap(([mark, count]) => (count > 0 ? counted(count, mark) : []));
  return `${number(sum(Object.values(marks)))} reviewed: ${parts.join(", ")}`;
}

const listed = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(", ");

/** What the hunt used, by heading. Whatever is not known is left out. */
export function usageLines(summary: Summary): Record<string, string> {
  const { usage } = summary;
  if (!usage?.calls) return {};
  const { inputTokens, outputTokens, reasoningTokens, estimatedCalls, cost, unpricedCalls, latency } = usage;
  const perError = costPerError(summary);
  const percentiles = ({ p50Ms, p90Ms, p99Ms }: NonNullable<typeof latency>): string =>
    `median ${duration(p50Ms)}, p90 ${duration(p90Ms)}, p99 ${duration(p99Ms)}`;
  const lines = {
    Calls: listed(
      number(usage.calls),
      usage.throttledCalls > 0 && `${number(usage.throttledCalls)} of them throttled`,
      usage.interruptedCalls > 0 && `and ${number(usage.interruptedCalls)} interrupted and repeated`,
    ),
    Tokens:
      inputTokens + outputTokens > 0 &&
      listed(
        `${number(inputTokens)} in`,
        `${number(outputTokens)} out`,
        reasoningTokens > 0 && `${number(reasoningTokens)} of those reasoning`,
        estimatedCalls > 0 && `estimated for ${counted(estimatedCalls, "call")}`,
      ),
    Cost:
      cost !== undefined &&
      listed(
        amount(cost),
        perError !== undefined && `${amount(perError)} per error found`,
        unpricedCalls > 0 && `without ${counted(unpricedCalls, "call")} that had no price`,
      ),
    Latency: latency && percentiles(latency),
    "First token": usage.firstToken && percentiles(usage.firstToken),
    "Model reported": usage.modelVersions.join(", "),
  };
  return Object.fromEntries(Object.entries(lines).flatMap(([name, line]) => (line ? [[name, line]] : [])));
}

/** Empty unless the graph was read from documents. */
export function pagesText({ pages }: Summary): string {
  if (pages.length === 0) return "";
  const sections = pages.flatMap((page) => page.sections);
  const having = (field: "facts" | "questions" | "errors"): string =>
    number(sections.filter((each) => each[field] > 0).length);
  return `Of ${counted(sections.length, "section")} in ${counted(pages.length, "page")}, ${having("facts")} gave facts, ${having("questions")} got questions and ${having("errors")} had errors.`;
}
