// Finds the relations, entity types and topics whose questions are missed more often than like ones.
import { byCodeUnit, sum } from "../../../../libs/collections.ts";
import { steers } from "../../../../libs/domain/record.ts";
import { WeakSpotKind } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { leastOddsRatio, type Stratum } from "./odds-ratio.ts";
import type { Outcome } from "./outcome.ts";
import { stratify } from "./strata.ts";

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

/** The accuracy outside a group, on its own mix of questions. */
function accuracyElsewhere(strata: Stratum[]): number {
  const missed = strata.map(
    ({ size, misses, ownSize, ownMisses }) => (ownSize * (misses - ownMisses)) / (size - ownSize),
  );
  return 1 - sum(missed) / sum(strata.map(({ ownSize }) => ownSize));
}

/** `outcomes` are in round and slot order. The spots come weakest first, by their bound. */
export function findWeakSpots(outcomes: Outcome[]): { spots: Spot[]; examined: number } {
  const graded = outcomes.filter(({ verdict }) => steers(verdict));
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
