// Finds the relations, entity types and topics whose questions are missed more often than like ones.
import { byCodeUnit, getOrAdd, sum } from "../../../libs/collections.ts";
import { isGraded } from "../../../libs/domain/record.ts";
import { WeakSpotKind } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { leastOddsRatio, type Stratum } from "./odds-ratio.ts";
import { isMiss, type Outcome } from "./outcome.ts";

/** The chance that a hunt claims any weak spot that is not one. It is shared among all that are looked at. */
const RISK = 0.05;
const MAX_WEAK_SPOTS = 30;

const GROUPS_OF = new Map<WeakSpotKind, (outcome: Outcome) => string[]>([
  [WeakSpotKind.RELATION, ({ relation }) => [relation]],
  [WeakSpotKind.ENTITY_TYPE, ({ subjectTypes }) => subjectTypes.filter((type, i) => subjectTypes.indexOf(type) === i)],
  [WeakSpotKind.TOPIC, ({ topic }) => [topic]],
]);

export interface Spot {
  kind: WeakSpotKind;
  id: string;
  leastOddsRatio: number;
  accuracyElsewhere: number;
  outcomes: Outcome[];
}

interface Counts {
  size: number;
  misses: number;
}

/** The round is part of it because a strategy makes each round harder than the last. */
const stratumKey = ({ round, type, hops, ask, expected }: Outcome): string =>
  `${round} ${type} ${hops} ${ask} ${expected}`;

/**
 * For each group, the strata in which it can be compared with questions outside it. Only a subject's first question
 * in a group counts: the others would repeat its verdict, and a strategy may have asked them because of it.
 */
function stratify(graded: Outcome[], groupsOf: (outcome: Outcome) => string[]): Map<string, Stratum[]> {
  const seen = new Set<string>();
  const wholes = new Map<string, Counts>();
  const parts = new Map<string, Map<Counts, Counts>>();
  const none = (): Counts => ({ size: 0, misses: 0 });
  for (const outcome of graded) {
    const groups = groupsOf(outcome);
    const unit = `${outcome.subject}\t${groups.join("\t")}`;
    if (seen.has(unit)) continue;
    seen.add(unit);
    const whole = getOrAdd(wholes, stratumKey(outcome), none);
    const own = groups.filter(Boolean).map((group) => {
      const ofGroup = getOrAdd(parts, group, () => new Map<Counts, Counts>());
      return getOrAdd(ofGroup, whole, none);
    });
    for (const counts of [whole, ...own]) {
      counts.size++;
      if (isMiss(outcome)) counts.misses++;
    }
  }
  const comparable = new Map<string, Stratum[]>();
  for (const [group, ofGroup] of parts) {
    const strata = [...ofGroup]
      .filter(([whole, own]) => own.size < whole.size)
      .map(([{ size, misses }, own]) => ({ size, misses, ownSize: own.size, ownMisses: own.misses }));
    if (strata.length > 0) comparable.set(group, strata);
  }
  return comparable;
}

/** The accuracy outside a group, on its own mix of questions. */
function accuracyElsewhere(strata: Stratum[]): number {
  const missed = strata.map(
    ({ size, misses, ownSize, ownMisses }) => (ownSize * (misses - ownMisses)) / (size - ownSize),
  );
  return 1 - sum(missed) / sum(strata.map(({ ownSize }) => ownSize));
}

/** `outcomes` are in round and slot order. The spots come weakest first, by their bound. */
export function findWeakSpots(outcomes: Outcome[]): { spots: Spot[]; examined: number } {
  const graded = outcomes.filter(({ verdict }) => isGraded(verdict));
  const kinds = [...GROUPS_OF]
    .map(([kind, groupsOf]) => ({ kind, groupsOf, groups: stratify(graded, groupsOf) }))
    .filter(({ groups }) => groups.size > 0);
  const spots = kinds
    .flatMap(({ kind, groupsOf, groups }) =>
      [...groups].flatMap(([id, strata]) => {
        const bound = leastOddsRatio(strata, RISK / kinds.length / groups.size);
        return bound === undefined ? [] : { kind, groupsOf, id, strata, bound };
      }),
    )
    .sort((a, b) => b.bound - a.bound || a.kind - b.kind || byCodeUnit(a.id, b.id))
    .slice(0, MAX_WEAK_SPOTS)
    .map(({ kind, groupsOf, id, strata, bound }) => ({
      ...{ kind, id, leastOddsRatio: bound, accuracyElsewhere: accuracyElsewhere(strata) },
      outcomes: outcomes.filter((outcome) => groupsOf(outcome).includes(id)),
    }));
  return { spots, examined: sum(kinds.map(({ groups }) => groups.size)) };
}
