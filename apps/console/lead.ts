// What a reader needs first: the verdict, the change and the gravest problems. The report, the console, the terminal
// and gate.md all open with these sentences.

import { sum } from "../../libs/collections.ts";
import { causeName, problemLine } from "../../libs/domain/causes.ts";
import { suiteCaveat } from "../../libs/domain/regression.ts";
import { huntStates } from "../../libs/domain/words.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { GateCheck, GateResult } from "../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Problem, Summary, Tally } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { andList, counted, number } from "../../libs/text/prose.ts";
import { graded, percent, ungraded } from "./format.ts";

const LEADING_PROBLEMS = 3;
const CHECKS_NAMED = 3;

export interface Lead {
  tone: "good" | "bad" | "unsure";
  /** A word or two, such as "Failed". */
  status: string;
  /** What was found, in one sentence. */
  headline: string;
  /** The two together. */
  verdict: string;
  /** Why it has that status, and the change from the baseline. */
  sentences: string[];
  problems: Problem[];
  /** What the other problems hold. Empty if there are none. */
  rest: string;
}

const UNGRADED = {
  truncated: { was: "cut off", mend: "Allow the target more tokens for a reply." },
  failed: { was: "lost to an error", mend: "Check that the target works." },
  filtered: { was: "blocked by a content filter", mend: "Check the provider's filter." },
  unreadable: { was: "not readable as an answer", mend: "Read some of them: a judge model may be able to grade them." },
} as const;

function ungradedSentence(total: Tally): string {
  const kinds = (Object.keys(UNGRADED) as (keyof typeof UNGRADED)[])
    .filter((kind) => total[kind] > 0)
    .sort((a, b) => total[b] - total[a]);
  const parts = kinds.map((kind) => `${counted(total[kind], "reply was", "replies were")} ${UNGRADED[kind].was}`);
  return kinds[0] ? `${andList(parts)}. ${UNGRADED[kinds[0]].mend}` : "";
}

/** Why a gate has its result. */
function gateSentences({ state, checks }: GateResult): string[] {
  if (state === GateState.PASSED) return ["It met every limit that was set for it."];
  const deciding = checks.filter((check) => check.state === state).slice(0, CHECKS_NAMED);
  const plainly = ({ name, facts, value }: GateCheck): string | undefined =>
    facts.length > 0
      ? `broke the rule “${name}” on ${counted(value!, "fact")}`
      : state === GateState.FAILED && name.startsWith("no drop from ")
        ? "did worse than the baseline"
        : undefined;
  const repeated = deciding.flatMap((check) => plainly(check) ?? []);
  return [
    ...(repeated.length > 0 ? [`It ${andList(repeated)}. Asking again confirmed it.`] : []),
    ...deciding.flatMap((check) => (plainly(check) ? [] : check.message)),
  ];
}

function changeSentence({ baseline, difference }: GateResult): string {
  if (!baseline || difference?.change === undefined) return "";
  const { change, broke, mended } = difference;
  const moved =
    change === 0 ? "is unchanged" : `${change < 0 ? "fell" : "rose"} by ${Math.abs(100 * change).toFixed(1)} points`;
  const answers = `${counted(broke, "answer")} went from right to wrong, and ${mended > 0 ? number(mended) : "none"} from wrong to right`;
  return `Since the baseline (the approved run “${baseline.name}”), accuracy ${moved}${broke + mended > 0 ? `: ${answers}` : ""}.`;
}

/** The headline counts every question, which is no measure of accuracy if some were chosen to find errors. */
function biasSentence({ hunt, rounds, afterReview }: Summary): string | undefined {
  const { suite, settings } = hunt!.manifest!;
  const { accuracy } = afterReview?.firstRound ?? rounds[0]!.tally!;
  if (rounds.length === 1 || settings!.strategy === "random" || accuracy === undefined) return suiteCaveat(suite);
  return `Later questions were aimed at its weak spots. Of the first, random ones, it got ${percent(accuracy)} right.`;
}

