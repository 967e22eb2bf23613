// Sets each group's questions beside like ones. A round's strata depend on earlier rounds' verdicts and never on its
// own, which is what keeps the likelihood ratio of odds-ratio.ts valid.
import { getOrAdd, groupBy } from "../../../../libs/collections.ts";
import type { Stratum } from "./odds-ratio.ts";
import { isMiss, type Outcome } from "./outcome.ts";

/** A group is suspect once its misses are this many standard deviations above what is expected. */
const SUSPECT_Z = 1;

interface Evidence {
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
 * Adds one stratum to the evidence of each group in it. Suspects are no yardstick for others: a strategy fills its
 * rounds with them, and beside each other none would stand out.
 */
function compare(units: Unit[], suspects: ReadonlySet<string>, evidence: Map<string, Evidence>): void {
  const isClear = ({ groups }: Unit): boolean => !groups.some((group) => suspects.has(group));
  const clear = count(units.filter(isClear));
  const members = new Map<string, Unit[]>();
  for (const unit of units) for (const group of unit.groups) getOrAdd(members, group, () => []).push(unit);
  for (const [group, ofGroup] of members) {
    const [own, ownClear] = [count(ofGroup), count(ofGroup.filter(isClear))];
    const others = clear.size - ownClear.size;
    if (others === 0) continue;
    const [size, misses] = [own.size + others, own.misses + clear.misses - ownClear.misses];
    const known = getOrAdd(evidence, group, () => ({ strata: [], excess: 0, variance: 0 }));
    known.strata.push({ size, misses, ownSize: own.size, ownMisses: own.misses });
    known.excess += own.misses - (own.size * misses) / size;
    known.variance += (own.size * others * misses * (size - misses)) / (size ** 2 * (size - 1));
  }
}

/** For each group that has questions to be compared with, its strata. `graded` is in round and slot order. */
export function stratify(graded: Outcome[], groupsOf: (outcome: Outcome) => string[]): Map<string, Stratum[]> {
  const evidence = new Map<string, Evidence>();
  const counted = new Set<string>();
  const missedSubjects = new Set<string>();
  for (const outcomes of groupBy(graded, ({ round }) => round).values()) {
    const alike = new Map<string, Unit[]>();
    for (const outcome of outcomes) {
      const { subject, type, hops, ask, expected } = outcome;
      const groups = groupsOf(outcome).filter(Boolean);
      // Only a subject's first question in a group counts, because the others would repeat its verdict.
      const unit = `${subject}\t${groups.join("\t")}`;
      if (counted.has(unit)) continue;
      counted.add(unit);
      // A strategy returns to the subjects that were missed, so those are a kind of their own.
      // Letters are dealt at random, so they need no strata. Yes and No do: some relations are never asked as a No.
      const answer = expected.length > 1 ? expected : "";
      const kind = `${type} ${hops} ${ask} ${answer} ${missedSubjects.has(subject)}`;
      getOrAdd(alike, kind, () => []).push({ groups, missed: isMiss(outcome) });
    }
    const suspects = new Set<string>();
    for (const [group, { excess, variance }] of evidence) {
      if (excess > SUSPECT_Z * Math.sqrt(variance)) suspects.add(group);
    }
    for (const units of alike.values()) compare(units, suspects, evidence);
    for (const { subject } of outcomes.filter(isMiss)) missedSubjects.add(subject);
  }
  return new Map([...evidence].map(([group, { strata }]) => [group, strata]));
}
