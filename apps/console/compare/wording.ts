// How a comparison and a gate read, on a page, in a terminal and in Markdown alike.
import { sum } from "../../../libs/collections.ts";
import { points, pText } from "../../../libs/domain/regression.ts";
import {
  type Comparison,
  type Difference,
  Outcome,
  type Side,
} from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { type Baseline, GateState } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { interval, percent, utc } from "../format.ts";

export const OUTCOME_TITLES: Record<Outcome, string> = {
  [Outcome.UNSPECIFIED]: "",
  [Outcome.BETTER]: "B is better than A",
  [Outcome.NO_WORSE]: "B is no worse than A",
  [Outcome.WORSE]: "B is worse than A",
  [Outcome.INCONCLUSIVE]: "Inconclusive",
};

export const GATE_TITLES: Record<GateState, string> = {
  [GateState.UNSPECIFIED]: "Gate not decided",
  [GateState.PASSED]: "Gate passed",
  [GateState.FAILED]: "Gate failed",
  [GateState.UNMEASURED]: "Gate could not be measured",
};

export const changeInterval = ({ low, high }: Difference): string => `${points(low!)} to ${points(high!)}`;

export const changeSentence = (difference: Difference): string =>
  `From A to B, accuracy changed by ${points(difference.change!)} points (95% interval ${changeInterval(difference)}; ` +
  `exact McNemar ${pText(difference.pValue)}). Of ${number(difference.pairs)} questions, ` +
  `${number(difference.broke)} broke and ${number(difference.mended)} were mended.`;

/** Why the comparison has its outcome. */
export function outcomeSentence({ outcome, margin = 0, questionsNeeded }: Comparison): string {
  const limit = `the margin of ${(100 * margin).toFixed(1)} points`;
  const needed =
    questionsNeeded === undefined
      ? "More questions alone would not settle it."
      : `At these rates, about ${number(questionsNeeded)} more questions would settle it.`;
  return {
    [Outcome.UNSPECIFIED]: "",
    [Outcome.BETTER]: "The gain is more than chance would explain.",
    [Outcome.NO_WORSE]: `A loss as large as ${limit} is ruled out.`,
    [Outcome.WORSE]: `The loss is more than chance would explain, and at least ${limit}.`,
    [Outcome.INCONCLUSIVE]: `A loss as large as ${limit} is neither shown nor ruled out. ${needed}`,
  }[outcome];
}

/** Empty when no question is retired. */
function retiredSentence(retired: Record<string, number>): string {
  const reasons = Object.entries(retired).map(([reason, count]) => `${reason}: ${number(count)}`);
  const count = sum(Object.values(retired));
  return count === 0
    ? ""
    : `${number(count)} retired ${count === 1 ? "question is" : "questions are"} left out (${reasons.join("; ")}).`;
}

export const leftOutSentences = ({ retired, ungraded, a, b }: Comparison): string[] =>
  [
    retiredSentence(retired),
    ungraded > 0 ? `Left out for an ungraded reply on either side: ${number(ungraded)}.` : "",
    a!.unpaired + b!.unpaired > 0
      ? `Asked in A alone: ${number(a!.unpaired)}. In B alone: ${number(b!.unpaired)}.`
      : "",
  ].filter(Boolean);

const baselineSentence = ({ name, huntId, approvedBy, approveTime }: Baseline): string =>
  `The baseline ${name} is hunt ${huntId}, approved ${approvedBy ? `by ${approvedBy} ` : ""}on ${utc(approveTime)}.`;

const RELATIONS_NAMED = 5;

function renewedSentence({ renewed }: GateResult): string {
  const relations = renewed.map(
    ({ relation, asked, missed }) => `${relation}, ${number(missed)} of ${number(asked)} missed`,
  );
  const more = relations.length > RELATIONS_NAMED ? `; and ${relations.length - RELATIONS_NAMED} more` : "";
  return `Asked anew because their facts have changed: ${relations.slice(0, RELATIONS_NAMED).join("; ")}${more}.`;
}

export const gateNotes = (result: GateResult): string[] =>
  [
    result.brokenFacts.length > 0 ? `Among the facts that broke: ${result.brokenFacts.join("; ")}.` : "",
    result.renewed.length > 0 ? renewedSentence(result) : "",
    result.baseline ? baselineSentence(result.baseline) : "",
    retiredSentence(result.retired),
  ].filter(Boolean);

const cost = (amount: number | undefined): string =>
  amount === undefined ? "–" : amount.toLocaleString("en", { maximumSignificantDigits: 3 });

const SIDE_ROWS: [string, (side: Side) => string][] = [
  ["Hunt", ({ hunt }) => hunt!.id],
  ["Model", ({ hunt }) => hunt!.manifest!.targetModel],
  ["Version reported", ({ modelVersions }) => modelVersions.join(", ") || "–"],
  ["Started, UTC", ({ hunt }) => utc(hunt!.startTime).replace(" UTC", "")],
  ["Accuracy", ({ tally }) => percent(tally!.accuracy)],
  ["95% interval", ({ tally }) => interval(tally!)],
  ["Wrong answers", ({ tally }) => number(tally!.incorrect)],
  ["Disputed", ({ tally }) => (tally!.disputed ? number(tally!.disputed) : "–")],
  ["Abstained", ({ tally }) => number(tally!.abstained)],
  ["Median latency", ({ p50LatencyMs }) => `${number(p50LatencyMs)} ms`],
  ["95th percentile", ({ p95LatencyMs }) => `${number(p95LatencyMs)} ms`],
  ["Input tokens", ({ inputTokens }) => (inputTokens ? number(inputTokens) : "–")],
  ["Output tokens", ({ outputTokens }) => (outputTokens ? number(outputTokens) : "–")],
  ["Cost", (side) => cost(side.cost)],
];

/** Rows of [heading, A's figure, B's figure]. A row is omitted when neither side has the figure. */
export const sideRows = ({ a, b }: Comparison): [string, string, string][] =>
  SIDE_ROWS.map(([heading, of]): [string, string, string] => [heading, of(a!), of(b!)]).filter(
    ([, first, second]) => first !== "–" || second !== "–",
  );
