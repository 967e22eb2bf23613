// Selects a round from a pool: the most errors for each call, with at least a random round's coverage and variety.
import { getOrAdd, sum } from "../../../../../libs/collections.ts";
import type { Fact } from "../../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { CoverageGain, EDGES, type Edges } from "./coverage-gain.ts";
import { type Candidate, coveragePace, expectedSpread, randomRounds, relationLimit, spreadPace } from "./pace.ts";

/** The hunt's state so far. */
export interface HuntSoFar {
  coverage: Record<Edges, number>;
  /** The errors so far in each of the places that `placesOf` names. */
  errors: ReadonlyMap<string, number>;
  /** The share of its graded questions that were errors. */
  errorRate: number;
  /** Candidates that were drawn at random. */
  sample: readonly Candidate[];
}

/** An error is worth (1 + n) ^ -crowding, where n have been found in the same place already. */
const CROWDING = { relation: 0.04, mostForRelation: 0.45, subject: 0.03, fact: 0.2 };
/**
 * To name a weak relation, the report needs many of its questions, and sound ones of the same kind beside them. So the
 * worth of relations that look weak is raised until they have this share of a kind's slots, and lowered beyond it.
 */
const SUSPECTS = { share: 0.7, within: 1.5, beyond: 0.1 };
/** The initial reward for one random chain's gain in coverage, measured in expected errors. */
const FIRST_PRICE = 0.003;
/** If a selection misses its coverage or variety target, that reward is multiplied by this and it is redone. */
const RISE = 1.6;
const MAX_RISES = 11;
/** Under this error rate no reward rises: there are too few errors to give some up for coverage or variety. */
const RARE_ERRORS = 0.1;
/** Scores are bucketed in steps of this size, up to a limit. */
const STEP = 0.002;
const MAX_WORTH = 2;
/** Worth is scaled so that the best of a pool have this much on average. Prices and steps then suit any error rate. */
const BEST_WORTH = 0.7;

/** The keys that an error on this chain counts under: its relation, its subject and each step of a longer chain. */
export function placesOf(facts: readonly Fact[]): string[] {
  const places = [`relation ${facts.at(-1)!.relation}`, `subject ${facts[0]!.subject}`];
  if (facts.length > 1) for (const { subject, relation } of facts) places.push(`step ${subject}\t${relation}`);
  return places;
}

interface PoolItem<C> {
  candidate: C;
  /** Its candidate's, scaled. */
  worth: number;
  /** The numbers of its `placesOf` keys, the relation first. */
  places: number[];
  /** Its gains in coverage before anything is chosen. */
  gains: number[];
  /** Once its relation has this many slots, an error there is worth nothing. */
  limit: number;
}

interface Rewards {
  /** The reward for coverage, for each way of counting edges. */
  prices: number[];
  relationCrowding: number;
}

