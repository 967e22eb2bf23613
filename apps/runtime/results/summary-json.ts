import { timestampDate } from "@bufbuild/protobuf/wkt";
import { causeJson } from "../../../libs/domain/causes.ts";
import { factSentence } from "../../../libs/domain/question.ts";
import { gateStates } from "../../../libs/domain/regression.ts";
import { asks, authorities, huntStates, questionTypes, verdictKinds, wordsOf } from "../../../libs/domain/words.ts";
import type { JudgeSettings, Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Manifest } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Appeals } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import {
  BeliefSchema,
  type Confirmation,
  type Problem,
  type RoundSummary,
  type Summary,
  type Tally,
  type TopicTally,
  type TypeTally,
  type WeakSpot,
  WeakSpotKindSchema,
  type Wordings,
} from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { PurposeSchema, type Usage } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { rulerOf } from "../../console/appeal-wording.ts";
import { expectedText, ungraded } from "../../console/format.ts";
import { errorRateOf } from "../../console/real-errors.ts";
import { BELIEFS, caveatOf, costPerError, countBelief, errorsPerQuestion, TREND_NOTE } from "../../console/wording.ts";

const beliefs = wordsOf(BeliefSchema);
const spotKinds = wordsOf(WeakSpotKindSchema);
const purposes = wordsOf(PurposeSchema);

/** A message's fields, without protobuf's metadata. */
const fields = <T extends { $typeName: string; $unknown?: unknown }>({
  $typeName,
  $unknown,
  ...own
}: T): Omit<T, "$typeName" | "$unknown"> => own;

function tallyJson(tally: Tally): object {
  const { accuracy, low, high, ...counts } = fields(tally);
  return {
    accuracy: accuracy ?? null,
    interval: low === undefined ? null : [low, high],
    ...counts,
    ungraded: ungraded(tally),
  };
}

const typesJson = (types: TypeTally[]): object =>
  Object.fromEntries(types.map(({ type, tally }) => [questionTypes.word(type), tallyJson(tally!)]));

function roundJson({ round, questions, tally, types, hops, ...shares }: RoundSummary): object {
  const { relativeChange = null, coverage = null, reach = null } = shares;
  const byHops = hops.map((each) => [each.hops, { ...tallyJson(each.tally!), types: typesJson(each.types) }]);
  return {
    ...{ round, questions, ...tallyJson(tally!), relativeChange, coverage, reach },
    types: typesJson(types),
    hops: Object.fromEntries(byHops),
  };
}

/** The accuracy is round 0's, the only one that estimates the target's. */
const topicJson = ({ name, firstRound, total, rounds }: TopicTally): object => ({
  name,
  ...tallyJson(firstRound!),
  allRounds: tallyJson(total!),
  accuracyByRound: rounds.map(({ accuracy }) => accuracy ?? null),
});

const exampleJson = ({ round, slot, question, reply, verdict }: Record): object => ({
  ...{ round, slot, text: question!.text, expected: expectedText(question!) },
  ...(reply!.earlier && { firstReply: reply!.earlier.text, secondTurn: question!.secondTurn }),
  ...{ reply: reply!.text, verdict: verdictKinds.word(verdict!.kind) },
  ...causeJson(verdict!),
});

const problemJson = ({ places, ...problem }: Problem): object => ({
  ...fields(problem),
  ...{ relations: problem.relations.map(fields), subjects: problem.subjects.map(fields) },
  ...{ firstSince: problem.firstSince || null, lastSince: problem.lastSince || null },
  examples: problem.examples.map(exampleJson),
});

const weakSpotJson = ({ kind, id, label, domain, tally, firstRound, examples, ...spot }: WeakSpot): object => ({
  ...{ kind: spotKinds.word(kind), id, label, domain: domain || null, ...tallyJson(tally!) },
  firstRound: tallyJson(firstRound!),
  accuracyElsewhere: spot.accuracyElsewhere,
  leastOddsRatio: spot.leastOddsRatio,
  examples: examples.map(exampleJson),
});

const wordingsJson = ({ tallies, compared, inconsistent, facts }: Wordings): object => ({
  byWording: Object.fromEntries(tallies.map(({ wording, tally }) => [wording, tallyJson(tally!)])),
  compared,
  inconsistent,
  facts: facts.map(({ right, wrong }) => ({
    fact: right!.question!.facts.map(factSentence).join("; "),
    right: { wording: right!.question!.wording, ...exampleJson(right!) },
    wrong: { wording: wrong!.question!.wording, ...exampleJson(wrong!) },
  })),
});

const confirmationJson = (confirmation: Confirmation): object => ({
  round: confirmation.round,
  questions: confirmation.questions,
  ...Object.fromEntries(BELIEFS.map(({ belief, word }) => [word, countBelief(confirmation, belief)])),
  findings: confirmation.findings.map(({ round, slot, belief }) => ({ round, slot, belief: beliefs.word(belief) })),
});

function usageJson(usage: Usage): object {
  const { inputTokens, outputTokens, reasoningTokens, ...rest } = fields(usage);
  const { cost, latency, firstToken, purposes: parts, budget, ...counts } = rest;
  return {
    ...counts,
    inputTokens: Number(inputTokens),
    outputTokens: Number(outputTokens),
    reasoningTokens: Number(reasoningTokens),
    cost: cost ?? null,
    latency: latency ? fields(latency) : null,
    ...(firstToken && { firstToken: fields(firstToken) }),
    ...(budget && {
      budget: { ...fields(budget), tokens: budget.tokens === undefined ? undefined : Number(budget.tokens) },
    }),
    ...(parts.length > 0 && {
      purposes: Object.fromEntries(parts.map((part) => [purposes.word(part.purpose), usageJson(part.usage!)])),
    }),
  };
}

