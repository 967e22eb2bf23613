import { timestampDate } from "@bufbuild/protobuf/wkt";
import { asks, huntStates, questionTypes } from "../../../libs/domain/words.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Summary, Tally, TopicTally } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import {
  BIAS_NOTE,
  expectedText,
  factSentence,
  graded,
  interval,
  percent,
  topicRows,
  ungraded,
} from "../../console/format.ts";
import { oneLine, table } from "./terminal.ts";

const SAMPLE_FINDINGS = 3;

function tallyJson(tally: Tally): object {
  const { $typeName, $unknown, accuracy, low, high, ...counts } = tally;
  return {
    accuracy: accuracy ?? null,
    interval: low === undefined ? null : [low, high],
    ...counts,
    ungraded: ungraded(tally),
  };
}

/** The accuracy is round 0's, the only one that estimates the target's. */
const topicJson = ({ name, firstRound, total }: TopicTally): object => ({
  name,
  ...tallyJson(firstRound!),
  allRounds: tallyJson(total!),
});

/** summary.json. */
export function summaryJson({ hunt, rounds, total, weakestRelations, skipped, usage, ...by }: Summary): object {
  const { id, state, reason, manifest, auditHead, startTime, endTime } = hunt!;
  const { settings, targetModel, embeddingVersion, templatesVersion, sentenceModel } = manifest!;
  const { graph, topics, target, types, hops, ask, strategy, questions, seed, judge, paper } = settings!;
  return {
    format: 1,
    id,
    state: huntStates.word(state),
    reason: reason || null,
    started: timestampDate(startTime!),
    ended: endTime ? timestampDate(endTime) : null,
    manifest: {
      ...{ graph, topics, target, targetModel, hops, strategy, rounds: settings!.rounds, questions, seed },
      types: types.map(questionTypes.word),
      ask: ask.map(asks.word),
      judge: { method: judge!.method, threshold: judge!.threshold, sentenceModel },
      paper: { ...paper, $typeName: undefined },
      embeddingVersion: embeddingVersion || null,
      templatesVersion,
    },
    note: BIAS_NOTE,
    rounds: rounds.map((round) => ({
      round: round.round,
      questions: round.questions,
      ...tallyJson(round.tally!),
      coverage: round.coverage ?? null,
      reach: round.reach ?? null,
      types: Object.fromEntries(round.types.map(({ type, tally }) => [questionTypes.word(type), tallyJson(tally!)])),
    })),
    findings: total!.incorrect,
    topics: by.topics.map((topic) => ({ ...topicJson(topic), domain: topic.domain || null })),
    domains: by.domains.map(topicJson),
    weakestRelations: weakestRelations.map(({ relation, label, tally }) => ({ relation, label, ...tallyJson(tally!) })),
    skipped,
    usage: usage && {
      calls: usage.calls,
      interruptedCalls: usage.interruptedCalls,
      inputTokens: Number(usage.inputTokens),
      outputTokens: Number(usage.outputTokens),
    },
    auditHead: auditHead || null,
  };
}

function findingText({ question, reply }: Record): string {
  return [
    `  ${oneLine(question!.text, 160)}`,
    `    replied:  ${oneLine(reply!.text, 100)}`,
    `    expected: ${oneLine(expectedText(question!), 100)}`,
    `    fact:     ${oneLine(question!.facts.map(factSentence).join("; "), 160)}`,
  ].join("\n");
}

function topicsText(summary: Summary): string {
  const rows = topicRows(summary).map(({ row: { name, firstRound, total }, nested }) => [
    `${nested ? "  " : ""}${oneLine(name, 60)}`,
    ...[percent(firstRound!.accuracy), interval(firstRound!), String(total!.incorrect)],
  ]);
  return table([["topic", "round 0", "95% interval", "errors"], ...rows]);
}

/** What a hunt prints when it ends: a table of rounds and a few findings, of different types where it can. */
export function summaryText(summary: Summary, findings: Record[]): string {
  const { hunt, rounds, total, topics } = summary;
  const rows = rounds.map(({ round, questions, tally, coverage }) =>
    [
      round,
      questions,
      percent(tally!.accuracy),
      tally!.incorrect,
      tally!.abstained,
      ungraded(tally!),
      percent(coverage),
    ].map(String),
  );
  const first = rounds[0]!.tally!;
  const firstOfType = new Set(
    questionTypes.values.map((type) => findings.find(({ question }) => question!.type === type)),
  );
  const samples = [...new Set([...firstOfType, ...findings])]
    .filter((each) => each !== undefined)
    .slice(0, SAMPLE_FINDINGS);
  return [
    table([["round", "questions", "accuracy", "errors", "abstained", "ungraded", "coverage"], ...rows]),
    ...(topics.length > 1 ? [topicsText(summary)] : []),
    graded(first) > 0
      ? `${hunt!.manifest!.targetModel}: accuracy ${percent(first.accuracy)} (95% interval ${interval(first)}) in round 0.`
      : "No reply of round 0 could be graded.",
    ...(rounds.length > 1 ? [BIAS_NOTE] : []),
    ...(hunt!.reason ? [oneLine(hunt!.reason, 500)] : []),
    "",
    ...(samples.length > 0
      ? [`${samples.length} of ${total!.incorrect} findings:`, ...samples.map(findingText), ""]
      : []),
    "",
  ].join("\n");
}
