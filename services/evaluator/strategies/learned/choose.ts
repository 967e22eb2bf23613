// Chooses a round from a pool: the likeliest errors, spread out, at no less coverage than a random round would add.
import { groupBy, sum } from "../../../../libs/collections.ts";
import type { Fact } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { NodeProfile } from "../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { EDGES, type Edges, Ground } from "./ground.ts";

export interface Candidate {
  /** Names the chain, which is chosen at most once. */
  key: string;
  facts: readonly Fact[];
  nodes: readonly NodeProfile[];
  /** The kind of slot that it can fill. */
  group: string;
  chance: number;
}

/** Where the hunt stands. */
export interface Standing {
  coverage: Record<Edges, number>;
  /** The errors so far in each of the places that `placesOf` names. */
  errors: ReadonlyMap<string, number>;
  /** Chains drawn at random, in proportion to the slots. */
  sample: readonly Pick<Candidate, "nodes" | "group">[];
}

export const TUNE = {
  /** What an error loses in worth for each e-fold of those found already in its relation, about its subject, or by one of its facts. */
  relation: 0.03,
  subject: 0.02,
  fact: 0.1,
  /** The round aims this far above a random one, which is itself a matter of luck. */
  MARGIN: 0.15,
  /** The worth, in errors, of a random chain's gain in coverage: where it starts, and how it rises while too low. */
  FIRST_PRICE: 0.005,
  PRICE_RISE: 1.6,
  MAX_RISES: 9,
  undirected: 1,
};
const SAMPLES = 4;
/** Worth is ranked in steps of this size, up to a limit. */
const STEP = 0.002;
const MAX_WORTH = 3;

/** Where an error on this chain would lie, each place with what crowding costs there. */
export function placesOf(facts: readonly Fact[]): [place: string, cost: number][] {
  const shared = facts.length > 1 ? facts : [];
  return [
    [`relation ${facts.at(-1)!.relation}`, TUNE.relation],
    [`subject ${facts[0]!.subject}`, TUNE.subject],
    ...shared.map(({ subject, relation }): [string, number] => [`fact ${subject}\t${relation}`, TUNE.fact]),
  ];
}

const groundsOf = ({ coverage }: Standing): Ground[] => EDGES.map((edges) => new Ground(edges, coverage[edges]));

/** For each way of counting edges: what a random round of this size gains, and the size of one chain's gain. */
function randomGains(standing: Standing, quotas: ReadonlyMap<string, number>): { total: number; unit: number }[] {
  const rounds: Pick<Candidate, "nodes">[][] = Array.from({ length: SAMPLES }, () => []);
  for (const [group, sample] of groupBy(standing.sample, (each) => each.group)) {
    const quota = Math.min(quotas.get(group) ?? 0, sample.length);
    for (const [i, round] of rounds.entries()) {
      for (let slot = 0; slot < quota; slot++) round.push(sample[(i * quota + slot) % sample.length]!);
    }
  }
  return EDGES.map((edges) => {
    let [total, size] = [0, 0];
    for (const round of rounds) {
      const ground = new Ground(edges, standing.coverage[edges]);
      for (const { nodes } of round) {
        size += Math.abs(ground.gainOf(nodes));
        ground.take(nodes);
      }
      total += ground.gained;
    }
    return { total: total / SAMPLES, unit: size / Math.max(sum(rounds.map(({ length }) => length)), 1) };
  });
}

interface Entry<C> {
  candidate: C;
  places: { place: number; cost: number }[];
  /** Its gains before anything is chosen. */
  gains: number[];
}

/** Takes the worthiest candidate again and again. Worth falls as others are taken, so it is checked when a turn comes. */
function takeBest<C extends Candidate>(
  entries: Entry<C>[],
  quotas: ReadonlyMap<string, number>,
  errorsBefore: number[],
  grounds: Ground[],
  prices: number[],
): C[] {
  const [left, errors] = [new Map(quotas), [...errorsBefore]];
  const rankOf = ({ candidate, places }: Entry<C>, gains: number[]): number => {
    let worth = candidate.chance;
    for (const { place, cost } of places) worth -= candidate.chance * cost * Math.log1p(errors[place]!);
    for (const [i, gain] of gains.entries()) worth += prices[i]! * gain;
    return Math.round((MAX_WORTH + Math.max(-MAX_WORTH, Math.min(worth, MAX_WORTH))) / STEP);
  };
  const ranks: Entry<C>[][] = Array.from({ length: Math.round((2 * MAX_WORTH) / STEP) + 1 }, () => []);
  for (const entry of entries) ranks[rankOf(entry, entry.gains)]!.push(entry);

  const chosen = new Map<string, C>();
  for (let rank = ranks.length - 1; rank >= 0; rank--) {
    for (const entry of ranks[rank]!) {
      const { candidate, places } = entry;
      if (!left.get(candidate.group) || chosen.has(candidate.key)) continue;
      const now = rankOf(
        entry,
        grounds.map((ground) => ground.gainOf(candidate.nodes)),
      );
      if (now < rank) {
        ranks[now]!.push(entry);
        continue;
      }
      chosen.set(candidate.key, candidate);
      left.set(candidate.group, left.get(candidate.group)! - 1);
      for (const { place } of places) errors[place]! += candidate.chance;
      for (const ground of grounds) ground.take(candidate.nodes);
    }
  }
  return [...chosen.values()];
}

/** At most each group's quota of candidates, the best first. */
export function choose<C extends Candidate>(
  pool: readonly C[],
  quotas: ReadonlyMap<string, number>,
  standing: Standing,
): C[] {
  const numbers = new Map<string, number>();
  const errors: number[] = [];
  const numberOf = (place: string): number => {
    if (!numbers.has(place)) numbers.set(place, errors.push(standing.errors.get(place) ?? 0) - 1);
    return numbers.get(place)!;
  };
  const untouched = groundsOf(standing);
  const entries = pool.map((candidate) => ({
    candidate,
    places: placesOf(candidate.facts).map(([place, cost]) => ({ place: numberOf(place), cost })),
    gains: untouched.map((ground) => ground.gainOf(candidate.nodes)),
  }));

  const random = randomGains(standing, quotas);
  const prices = random.map(({ unit }) => (unit > 0 ? TUNE.FIRST_PRICE / unit : 0));
  if (!TUNE.undirected) prices[1] = 0;
  for (let rises = 0; ; rises++) {
    const grounds = groundsOf(standing);
    const chosen = takeBest(entries, quotas, errors, grounds, prices);
    const short = random.flatMap(({ total }, i) =>
      prices[i] && grounds[i]!.gained < total + TUNE.MARGIN * Math.abs(total) ? i : [],
    );
    if (short.length === 0 || rises === TUNE.MAX_RISES) return chosen;
    for (const i of short) prices[i]! *= TUNE.PRICE_RISE;
  }
}
