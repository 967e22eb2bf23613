// Coverage and variety targets, taken from what a random round would achieve.
import { groupBy, sum } from "../../../../../libs/collections.ts";
import type { Fact } from "../../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { NodeProfile } from "../../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { CoverageGain, type Edges } from "./coverage-gain.ts";

export interface Candidate {
  /** Names the chain, which is chosen at most once. */
  key: string;
  facts: readonly Fact[];
  nodes: readonly NodeProfile[];
  /** The kind of slot that it can fill. */
  group: string;
  /** The predicted chance of an error. */
  chance: number;
  /** The errors that it can be expected to find for each call, weighted by how much they are wanted. */
  worth: number;
  /** Whether its relation looks weak. */
  suspect: boolean;
}

/** Random rounds vary, so the baseline is the mean of a few, and most targets are set above it. */
const ROUNDS = 4;
const COVERAGE_MARGIN: Record<Edges, number> = { directed: 0.25, undirected: 0 };
const SPREAD_MARGIN = 0.3;

const relationOf = ({ facts }: Candidate): string => facts.at(-1)!.relation;

/** The exponential of the entropy: the number of equal amounts that would be as evenly spread. */
export function spreadOf(amounts: readonly number[]): number {
  const total = sum(amounts);
  return Math.exp(-sum(amounts.map((amount) => (amount > 0 ? (amount / total) * Math.log(amount / total) : 0))));
}

/** The spread over relations of the errors that a round can expect. */
export const expectedSpread = (round: readonly Candidate[]): number =>
  spreadOf([...groupBy(round, relationOf).values()].map((each) => sum(each.map(({ chance }) => chance))));

/** Rounds of these quotas, out of candidates that were drawn at random. */
export function randomRounds(sample: readonly Candidate[], quotas: ReadonlyMap<string, number>): Candidate[][] {
  const groups = [...groupBy(sample, ({ group }) => group)];
  return Array.from({ length: ROUNDS }, (_, round) =>
    groups.flatMap(([group, drawn]) => {
      const quota = Math.min(quotas.get(group) ?? 0, drawn.length);
      return Array.from({ length: quota }, (_, slot) => drawn[(round * quota + slot) % drawn.length]!);
    }),
  );
}

/** The target gain, as `CoverageGain` counts it, and the size of one random chain's gain. */
export function coveragePace(rounds: Candidate[][], edges: Edges, coverage: number): { aim: number; unit: number } {
  let [total, size] = [0, 0];
  for (const round of rounds) {
    const ground = new CoverageGain(edges, coverage);
    for (const { nodes } of round) size += Math.abs(ground.take(nodes));
    total += ground.gained;
  }
  const chains = Math.max(sum(rounds.map(({ length }) => length)), 1);
  return { aim: (total + COVERAGE_MARGIN[edges] * Math.abs(total)) / rounds.length, unit: size / chains };
}

/** The spread to aim for. It stays well short of what the pool's relations could give if all were equally weak. */
export function spreadPace(rounds: Candidate[][], pool: readonly Candidate[]): number {
  const random = sum(rounds.map(expectedSpread)) / rounds.length;
  return Math.min(random * (1 + SPREAD_MARGIN), (random + new Set(pool.map(relationOf)).size) / 2);
}

/** The most slots for a candidate's relation: the others keep half of what a random round would give them. */
export function relationLimit(rounds: Candidate[][], slots: number): (candidate: Candidate) => number {
  const drawn = rounds.flat();
  const byRelation = groupBy(drawn, relationOf);
  return (candidate) =>
    (slots * (1 + (byRelation.get(relationOf(candidate))?.length ?? 0) / Math.max(drawn.length, 1))) / 2;
}
