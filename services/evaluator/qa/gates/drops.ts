// Finds drops from a baseline that the target's own noise does not explain. docs/statistics.md gives the method.
import { getOrAdd, groupBy, sum } from "../../../../libs/collections.ts";
import type { GateSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { DEFAULT_MIN_DROP } from "../../hunt/gate-settings.ts";
import { binomialCdf } from "../../hunt/results/distributions.ts";
import { type Counts, dropP, ROUNDING } from "../comparing/paired.ts";

const MIN_FACTS = 3;
/** If this many facts go from wrong to right, the target differs too much for three newly wrong ones to matter. */
const MANY_MENDED = 10;
/** The share of `significance` that each of the three tests gets, for both runs together. */
const RISK_SHARE = 1 / 30;
/** A group is tested for concentrated errors only if its first run suggests a drop at this level. */
const LEANING = 0.05;

/** One question: whether it was answered rightly in the baseline, in this run and, if it was, when asked again. */
export interface Trial {
  before: boolean;
  first: boolean;
  again?: boolean;
  /** The same for all questions on one chain. */
  fact: string;
  subject: string;
  groups: string[];
}

export interface Group {
  /** Empty for all questions. */
  name: string;
  trials: Trial[];
}

type Test = (trial: Trial) => boolean;

const broke: Test = ({ before, first }) => before && !first;
const mended: Test = ({ before, first }) => !before && first;
/** Until the repeat has run, every newly wrong question is assumed to stay wrong. */
export const stayedBroken: Test = (trial) => broke(trial) && !trial.again;
const flipped: Test = ({ first, again }) => again !== undefined && first !== again;

const count = (trials: Trial[], test: Test): number => trials.filter(test).length;
const countFacts = (trials: Trial[], test: Test): number => new Set(trials.filter(test).map(({ fact }) => fact)).size;
const atLeast = (successes: number, trials: number, p: number): number =>
  binomialCdf(trials - successes, trials, 1 - p);

export const countsOf = (trials: Trial[], run: "first" | "again" = "first"): Counts => ({
  pairs: trials.length,
  broke: count(trials, (trial) => trial.before && !trial[run]),
  mended: count(trials, (trial) => !trial.before && trial[run] === true),
});

export const sizeOf = ({ pairs, broke, mended }: Counts): number => (broke - mended) / pairs;

/** The groups that have enough facts to test and are smaller than the whole set. */
function groupsOf(trials: Trial[]): Group[] {
  const members = new Map<string, Trial[]>();
  for (const trial of trials) for (const name of trial.groups) getOrAdd(members, name, () => []).push(trial);
  return [...members]
    .map(([name, own]) => ({ name, trials: own }))
    .filter((group) => group.trials.length < trials.length && countFacts(group.trials, () => true) >= MIN_FACTS);
}

const bySubject = (trials: Trial[]): Trial[][] => [...groupBy(trials, ({ subject }) => subject).values()];

/** How many verdicts flip as one between the two runs, as when retrieval fails for a whole subject. At least 1. */
function designEffect(trials: Trial[]): number {
  const shifts = bySubject(trials).map((own) => sum(own.map(({ first, again }) => Number(first) - Number(again))));
  return Math.max(1, sum(shifts.map((shift) => shift ** 2)) / Math.max(1, count(trials, flipped)));
}

/**
 * The chance of a baseline so far ahead of both runs, were the three alike. Then the baseline is the right one for a
 * third of the questions that were right once, and among the right ones for two thirds of those that were right twice.
 */
function threeRunP(trials: Trial[], effect: number): number {
  const [once, twice] = [1, 2].map((times) =>
    trials.filter(({ before, first, again }) => Number(before) + Number(first) + Number(again) === times),
  ) as [Trial[], Trial[]];
  const ahead = count([...once, ...twice], ({ before }) => before);
  const [singles, doubles] = [Math.round(once.length / effect), Math.round(twice.length / effect)];
  const excess = (ahead - once.length / 3 - (2 * twice.length) / 3) / effect;
  const needed = Math.round(singles / 3 + (2 * doubles) / 3 + excess);
  let p = 0;
  for (let k = 0; k <= singles; k++) {
    p += (atLeast(k, singles, 1 / 3) - atLeast(k + 1, singles, 1 / 3)) * atLeast(needed - k, doubles, 2 / 3);
  }
  return p;
}

/** Gives the chance that so many of a group's questions stay broken, at the rate of the rest or of its own noise. */
function concentrationIn(all: Trial[]): (trials: Trial[], effect?: number) => number {
  const [allRight, allBroken] = [count(all, ({ before }) => before), count(all, stayedBroken)];
  return (trials, effect = 1) => {
    const [right, broken] = [count(trials, ({ before }) => before), count(trials, stayedBroken)];
    const elsewhere = (allBroken - broken + 1) / (allRight - right + 2);
    // By noise alone, being right in the baseline only is as likely as being right in either later run only.
    const lucky = count(trials, (trial) => !trial.before && flipped(trial));
    const own = lucky > 0 ? (lucky / 2 + 1) / (right + 1) : 0;
    // Where the baseline missed much, its right answers may have been guesses.
    const guessed = (1 - right / trials.length) ** (trials[0]!.again === undefined ? 1 : 2);
    return atLeast(broken / effect, right / effect, Math.min(1, Math.max(elsewhere, own, guessed)));
  };
}

/** Losing one subject and gaining as much elsewhere is typical of unstable retrieval, even if no verdict flips. */
const isTrade = (trials: Trial[]): boolean =>
  bySubject(trials.filter(stayedBroken)).length === 1 && countFacts(trials, mended) >= countFacts(trials, stayedBroken);

/** In a consistent target, three facts that stay wrong are a drop. Each flipped verdict raises that bar by two. */
const breaksSteadily = (trials: Trial[], { minDrop }: GateSettings): boolean =>
  minDrop! <= DEFAULT_MIN_DROP &&
  countFacts(trials, mended) < MANY_MENDED &&
  countFacts(trials, stayedBroken) >= MIN_FACTS + 2 * count(trials, flipped);

/** For trials that were asked once: the groups that show a drop, corrected for multiple comparisons. */
export function suspectGroups(trials: Trial[], { minDrop, significance }: GateSettings): Group[] {
  const [groups, concentration] = [groupsOf(trials), concentrationIn(trials)];
  return groups.filter((group) => {
    const counts = countsOf(group.trials);
    if (sizeOf(counts) <= minDrop! + ROUNDING || dropP(counts) > LEANING) return false;
    return Math.min(dropP(counts), concentration(group.trials)) <= significance! / groups.length;
  });
}

/**
 * Undefined unless the first run could turn out to be a drop. Then every question is to be asked again, and these are
 * the breaks that the suspicion rests on.
 */
export function suspectBreaks(trials: Trial[], gate: GateSettings): Set<Trial> | undefined {
  const counts = countsOf(trials);
  if (sizeOf(counts) > gate.minDrop! + ROUNDING && dropP(counts) <= gate.significance!)
    return new Set(trials.filter(broke));
  const inGroups = suspectGroups(trials, gate).flatMap((group) => group.trials.filter(broke));
  if (inGroups.length > 0) return new Set(inGroups);
  return breaksSteadily(trials, gate) ? new Set(trials.filter(broke)) : undefined;
}

/** Among groups with the same newly wrong questions, keeps the one that fits them best. */
function distinct(groups: Group[], concentration: (trials: Trial[]) => number): Group[] {
  const named = new Set<Trial>();
  return groups
    .map((group) => ({ group, p: concentration(group.trials), broken: group.trials.filter(stayedBroken) }))
    .sort((a, b) => a.p - b.p || b.broken.length - a.broken.length)
    .filter(({ broken }) => {
      if (count(broken, (trial) => named.has(trial)) >= broken.length / 2) return false;
      for (const trial of broken) named.add(trial);
      return true;
    })
    .map(({ group }) => group);
}

/** For trials that were asked again: whether there is a drop, and the groups in which it lies. */
export function confirmDrop(trials: Trial[], gate: GateSettings): { confirmed: boolean; groups: Group[] } {
  if (isTrade(trials)) return { confirmed: false, groups: [] };
  const risk = gate.significance! * RISK_SHARE;
  const [groups, concentration, effect] = [groupsOf(trials), concentrationIn(trials), designEffect(trials)];
  const lasts = (own: Trial[]): boolean =>
    (["first", "again"] as const).every((run) => sizeOf(countsOf(own, run)) > gate.minDrop! + ROUNDING);
  const dropped = groups.filter(({ trials: own }) => {
    if (!lasts(own)) return false;
    const ownEffect = Math.min(effect, sum(bySubject(own).map(({ length }) => length ** 2)) / own.length);
    const p = threeRunP(own, ownEffect);
    const standsOut = p <= gate.significance! && countFacts(own, stayedBroken) >= MIN_FACTS;
    return Math.min(p, standsOut ? concentration(own, ownEffect) : 1) <= risk / groups.length;
  });
  const overall = (lasts(trials) && threeRunP(trials, effect) <= risk) || breaksSteadily(trials, gate);
  // Once the overall test has failed, a weaker signal is enough to name a group.
  const holdsBreaks = ({ trials: own }: Group): boolean =>
    countFacts(own, stayedBroken) >= MIN_FACTS && concentration(own) <= gate.significance! / groups.length;
  return {
    confirmed: overall || dropped.length > 0,
    groups: distinct(overall ? [...new Set([...dropped, ...groups.filter(holdsBreaks)])] : dropped, concentration),
  };
}
