// A hunt's figures from its outcomes.

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { addCount, byCodeUnit, groupBy, sum } from "../../../../libs/collections.ts";
import { importanceOf } from "../../../../libs/domain/importance.ts";
import { type Place, positionOf } from "../../../../libs/domain/record.ts";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings, Manifest } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import {
  type AppealsSchema,
  type ConfirmedFinding,
  type ProblemSchema,
  type RoundSummary,
  RoundSummarySchema,
  type Summary,
  SummarySchema,
  type TrendSchema,
  type TypeTallySchema,
  WeakSpotKind,
  type WeakSpotSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { RoundRow } from "../store/rounds.ts";
import { beliefsOf } from "./beliefs.ts";
import { isMiss, type Outcome } from "./outcome.ts";
import { isIgnored, tallyPremises } from "./premises.ts";
import { findProblems } from "./problems.ts";
import { regress, tallyOf } from "./statistics.ts";
import { domainOf, tallyTopics } from "./topics.ts";
import { findUngraded } from "./ungraded.ts";
import { findWeakSpots, type Spot } from "./weak-spots.ts";
import { compareWordings } from "./wordings.ts";

const MAX_RELATIONS = 50;
const EXAMPLES = 3;
const TOP_FINDINGS = 5;
const LISTED_FINDINGS = 2000;
const PROBLEMS_WITH_EXAMPLES = 30;

function summariseRounds({ types, hops }: HuntSettings, rows: RoundRow[], outcomes: Outcome[]): RoundSummary[] {
  const byRound = groupBy(outcomes, ({ round }) => round);
  const byType = (own: Outcome[]): MessageInitShape<typeof TypeTallySchema>[] =>
    types.map((type) => ({ type, tally: tallyOf(own.filter((each) => each.type === type)) }));
  const first = tallyOf(byRound.get(0) ?? []).accuracy;
  return rows.map(({ round, questions, digest, coverage, reach }) => {
    const own = byRound.get(round) ?? [];
    const tally = tallyOf(own);
    return create(RoundSummarySchema, {
      ...{ round, questions, closed: digest !== "", coverage: coverage ?? undefined, reach: reach ?? undefined, tally },
      relativeChange: round > 0 && first && tally.accuracy !== undefined ? tally.accuracy / first - 1 : undefined,
      types: byType(own),
      hops: hops.map((length) => {
        const ofLength = own.filter((each) => each.hops === length);
        return { hops: length, tally: tallyOf(ofLength), types: byType(ofLength) };
      }),
    });
  });
}

/** For all questions and, as the paper sets single and multiple hops apart, for each length of chain. */
function trendsOf(rounds: RoundSummary[], lengths: number[]): MessageInitShape<typeof TrendSchema>[] {
  return [0, ...(lengths.length > 1 ? lengths : [])].flatMap((hops) => {
    const points = rounds.flatMap((round) => {
      const { accuracy } = (round.hops.find((each) => each.hops === hops) ?? round).tally!;
      return round.closed && accuracy !== undefined ? { x: round.round, y: accuracy } : [];
    });
    const line = regress(points);
    return line ? { hops, ...line } : [];
  });
}

/** Picks examples with distinct subjects, confident errors first. Returns only their positions. */
function examplesOf(outcomes: Outcome[]): { round: number; slot: number }[] {
  const doubt = ({ verdict, doubtful }: Outcome): number => (verdict === VerdictKind.INCORRECT ? Number(doubtful) : 2);
  const misses = outcomes.filter(isMiss).sort((a, b) => doubt(a) - doubt(b));
  return [...groupBy(misses, ({ subject }) => subject).values()]
    .slice(0, EXAMPLES)
    .map(([first]) => ({ round: first!.round, slot: first!.slot }));
}

/** Those that matter most first. */
function ranked(findings: Outcome[], confirmed: Omit<ConfirmedFinding, "$typeName">[]): Outcome[] {
  const beliefs = new Map(confirmed.map((each) => [positionOf(each), each.belief]));
  const importance = (finding: Outcome): number => importanceOf(finding, beliefs.get(positionOf(finding)));
  return findings.toSorted((a, b) => importance(b) - importance(a));
}

const placeOf = ({ round, slot }: Place): Place => ({ round, slot });

/** Each is on a subject of its own. They hold only their places. */
const topFindingsOf = (findings: Outcome[]): Place[] =>
  [...groupBy(findings, ({ subject }) => subject).values()].slice(0, TOP_FINDINGS).map(([first]) => placeOf(first!));

const problemsOf = (findings: Outcome[]): MessageInitShape<typeof ProblemSchema>[] =>
  findProblems(findings).map(({ members, ...problem }, i) => ({
    ...problem,
    examples: i < PROBLEMS_WITH_EXAMPLES ? examplesOf(members) : [],
    places: members.slice(0, Math.ceil((LISTED_FINDINGS * members.length) / findings.length)).map(placeOf),
  }));

function weakSpotOf({ outcomes, ...spot }: Spot, { topicDomains }: Manifest): MessageInitShape<typeof WeakSpotSchema> {
  const [topic] = [...groupBy(outcomes, (each) => each.topic)].sort(([, a], [, b]) => b.length - a.length)[0]!;
  return {
    ...spot,
    label: (spot.kind === WeakSpotKind.RELATION && outcomes[0]!.relationLabel) || spot.id,
    domain: domainOf(topic, topicDomains) || (spot.kind === WeakSpotKind.TOPIC ? "" : topic),
    tally: tallyOf(outcomes),
    firstRound: tallyOf(outcomes.filter(({ round }) => round === 0)),
    examples: examplesOf(outcomes),
  };
}

function appealsOf(outcomes: Outcome[]): MessageInitShape<typeof AppealsSchema> {
  const needed = outcomes.filter(({ appealCalls }) => appealCalls !== undefined);
  const heard = needed.filter(({ appealCalls }) => appealCalls);
  const calls = sum(heard.map(({ appealCalls }) => appealCalls!));
  return { earned: needed.length > 0 ? heard.length > 0 : undefined, heard: tallyOf(heard), calls };
}

/**
 * `stored` and `all` may end with rounds that ask things again, which count in none of the rounds' figures.
 * `overturned` has the positions of the findings that review has rejected. They are in no problem.
 */
export function summarise(
  manifest: Manifest,
  stored: RoundRow[],
  all: Outcome[],
  overturned = new Set<number>(),
): Summary {
  const settings = manifest.settings!;
  const rows = stored.filter(({ purpose }) => !purpose);
  const confirming = stored.find(({ purpose }) => purpose === "confirmation");
  const outcomes = all.filter(({ round }) => round < rows.length);
  const confirmations = all.filter(({ confirms }) => confirms);

  const skipped: Record<string, number> = {};
  for (const row of rows) {
    for (const [reason, count] of Object.entries(JSON.parse(row.skipped) as Record<string, number>)) {
      addCount(skipped, reason, count);
    }
  }
  const findings = outcomes.filter(({ verdict }) => verdict === VerdictKind.INCORRECT);
  const findingsByStep: Record<string, number> = {};
  for (const { step } of findings) addCount(findingsByStep, step);
  // A later revision may have cleared a finding that was asked again.
  const standing = new Set(findings.map(positionOf));
  const confirmed = beliefsOf(confirmations).filter((finding) => standing.has(positionOf(finding)));
  const upheld = ranked(
    findings.filter((finding) => !overturned.has(positionOf(finding))),
    confirmed,
  );
  const rounds = summariseRounds(settings, rows, outcomes);
  const { spots, examined } = findWeakSpots(outcomes);
  return create(SummarySchema, {
    ...{ rounds, skipped, findingsByStep, total: tallyOf(outcomes), trends: trendsOf(rounds, settings.hops) },
    ...tallyTopics(settings.topics, manifest.topicDomains, outcomes, rows.length),
    weakSpots: spots.map((spot) => weakSpotOf(spot, manifest)),
    spotsExamined: examined,
    wordings: compareWordings(outcomes),
    problems: problemsOf(upheld),
    premises: tallyPremises(settings.types, outcomes),
    topFindings: topFindingsOf(upheld),
    appeals: settings.judge?.appeal && appealsOf(outcomes),
    ...findUngraded(outcomes.filter((each) => !isIgnored(each))),
    relations: [...groupBy(outcomes, ({ relation }) => relation)]
      .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || byCodeUnit(a, b))
      .slice(0, MAX_RELATIONS)
      .map(([relation, own]) => ({ relation, label: own[0]!.relationLabel, tally: tallyOf(own) })),
    confirmation: confirming && {
      round: confirming.round,
      questions: confirming.questions,
      tally: tallyOf(confirmations),
      findings: confirmed,
    },
  });
}
