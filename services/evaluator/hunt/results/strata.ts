// Groups comparable questions into strata. A round's strata depend on earlier rounds' verdicts and never on its own,
// which keeps the likelihood ratio of odds-ratio.ts valid.
import { getOrAdd, groupBy } from "../../../../libs/collections.ts";
import type { Stratum } from "./odds-ratio.ts";
import { isMiss, type Outcome } from "./outcome.ts";

/** A group is suspect once its misses are this many standard deviations above what is expected. */
const SUSPECT_Z = 1;

interface GroupStats {
  strata: Stratum[];
  excess: number;
  variance: number;
}

interface Unit {
  groups: string[];
  missed: boolean;
}

function count(units: Unit[]): { size: number; misses: number } {
  return { size: units.length, misses: units.filter(({ missed }) => missed).length };
}

/**
 * Adds one stratum to each group in it. Suspect groups are left out of the comparison set: a strategy fills its rounds
 * with them, and compared with each other none would stand out.
 */
function compare(units: Unit[], suspects: ReadonlySet<string>, stats: Map<string, GroupStats>): void {
  const isClear = ({ groups }: Unit): boolean => !groups.some((group) => suspects.has(group));
  const clear = count(units.filter(isClear));
  const members = new Map<string, Unit[]>();
  for (const unit of units) for (const group of unit.groups) getOrAdd(members, group, () => []).push(unit);
  for (const [group, ofGroup] of members) {
    const [own, ownClear] = [count(ofGroup), count(ofGroup.filter(isClear))];
    const others = clear.size - ownClear.size;
    if (others === 0) continue;
    const [size, misses] = [own.size + others, own.misses + clear.misses - ownClear.misses];
    const known = getOrAdd(stats, group, () => ({ strata: [], excess: 0, variance: 0 }));
    known.strata.push({ size, misses, ownSize: own.size, ownMisses: own.misses });
    known.excess += own.misses - (own.size * misses) / size;
    known.variance += (own.size * others * misses * (size - misses)) / (size ** 2 * (size - 1));
  }
}

/** For each group that has questions to be compared with, its strata. `all` is in round and slot order. */
export function stratify(
  all: Outcome[],
  groupsOf: (outcome: Outcome) => string[],
  countsAsMiss: (outcome: Outcome) => boolean = isMiss,
): Map<string, Stratum[]> {
  const stats = new Map<string, GroupStats>();
  const counted = new Set<string>();
  const missedSubjects = new Set<string>();
  for (const outcomes of groupBy(all, ({ round }) => round).values()) {
    const alike = new Map<string, Unit[]>();
    for (const outcome of outcomes) {
      const { subject, type, hops, ask, expected } = outcome;
      const groups = groupsOf(outcome).filter(Boolean);
      // Only a subject's first question in a group counts, because the others would repeat its verdict.
      const unit = `${subject}\t${groups.join("\t")}`;
      if (counted.has(unit)) continue;
      counted.add(unit);
      // A strategy revisits subjects that were missed, so those questions get strata of their own.
      const kind = `${type} ${hops} ${ask} ${expected} ${missedSubjects.has(subject)}`;
      getOrAdd(alike, kind, () => []).push({ groups, missed: countsAsMiss(outcome) });
    }
    const suspects = new Set<string>();
    for (const [group, { excess, variance }] of stats) {
      if (excess > SUSPECT_Z * Math.sqrt(variance)) suspects.add(group);
    }
    for (const units of alike.values()) compare(units, suspects, stats);
    for (const { subject } of outcomes.filter(isMiss)) missedSubjects.add(subject);
  }
  return new Map([...stats].map(([group, { strata }]) => [group, strata]));
}