function judgeJson(judge: JudgeSettings): object {
  const { appeal, noAppeal, ...rest } = fields(judge);
  return {
    ...rest,
    appeal: appeal ? { authority: authorities.word(appeal.authority), ruler: rulerOf(judge) || null } : null,
  };
}

function appealsJson({ earned, heard, calls }: Appeals): object {
  const { correct, incorrect, disputed, abstained, unreadable } = heard!;
  return { earned: earned ?? null, calls, verdicts: { correct, incorrect, disputed, abstained, unreadable } };
}

function manifestJson(manifest: Manifest): object {
  const { settings, targetModel, embeddingVersion, templatesVersion, sentenceModel, suite } = manifest;
  const { graph, topics, target, types, hops, ask, strategy, rounds, questions, seed } = settings!;
  const { judge, paper, preset, confirm, stopping } = settings!;
  return {
    ...{ graph, topics, target, targetModel, hops, strategy, rounds, questions, seed },
    types: types.map(questionTypes.word),
    ask: ask.map(asks.word),
    suite: suite ? { name: suite.name, version: suite.version } : null,
    ...{ preset: preset || null, confirm, stopping: stopping?.when.length ? fields(stopping) : null },
    judge: { ...judgeJson(judge!), sentenceModel, earlierVersions: judge!.earlierVersions.map(fields) },
    paper: paper && fields(paper),
    embeddingVersion: embeddingVersion || null,
    date: manifest.date || null,
    templatesVersion,
  };
}

function gateJson(gate: GateResult): object {
  const { state, checks, baseline, difference, repeatedDifference, brokenFacts, renewed, retired } = gate;
  return {
    state: gateStates.word(state),
    checks: checks.map((check) => ({
      ...fields(check),
      state: gateStates.word(check.state),
      value: check.value ?? null,
    })),
    baseline: baseline ? { name: baseline.name, huntId: baseline.huntId } : null,
    difference: difference ? fields(difference) : null,
    repeatedDifference: repeatedDifference ? fields(repeatedDifference) : null,
    ...{ brokenFacts, renewed: renewed.map(fields), retired },
  };
}

export function summaryJson(summary: Summary, gate?: GateResult): object {
  const { hunt, total, confirmation, afterReview, usage } = summary;
  const { id, state, reason, manifest, startTime, endTime } = hunt!;
  const rate = errorRateOf(summary);
  return {
    ...(gate && { gate: gateJson(gate) }),
    realErrorsPer1000Calls: rate?.per1000Calls ?? null,
    paidCalls: rate?.paidCalls ?? null,
    problems: summary.problems.map(problemJson),
    topFindings: summary.topFindings.map(exampleJson),
    format: 1,
    id,
    state: huntStates.word(state),
    reason: reason || null,
    startTime: timestampDate(startTime!),
    endTime: endTime ? timestampDate(endTime) : null,
    manifest: manifestJson(manifest!),
    note: caveatOf(summary) ?? null,
    rounds: summary.rounds.map(roundJson),
    findings: total!.incorrect,
    doubtful: total!.doubtful,
    disputed: total!.disputed,
    appeals: summary.appeals ? appealsJson(summary.appeals) : null,
    ungraded: ungraded(total!),
    ungradedClusters: summary.ungradedClusters.map(fields),
    ungradedExamples: summary.ungradedExamples.map(exampleJson),
    premises: Object.fromEntries(
      summary.premises.map((each) => {
        const { type, ...counts } = fields(each);
        return [questionTypes.word(type), counts];
      }),
    ),
    leftOut: manifest!.settings!.leftOut,
    findingsByStep: summary.findingsByStep,
    errorsPerQuestion: errorsPerQuestion(summary) ?? null,
    trends: summary.trends.map((trend) => ({ ...fields(trend), hops: trend.hops || null, note: TREND_NOTE })),
    topics: summary.topics.map((topic) => ({ ...topicJson(topic), domain: topic.domain || null })),
    domains: summary.domains.map(topicJson),
    relations: summary.relations.map(({ relation, label, tally }) => ({ relation, label, ...tallyJson(tally!) })),
    pages: summary.pages.map(({ name, sections, ...counts }) => ({
      ...{ file: name, ...fields(counts) },
      sections: sections.map(({ name, facts, questions, errors }) => ({ place: name, facts, questions, errors })),
    })),
    weakSpots: summary.weakSpots.map(weakSpotJson),
    wordings: summary.wordings ? wordingsJson(summary.wordings) : null,
    spotsExamined: summary.spotsExamined,
    confirmation: confirmation ? confirmationJson(confirmation) : null,
    afterReview: afterReview
      ? { ...fields(afterReview), firstRound: tallyJson(afterReview.firstRound!), total: tallyJson(afterReview.total!) }
      : null,
    departures: summary.departures,
    skipped: summary.skipped,
    usage: usage && { ...usageJson(usage), costPerError: costPerError(summary) ?? null },
    revision: hunt!.revision,
    judge: judgeJson(hunt!.judge!),
    auditHead: summary.auditHead || null,
  };
}
