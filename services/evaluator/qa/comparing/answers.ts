// Reads a round for comparison. Reply texts are dropped, so that a large round fits in memory.

import { isAgainstGraph, isGraded } from "../../../../libs/domain/record.ts";
import { failedPrecondition, quote } from "../../../../libs/errors.ts";
import { type Record, type Reply, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Corrections } from "../../../../libs/review/corrections.ts";
import { givesOneOf } from "../../../../libs/review/marks.ts";
import type { Context } from "../../hunt/context.ts";
import { isIgnored } from "../../hunt/results/premises.ts";
import type { RoundRow } from "../../hunt/store/rounds.ts";
import type { Retirement } from "../suites/retirement.ts";
import { type GradedAnswer, isCorrect, pairingId } from "./pairs.ts";

export interface RunAnswer
  extends GradedAnswer,
    Pick<Reply, "model" | "latencyMs" | "inputTokens" | "outputTokens" | "cost"> {
  slot: number;
  doubtful: boolean;
  /** Whether an appeal found it to be no error. */
  cleared: boolean;
}

export interface Run {
  hunt: Hunt;
  round: RoundRow;
  /** By `pairingId`, in slot order. */
  answers: Map<string, RunAnswer>;
}

/** An answer or a reply that review has accepted is right in every run, also in those from before the review. */
export function reviewedVerdict(record: Record, corrections: Corrections): VerdictKind {
  const { question, verdict } = record;
  if (corrections.markedRight(record)) return VerdictKind.CORRECT;
  if (!isAgainstGraph(verdict!.kind)) return verdict!.kind;
  const unknown = corrections.accepted(question!).filter((answer) => !question!.aliases.includes(answer));
  return givesOneOf(record, unknown) ? VerdictKind.CORRECT : verdict!.kind;
}

export async function readRun({ rounds }: Context, hunt: Hunt, round: RoundRow, retirement: Retirement): Promise<Run> {
  const run: Run = { hunt, round, answers: new Map() };
  for await (const records of rounds.judged(round, hunt.revision)) {
    const questions = records.map(({ question }) => question!);
    const standings = await retirement.standings(questions, hunt.manifest!.settings!.graph);
    for (const [i, record] of records.entries()) {
      const { type, ask, topic, facts, replaces } = record.question!;
      const id = pairingId(record.question!);
      // A gate may repeat a question in one round. One correct reply wins, and a graded one beats an ungraded one.
      const earlier = run.answers.get(id);
      if (earlier && (isCorrect(earlier) || !isGraded(record.verdict!.kind))) continue;
      const { model, latencyMs, inputTokens, outputTokens, cost } = record.reply!;
      run.answers.set(id, {
        ...{ type, topic, model, latencyMs, inputTokens, outputTokens, cost },
        slot: record.slot,
        subject: facts[0]!.subject,
        relation: facts.at(-1)!.relationLabel,
        fact: [facts[0]!.subjectLabel, ...facts.flatMap((fact) => [fact.relationLabel, fact.objectLabel])].join(" → "),
        about: [type, ask, facts[0]!.subject, ...facts.map(({ relation }) => relation)].join("\t"),
        renewed: replaces !== "",
        outdated: standings[i]!.successors !== undefined,
        verdict: reviewedVerdict(record, retirement.corrections),
        ignored: isIgnored(record.verdict!),
        doubtful: record.verdict!.doubtful,
        cleared: record.verdict!.appeal !== undefined && !isAgainstGraph(record.verdict!.kind),
        retired: standings[i]!.retired,
      });
    }
  }
  return run;
}

export async function readFirstRound(context: Context, hunt: Hunt, retirement: Retirement): Promise<Run> {
  const [round] = await context.rounds.list(hunt.id);
  if (round?.digest) return readRun(context, hunt, round, retirement);
  throw failedPrecondition(`Hunt ${quote(hunt.id)} has not finished round 0. Resume it, or wait for it.`);
}

/** The questions of a suite that its run did not ask, by the reason for which they were retired. */
export const unasked = ({ hunt, round }: Run): { [reason: string]: number } =>
  hunt.manifest!.suite ? (JSON.parse(round.skipped) as { [reason: string]: number }) : {};
