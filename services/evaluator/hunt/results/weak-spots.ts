// Finds the relations, entity types and topics whose questions are missed more often than comparable ones.
import { byCodeUnit, groupBy, sum } from "../../../../libs/collections.ts";
import { steers } from "../../../../libs/domain/record.ts";
import { WeakSpotKind } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { leastOddsRatio, type Stratum } from "./odds-ratio.ts";
import type { Outcome } from "./outcome.ts";
import { stratify } from "./strata.ts";

/** The chance that a hunt reports any false weak spot. It is divided among all the groups that are tested. */
const RISK = 0.05;
const MAX_WEAK_SPOTS = 30;

/** Most weak spots that can be acted on are relations, so they get this many shares of the risk, and other kinds one. */
const RELATION_SHARES = 4;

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

/** The accuracy outside a group, on its own mix of questions. */
function accuracyElsewhere(strata: Stratum[]): number {
  const missed = strata.map(
    ({ size, misses, ownSize, ownMisses }) => (ownSize * (misses - ownMisses)) / (size - ownSize),
  );
  return 1 - sum(missed) / sum(strata.map(({ ownSize }) => ownSize));
}

/**
 * Each group's share of its kind's risk: half evenly, and half by its questions in round 0, which no verdict steers.
 * Most groups are too small ever to be named, and would waste an even share.
 */
function sharesOf(ids: string[], firstRound: string[]): (id: string) => number {
  const sizes = groupBy(firstRound, (id) => id);
  const weights = new Map(ids.map((id) => [id, (sizes.get(id)?.length ?? 0) + (firstRound.length || 1) / ids.length]));
  const total = sum([...weights.values()]);
  return (id) => weights.get(id)! / total;
}

/** `outcomes` are in round and slot order. The spots come weakest first, by their bound. */
export function findWeakSpots(outcomes: Outcome[]): { spots: Spot[]; examined: number } {
  const graded = outcomes.filter(({ verdict }) => steers(verdict));
  const kinds = [...GROUPS_OF]
    .map(([kind, groupsOf]) => ({ kind, groupsOf, groups: stratify(graded, groupsOf) }))
    .filter(({ groups }) => groups.size > 0);
  const sharesFor = (kind: WeakSpotKind): number => (kind === WeakSpotKind.RELATION ? RELATION_SHARES : 1);
  const riskPerShare = RISK / sum(kinds.map(({ kind }) => sharesFor(kind)));
  const firstRound = outcomes.filter(({ round }) => round === 0);
  const spots = kinds
    .flatMap(({ kind, groupsOf, groups }) => {
      const shareOf = sharesOf([...groups.keys()], firstRound.flatMap(groupsOf));
      return [...groups].flatMap(([id, strata]) => {
        const bound = leastOddsRatio(strata, riskPerShare * sharesFor(kind) * shareOf(id));
        return bound === undefined ? [] : { kind, groupsOf, id, strata, bound };
      });
    })
    .sort((a, b) => b.bound - a.bound || a.kind - b.kind || byCodeUnit(a.id, b.id))
    .slice(0, MAX_WEAK_SPOTS)
    .map(({ kind, groupsOf, id, strata, bound }) => ({
      ...{ kind, id, leastOddsRatio: bound, accuracyElsewhere: accuracyElsewhere(strata) },
      outcomes: outcomes.filter((outcome) => groupsOf(outcome).includes(id)),
    }));
  return { spots, examined: sum(kinds.map(({ groups }) => groups.size)) };
}