/** Greedy selection. A score can fall as others are taken, so it is recomputed when its candidate reaches the top. */
function takeBest<C extends Candidate>(
  entries: PoolItem<C>[],
  quotas: ReadonlyMap<string, number>,
  errorsBefore: number[],
  grounds: CoverageGain[],
  { prices, relationCrowding }: Rewards,
): C[] {
  const [left, errors, slots] = [new Map(quotas), [...errorsBefore], new Uint32Array(errorsBefore.length)];
  const forSuspects = new Map([...quotas].map(([group, quota]) => [group, SUSPECTS.share * quota]));
  const crowding = [relationCrowding, CROWDING.subject];
  const rankOf = ({ candidate, worth: whole, places, limit }: PoolItem<C>, gains: number[]): number => {
    let crowded = 0;
    for (let i = 0; i < places.length; i++) crowded += (crowding[i] ?? CROWDING.fact) * Math.log1p(errors[places[i]!]!);
    let worth = slots[places[0]!]! < limit ? whole * Math.exp(-crowded) : 0;
    if (candidate.suspect) worth *= forSuspects.get(candidate.group)! >= 0.5 ? SUSPECTS.within : SUSPECTS.beyond;
    for (let i = 0; i < gains.length; i++) worth += prices[i]! * gains[i]!;
    return Math.round((MAX_WORTH + Math.max(-MAX_WORTH, Math.min(worth, MAX_WORTH))) / STEP);
  };
  const ranks = new Array<PoolItem<C>[] | undefined>(Math.round((2 * MAX_WORTH) / STEP) + 1);
  const file = (entry: PoolItem<C>, rank: number): void => {
    ranks[rank] ??= [];
    ranks[rank].push(entry);
  };
  for (const entry of entries) file(entry, rankOf(entry, entry.gains));

  const chosen = new Map<string, C>();
  const wanted = sum([...quotas.values()]);
  for (let rank = ranks.length - 1; rank >= 0 && chosen.size < wanted; rank--) {
    for (const entry of ranks[rank] ?? []) {
      const { candidate, places } = entry;
      if (!left.get(candidate.group) || chosen.has(candidate.key)) continue;
      const now = rankOf(
        entry,
        grounds.map((ground) => ground.gainOf(candidate.nodes)),
      );
      if (now < rank) {
        file(entry, now);
        continue;
      }
      chosen.set(candidate.key, candidate);
      left.set(candidate.group, left.get(candidate.group)! - 1);
      if (candidate.suspect) forSuspects.set(candidate.group, forSuspects.get(candidate.group)! - 1);
      slots[places[0]!]!++;
      for (const place of places) errors[place]! += candidate.chance;
      for (const ground of grounds) ground.take(candidate.nodes);
    }
  }
  return [...chosen.values()];
}

/** At most each group's quota of candidates, the best first. */
export function choose<C extends Candidate>(
  pool: readonly C[],
  quotas: ReadonlyMap<string, number>,
  standing: HuntSoFar,
): C[] {
  const freshGrounds = (): CoverageGain[] => EDGES.map((edges) => new CoverageGain(edges, standing.coverage[edges]));
  const [numbers, errors, untouched] = [new Map<string, number>(), [] as number[], freshGrounds()];
  const numberOf = (place: string): number =>
    getOrAdd(numbers, place, () => errors.push(standing.errors.get(place) ?? 0) - 1);
  const rounds = randomRounds(standing.sample, quotas);
  const slots = sum([...quotas.values()]);
  const limitOf = relationLimit(rounds, slots);
  const best = Float64Array.from(pool, ({ worth }) => worth)
    .sort()
    .slice(-slots);
  const scale = (BEST_WORTH * best.length) / sum([...best]);
  const entries = pool.map((candidate) => ({
    candidate,
    worth: scale * candidate.worth,
    places: placesOf(candidate.facts).map(numberOf),
    gains: untouched.map((ground) => ground.gainOf(candidate.nodes)),
    limit: limitOf(candidate),
  }));

  const paces = EDGES.map((edges) => coveragePace(rounds, edges, standing.coverage[edges]));
  const spread = spreadPace(rounds, pool);
  const prices = paces.map(({ unit }) => (unit > 0 ? FIRST_PRICE / unit : 0));
  const terms = { prices, relationCrowding: CROWDING.relation };
  const mostRises = standing.errorRate < RARE_ERRORS ? 0 : MAX_RISES;
  for (let rises = 0; ; rises++) {
    const grounds = freshGrounds();
    const chosen = takeBest(entries, quotas, errors, grounds, terms);
    const behind = paces.flatMap(({ aim, unit }, i) => (unit > 0 && grounds[i]!.gained < aim ? i : []));
    const narrow = terms.relationCrowding * RISE <= CROWDING.mostForRelation && expectedSpread(chosen) < spread;
    // If every candidate was taken, changing the rewards cannot change the selection.
    if ((behind.length === 0 && !narrow) || rises === mostRises || chosen.length === pool.length) return chosen;
    for (const i of behind) prices[i]! *= RISE;
    if (narrow) terms.relationCrowding *= RISE;
  }
}
