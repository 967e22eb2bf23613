// What a hunt prints when it ends.

import { causeText } from "../../../libs/domain/causes.ts";
import { evidenceJson, evidenceText } from "../../../libs/domain/evidence.ts";
import { isOverturned } from "../../../libs/domain/importance.ts";
import { factsText } from "../../../libs/domain/question.ts";
import { verdictKinds } from "../../../libs/domain/words.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { appealsText, appealText } from "../../console/appeal-wording.ts";
import { expectedText, graded, interval, percent, signedPercent, topicRows, ungraded } from "../../console/format.ts";
import { leadOf, rankedLine } from "../../console/lead.ts";
import { leftOutNotes, PREMISE_HEADINGS, premiseRow, secondTurnText } from "../../console/premise-wording.ts";
import { errorRateOf, rateDetail, rateFigure } from "../../console/real-errors.ts";
import {
  BELIEFS,
  caveatOf,
  clusterText,
  countBelief,
  marksText,
  pagesText,
  SPOT_KINDS,
  ungradedAdvice,
  ungradedText,
  usageLines,
  whereMeasured,
  whyUngraded,
} from "../../console/wording.ts";
import { oneLine, table } from "../../runtime/terminal.ts";
import { replyLine } from "./reply.ts";
import { wordingsBlock } from "./wordings.ts";

const SAMPLE_FINDINGS = 3;
const SAMPLE_UNGRADED = 2;
const SHOWN_SPOTS = 5;
const MOSTLY = 0.8;

function roundsText({ rounds, total }: Summary): string {
  const rows = [
    ["round", "questions", "accuracy", "change", "errors", "disputed", "abstained", "ungraded", "coverage"],
    ...rounds.map(({ round, questions, tally, relativeChange, coverage }) => [
      ...[String(round), String(questions), percent(tally!.accuracy), signedPercent(relativeChange)],
      ...[...[tally!.incorrect, tally!.disputed, tally!.abstained, ungraded(tally!)].map(String), percent(coverage)],
    ]),
  ];
  const hidden = [rounds.length === 1 && "change", total!.disputed === 0 && "disputed"];
  return table(rows.map((row) => row.filter((_, i) => !hidden.includes(rows[0]![i]!))));
}

function topicsText(summary: Summary): string {
  if (summary.topics.length < 2) return "";
  const rows = topicRows(summary).map(({ row: { name, firstRound, total }, nested }) => [
    `${nested ? "  " : ""}${oneLine(name, 60)}`,
    ...[percent(firstRound!.accuracy), interval(firstRound!), String(total!.incorrect)],
  ]);
  return table([["topic", summary.rounds.length > 1 ? "round 0" : "accuracy", "95% interval", "errors"], ...rows]);
}

function weakSpotsText({ weakSpots }: Summary): string {
  if (weakSpots.length === 0) return "";
  const rows = weakSpots
    .slice(0, SHOWN_SPOTS)
    .map(({ kind, label, tally, accuracyElsewhere }) => [
      `${oneLine(label, 40)} (${SPOT_KINDS[kind]})`,
      ...[percent(tally!.accuracy), `${tally!.correct}/${graded(tally!)}`, percent(accuracyElsewhere)],
    ]);
  const more = weakSpots.length > SHOWN_SPOTS ? `The report has ${weakSpots.length - SHOWN_SPOTS} more.\n` : "";
  return table([["weak spot", "accuracy", "correct", "elsewhere"], ...rows]) + more;
}

const paragraph = (lines: (string | false | undefined)[]): string =>
  lines.map((line) => (line ? `${oneLine(line, 500)}\n` : "")).join("");

function coverageText(summary: Summary): string {
  const rows = summary.pages
    .filter(({ errors }) => errors > 0)
    .slice(0, SHOWN_SPOTS)
    .map(({ name, facts, questions, errors }) => [oneLine(name, 60), ...[facts, questions, errors].map(number)]);
  return (
    paragraph([pagesText(summary)]) +
    (rows.length > 0 ? table([["page", "facts", "questions", "errors"], ...rows]) : "")
  );
}

