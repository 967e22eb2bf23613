// Seeded orders of several runs of facts. Each is read one place at a time, at a cost that no run's length changes.
import { sum } from "../../../libs/collections.ts";
import { permutation, type Random } from "../../../libs/random.ts";
import { lowerBound } from "../graph/sort.ts";

type Shuffle = (place: number) => number;

function runningTotals(lengths: number[]): number[] {
  let total = 0;
  return lengths.map((length) => {
    total += length;
    return total;
  });
}

/** Which stretch a place falls in, and how far into it. */
function locate(ends: number[], place: number): [stretch: number, within: number] {
  const stretch = lowerBound(0, ends.length, (i) => ends[i]! <= place);
  return [stretch, place - (ends[stretch - 1] ?? 0)];
}

/** Every fact is as likely as any other to come next. */
export function shuffleTogether(runs: Uint32Array[], random: Random): Shuffle {
  const ends = runningTotals(runs.map(({ length }) => length));
  const shuffled = permutation(ends.at(-1) ?? 0, random);
  if (runs.length === 1) return (place) => runs[0]![shuffled(place)]!;
  return (place) => {
    const [run, within] = locate(ends, shuffled(place));
    return runs[run]![within]!;
  };
}

/** Each run gives one fact in turn, until it has no more. */
export function shuffleInTurn(given: Uint32Array[], random: Random): Shuffle {
  const runs = given.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length);
  const turnsBefore = (stretch: number): number => runs[stretch - 1]?.length ?? 0;
  // In stretch k the k shortest runs are spent, and the others take turns until the next one is.
  const ends = runningTotals(runs.map(({ length }, k) => (length - turnsBefore(k)) * (runs.length - k)));
  const ofRuns = runs.map((_, k) => permutation(runs.length - k, random));
  const ofFacts = runs.map(({ length }) => permutation(length, random));
  return (place) => {
    const [stretch, within] = locate(ends, place);
    const left = runs.length - stretch;
    const run = stretch + ofRuns[stretch]!(within % left);
    return runs[run]![ofFacts[run]!(turnsBefore(stretch) + Math.floor(within / left))]!;
  };
}

/**
 * A fact of a heavier run tends to come sooner, in proportion to its weight. Each fact gets an arrival time, as if it
 * waited for a clock that ticks at random at its run's rate. The places must be read in rising order, from any start.
 */
export function shuffleByWeight(runs: Uint32Array[], weights: number[], random: Random): Shuffle {
  const ofFacts = runs.map(({ length }) => permutation(length, random));
  const phases = runs.map(() => random.next());
  const arrival = (run: number, k: number): number =>
    k < runs[run]!.length ? -Math.log1p(-(k + phases[run]!) / runs[run]!.length) / weights[run]! : Infinity;
  const arrivedBy = (time: number): number[] =>
    runs.map(({ length }, run) => lowerBound(0, length, (k) => arrival(run, k) < time));
  let taken: number[] | undefined;
  let next: number[] = [];
  return (place) => {
    if (!taken) {
      // Skips ahead to a time by which at most `place` facts have arrived. Each time tried is a little later than the last.
      const timeAt = (step: number): number => (step === 0 ? 0 : 2 ** (step / 4096 - 64));
      const step = lowerBound(1, 128 * 4096, (each) => sum(arrivedBy(timeAt(each))) <= place) - 1;
      taken = arrivedBy(timeAt(step));
      next = taken.map((k, run) => arrival(run, k));
    }
    for (let at = sum(taken); ; at++) {
      const run = next.reduce((first, time, each) => (time < next[first]! ? each : first), 0);
      const k = taken[run]!++;
      next[run] = arrival(run, k + 1);
      if (at >= place) return runs[run]![ofFacts[run]!(k)]!;
    }
  };
}
