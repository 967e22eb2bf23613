// Groups comparable questions into strata. A round's strata depend on earlier rounds' verdicts and never on its own,
// which keeps the likelihood ratio of odds-ratio.ts valid.
import { getOrAdd, groupBy } from "../../../../libs/collections.ts";
import type { Stratum } from "./odds-ratio.ts";
import { isMiss, type Outcome } from "./outcome.ts";
import { kindKey, Suspicion } from "./suspicion.ts";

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
function compare(units: Unit[], suspects: ReadonlySet<string>, strata: Map<string, Stratum[]>): void {
  const isClear = ({ groups }: Unit): boolean => !groups.some((group) => suspects.has(group));
  const clear = count(units.filter(isClear));
  const members = new Map<string, Unit[]>();
  for (const unit of units) for (const group of unit.groups) getOrAdd(members, group, () => []).push(unit);
  for (const [group, ofGroup] of members) {
    const [own, ownClear] = [count(ofGroup), count(ofGroup.filter(isClear))];
    const others = clear.size - ownClear.size;
    if (others === 0) continue;
    const [size, misses] = [own.size + others, own.misses + clear.misses - ownClear.misses];
    getOrAdd(strata, group, () => []).push({ size, misses, ownSize: own.size, ownMisses: own.misses });
  }
}

/** For each group that has questions to be compared with, its strata. `all` is in round and slot order. */
export function stratify(
  all: Outcome[],
  groupsOf: (outcome: Outcome) => string[],
  countsAsMiss: (outcome: Outcome) => boolean = isMiss,
): Map<string, Stratum[]> {
  const strata = new Map<string, Stratum[]>();
  const suspicion = new Suspicion();
  const counted = new Set<string>();
  const missedSubjects = new Set<string>();
  for (const outcomes of groupBy(all, ({ round }) => round).values()) {
    const suspects = suspicion.suspects();
    const alike = new Map<string, Unit[]>();
    for (const outcome of outcomes) {
      const { subject, type, hops, ask, expected } = outcome;
      const groups = groupsOf(outcome).filter(Boolean);
      // Only a subject's first question in a group counts, because the others would repeat its verdict.
      const unit = `${subject}\t${groups.join("\t")}`;
      if (counted.has(unit)) continue;
      counted.add(unit);
      const [kind, missed] = [kindKey(type, hops, ask, expected), countsAsMiss(outcome)];
      for (const group of groups) suspicion.add(group, kind, Number(missed));
      // A strategy revisits subjects that were missed, so those questions get strata of their own.
      getOrAdd(alike, `${kind} ${missedSubjects.has(subject)}`, () => []).push({ groups, missed });
    }
    for (const units of alike.values()) compare(units, suspects, strata);
    for (const { subject } of outcomes.filter(isMiss)) missedSubjects.add(subject);
  }
  return strata;
}