function conclusionText(summary: Summary): string {
  const { hunt, rounds, confirmation, afterReview, departures } = summary;
  const first = rounds[0]!.tally!;
  const beliefs = BELIEFS.flatMap(({ belief, word }) => {
    const count = confirmation && countBelief(confirmation, belief);
    return count ? `${number(count)} ${word}` : [];
  });
  return paragraph([
    graded(first) > 0
      ? `${hunt!.manifest!.targetModel}: accuracy ${percent(first.accuracy)} (95% interval ${interval(first)}) ${whereMeasured(summary)}.`
      : `No reply ${whereMeasured(summary)} could be graded.`,
    caveatOf(summary),
    ...leftOutNotes(hunt!.manifest!.settings!),
    first.abstained > MOSTLY * graded(first) &&
      "It abstained on nearly everything. Read some questions: does it know these entities by these names?",
    rounds.length > 1 &&
      "Coverage is the share of the unasked entities that lie next to an asked one. It can fall, and ends when none is left.",
    appealsText(summary),
    summary.total!.disputed > 0 &&
      "Where the target disputes a fact, the graph may be wrong. The report links each to its source.",
    hunt!.revision > 0 && `These figures are of revision ${hunt!.revision} of the verdicts.`,
    confirmation &&
      `${counted(confirmation.findings.length, "finding")} asked again in other types: ${beliefs.join(", ")}.`,
    afterReview &&
      `${marksText(afterReview)}. After review: accuracy ${percent(afterReview.firstRound!.accuracy)}, ${counted(afterReview.total!.incorrect, "error")}.`,
    departures.length > 0 && `The report lists ${departures.length} departures from the paper.`,
  ]);
}

function leadText(summary: Summary, gate: GateResult | undefined): string {
  const { verdict, sentences, problems, rest } = leadOf(summary, gate);
  const lines = problems.map((problem) => `  - ${oneLine(rankedLine(problem), 600)}\n`);
  return paragraph([verdict, ...sentences]) + (lines.length > 0 ? `\n${lines.join("")}${paragraph([rest])}` : "");
}

export function findingText(record: Record): string {
  const { question, verdict } = record;
  return [
    `  ${oneLine(question!.text, 160)}`,
    ...(record.reply!.earlier ? [`    at first: ${oneLine(secondTurnText(record), 300)}`] : []),
    `    replied:  ${replyLine(record, 100)}${verdict!.doubtful ? " (doubtful)" : ""}`,
    `    expected: ${oneLine(expectedText(question!), 100)}`,
    ...(verdict!.appeal?.heard ? [`    appeal:   ${oneLine(appealText(verdict!), 160)}`] : []),
    ...(verdict!.causeDetail ? [`    cause:    ${oneLine(causeText(verdict!), 200)}`] : []),
    `    fact:     ${oneLine(factsText(question!), 160)}`,
    ...evidenceJson(question!).map((each) => `    source:   ${oneLine(evidenceText(each), 240)}`),
    "",
  ].join("\n");
}

/** The first few of `findings`, which come in the order of how much they matter. */
function findingsText({ total }: Summary, findings: Record[]): string {
  const samples = findings.filter((record) => !isOverturned(record)).slice(0, SAMPLE_FINDINGS);
  const doubtful = total!.doubtful > 0 ? ` (${total!.doubtful} doubtful)` : "";
  return samples.length > 0
    ? `${samples.length} of ${total!.incorrect} findings${doubtful}:\n${samples.map(findingText).join("")}`
    : "";
}

function ungradedBlock(summary: Summary): string {
  if (ungraded(summary.total!) === 0) return "";
  const examples = summary.ungradedExamples
    .slice(0, SAMPLE_UNGRADED)
    .map((record) =>
      [
        `  ${oneLine(record.question!.text, 160)}`,
        `    replied:  ${replyLine(record, 100)}`,
        `    expected: ${oneLine(expectedText(record.question!), 100)}`,
        `    verdict:  ${verdictKinds.word(record.verdict!.kind)} (${oneLine(whyUngraded(record, 100), 100)})\n`,
      ].join("\n"),
    );
  return (
    paragraph([ungradedText(summary), ...summary.ungradedClusters.map(clusterText), ungradedAdvice(summary)]) +
    examples.join("")
  );
}

export function summaryText(summary: Summary, findings: Record[], gate?: GateResult): string {
  if (summary.hunt!.judged === 0) return `${leadText(summary, gate)}\n`;
  const rate = graded(summary.total!) > 0 && errorRateOf(summary);
  return [
    leadText(summary, gate),
    paragraph([rate && `Real errors per 1,000 paid calls: ${rateFigure(rate)} (${rateDetail(rate, summary)}).`]),
    roundsText(summary),
    summary.premises.length > 0
      ? table([PREMISE_HEADINGS.map((each) => each.toLowerCase()), ...summary.premises.map(premiseRow)])
      : "",
    topicsText(summary),
    conclusionText(summary),
    weakSpotsText(summary),
    wordingsBlock(summary),
    coverageText(summary),
    findingsText(summary, findings),
    ungradedBlock(summary),
    paragraph(Object.entries(usageLines(summary)).map(([name, line]) => `${name}: ${line}`)),
  ]
    .map((block) => block && `${block}\n`)
    .join("");
}
