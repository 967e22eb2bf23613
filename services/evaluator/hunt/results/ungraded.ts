// Ungraded replies count in no accuracy, so they can hide errors. This finds where they cluster, and picks examples.
import { byCodeUnit, groupBy } from "../../../../libs/collections.ts";
import { isGraded, type Place } from "../../../../libs/domain/record.ts";
import { leastOddsRatio } from "./odds-ratio.ts";
import type { Outcome } from "./outcome.ts";
import { stratify } from "./strata.ts";

/** The chance that a hunt claims any cluster that is not one. It is shared among the relations. */
const RISK = 0.05;
const MAX_CLUSTERS = 10;
const MAX_EXAMPLES = 20;

export interface Cluster {
  relation: string;
  label: string;
  ungraded: number;
  questions: number;
  shareElsewhere: number;
  leastOddsRatio: number;
}

const isUngraded = ({ verdict }: Outcome): boolean => !isGraded(verdict);

/** The test is that of weak spots, with an ungraded reply in the place of a miss. */
function findClusters(outcomes: Outcome[], ungraded: number): Cluster[] {
  const relations = stratify(outcomes, ({ relation }) => [relation], isUngraded);
  const byRelation = groupBy(outcomes, ({ relation }) => relation);
  return [...relations]
    .flatMap(([relation, strata]) => {
      const bound = leastOddsRatio(strata, RISK / relations.size);
      if (bound === undefined) return [];
      const own = byRelation.get(relation)!;
      const ownUngraded = own.filter(isUngraded).length;
      return {
        ...{ relation, label: own[0]!.relationLabel || relation, ungraded: ownUngraded, questions: own.length },
        ...{ shareElsewhere: (ungraded - ownUngraded) / (outcomes.length - own.length), leastOddsRatio: bound },
      };
    })
    .sort((a, b) => b.leastOddsRatio - a.leastOddsRatio || byCodeUnit(a.relation, b.relation))
    .slice(0, MAX_CLUSTERS);
}

/** `outcomes` are in round and slot order. The examples take turns among relations and verdicts, clusters first. */
export function findUngraded(outcomes: Outcome[]): { ungradedClusters: Cluster[]; ungradedExamples: Place[] } {
  const ungraded = outcomes.filter(isUngraded);
  const ungradedClusters = ungraded.length > 0 ? findClusters(outcomes, ungraded.length) : [];
  const clustered = new Set(ungradedClusters.map(({ relation }) => relation));
  const ungradedExamples = [...groupBy(ungraded, ({ relation, verdict }) => `${verdict} ${relation}`).values()]
    .flatMap((own) =>
      own
        .slice(0, MAX_EXAMPLES)
        .map((each, turn) => ({ ...each, turn: turn - (clustered.has(each.relation) ? 2 : 0) })),
    )
    .sort((a, b) => a.turn - b.turn || a.verdict - b.verdict)
    .slice(0, MAX_EXAMPLES)
    .map(({ round, slot }) => ({ round, slot }));
  return { ungradedClusters, ungradedExamples };
}