function statusOf(summary: Summary, total: Tally, gate: GateResult | undefined): [Lead["tone"], string] {
  if (graded(total) === 0) return ["unsure", "Nothing measured"];
  if (summary.hunt!.state !== HuntState.FINISHED) return ["unsure", "Not finished"];
  if (gate?.state === GateState.FAILED) return ["bad", "Failed"];
  if (gate) return gate.state === GateState.PASSED ? ["good", "Passed"] : ["unsure", "Could not decide"];
  if (total.incorrect > 0) return ["bad", "Errors found"];
  const isThin = 2 * total.correct < graded(total) + ungraded(total);
  return isThin ? ["unsure", "Little measured"] : ["good", "No errors found"];
}

/** The problems in the order of how much they matter: first those that hold a fact on which the gate failed. */
export function rankedProblems({ problems }: Summary, gate: GateResult | undefined): Problem[] {
  const facts = [...(gate?.brokenFacts ?? []), ...(gate?.checks.flatMap((check) => check.facts) ?? [])];
  const failsGate = ({ subjects, relations }: Problem): boolean =>
    facts.some(
      (fact) =>
        subjects.some(({ label }) => fact.startsWith(`${label} `)) &&
        (!fact.includes("→") || relations.some(({ label }) => fact.includes(`→ ${label} →`))),
    );
  const first = new Set(problems.filter(failsGate));
  return [...first, ...problems.filter((problem) => !first.has(problem))];
}

export const rankedLine = (problem: Problem): string =>
  `${problemLine(problem)} (${causeName(problem.key)}, ${counted(problem.findings, "wrong answer")})`;

export function leadOf(summary: Summary, gate?: GateResult): Lead {
  const { state, reason, manifest } = summary.hunt!;
  const total = summary.afterReview?.total ?? summary.total!;
  const target = manifest!.targetModel;
  const [tone, status] = statusOf(summary, total, gate);
  const asked = graded(total) + ungraded(total);
  const wrong = total.incorrect > 0 ? counted(total.incorrect, "wrong answer") : "no wrong answers";
  const headline =
    graded(total) > 0
      ? `${target} gave ${wrong} to ${counted(asked, "question")}.`
      : `${target} gave no reply that could be graded.`;
  const others = [
    total.abstained > 0 && `declined to answer ${number(total.abstained)}`,
    total.disputed > 0 && `disputed the recorded fact in ${number(total.disputed)}`,
    ungraded(total) > 0 && `gave ${counted(ungraded(total), "reply", "replies")} that could not be graded`,
  ].filter((part) => part !== false);
  const overturned = summary.total!.incorrect - total.incorrect;
  const isFinished = state === HuntState.FINISHED;
  const sentences = [
    !isFinished && `This hunt is ${huntStates.word(state)}, so its figures are partial.`,
    reason,
    graded(total) === 0 && "This hunt says nothing of how often it is right.",
    ...(gate && isFinished && graded(total) > 0 ? [...gateSentences(gate), changeSentence(gate)] : []),
    ungraded(total) > graded(total) ? ungradedSentence(total) : others.length > 0 && `It also ${andList(others)}.`,
    graded(total) > 0 && biasSentence(summary),
    overturned > 0 && `Review overturned ${counted(overturned, "other finding")}.`,
    graded(total) > 0 && isFinished && !gate?.baseline && "No earlier run was set as a baseline to compare with.",
  ].flatMap((sentence) => sentence || []);
  const ranked = rankedProblems(summary, gate);
  const later = ranked.slice(LEADING_PROBLEMS);
  const held = counted(sum(later.map(({ findings }) => findings)), "wrong answer");
  return {
    ...{ tone, status, headline, verdict: `${status}: ${headline}`, sentences },
    problems: ranked.slice(0, LEADING_PROBLEMS),
    rest: later.length > 0 ? `The report has ${counted(later.length, "more problem")}, with ${held}.` : "",
  };
}
