import { addCount, oncePer, sum } from "../../../libs/collections.ts";
import type { Fairness } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import type { Need } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { Random } from "../../../libs/random.ts";
import { weightOf } from "../graph/content.ts";
import { groupByKey, groupOf } from "../graph/sort.ts";
import type { Slice } from "../topics/slice.ts";
import { shuffleByWeight, shuffleInTurn, shuffleTogether } from "./shuffles.ts";
import { type Walker, walkerOf } from "./walk.ts";

/** A fact can begin many chains, so the shuffle is gone through several times, with other turns each time. */
const PASSES = 8;
/** A narrowed draw may have few chains or none, and must not cost more as the graph grows. */
const MAX_NARROWED_WALKS = 2000;

export interface Draw {
  hops: number;
  need: Need;
  subjects: readonly string[];
  relations: readonly string[];
  inTurn: boolean;
  seed: string;
  offset: number;
  count: number;
}

/** Facts as runs of the slice's own arrays, and the way from one of them to a chain. */
interface Source {
  runs: Uint32Array[];
  /** Of each run, when they differ. */
  weights?: number[];
  chainFrom(fact: number, turns: () => Random): number[] | undefined;
}

/** A slice's facts in one run for each weight that its relations have. */
const weightClassesOf = oncePer(({ graph, facts }: Slice) => {
  const ofRelations = graph.content.relations.map(weightOf);
  const weights = [...new Set(ofRelations)];
  if (weights.length === 1) return { runs: [facts], weights };
  const classes = ofRelations.map((weight) => weights.indexOf(weight));
  const grouping = groupByKey(
    facts,
    graph.content.predicates.map((relation) => classes[relation]!),
    weights.length,
  );
  return { runs: weights.map((_, place) => groupOf(grouping, place)), weights };
});

function sourceOf(
  slice: Slice,
  { hops, subjects, relations, inTurn }: Draw,
  narrowed: boolean,
  walker: Walker,
): Source {
  const { graph } = slice;
  const places = (ids: readonly string[], find: (id: string) => number | undefined): number[] =>
    [...new Set(ids.flatMap((id) => find(id) ?? []))].sort((a, b) => a - b);
  const everyRelation = inTurn && subjects.length + relations.length === 0;
  const wanted = everyRelation
    ? [...graph.content.relations.keys()]
    : places(relations, (id) => graph.findRelation(id));
  const last = everyRelation || relations.length > 0 ? new Set(wanted) : undefined;
  const own =
    subjects.length > 0 && places(subjects, (id) => graph.findNode(id)).map((subject) => slice.factsFrom(subject));
  if (hops <= 1 && !narrowed && weightClassesOf(slice).weights.length > 1)
    return { ...weightClassesOf(slice), chainFrom: (fact) => [fact] };
  if (hops <= 1) {
    const runs = own || (last ? wanted.map((relation) => slice.factsWith(relation)) : [slice.facts]);
    return { runs, chainFrom: (fact) => ((last?.has(graph.content.predicates[fact]!) ?? true) ? [fact] : undefined) };
  }
  if (last && !own) {
    return {
      runs: wanted.map((relation) => graph.factsWith(relation)),
      chainFrom: (fact, turns) => walker.backwards(fact, hops, turns()),
    };
  }
  return { runs: own || [walker.starts(hops)], chainFrom: (fact, turns) => walker.forwards(fact, hops, turns(), last) };
}

/** One page of a seeded shuffle. Each chain is a list of facts; a longer one may come more than once. */
export function drawChains(
  slice: Slice,
  draw: Draw,
  fairness: Fairness,
): { chains: number[][]; more: boolean; skipped: Record<string, number> } {
  const walker = walkerOf(slice, fairness, draw.need);
  const skipped: Record<string, number> = {};
  const narrowed = draw.inTurn || draw.subjects.length + draw.relations.length > 0;
  const { runs, weights, chainFrom } = sourceOf(slice, draw, narrowed, walker);
  const size = sum(runs.map((run) => run.length));
  const length =
    draw.hops <= 1 ? size : Math.min(PASSES * size, narrowed ? MAX_NARROWED_WALKS : Number.POSITIVE_INFINITY);
  const random = new Random(draw.seed);
  const factAt = weights
    ? shuffleByWeight(runs, weights, random)
    : (draw.inTurn ? shuffleInTurn : shuffleTogether)(runs, random);
  const turns = new Random(draw.seed, "turns").below(2 ** 32);
  const end = Math.min(draw.offset + draw.count, length);
  const chains: number[][] = [];
  for (let place = draw.offset; place < end; place++) {
    const fact = factAt(place % size);
    const chain = chainFrom(fact, () => new Random(turns, place));
    const objection = chain && walker.sieve.objection(chain.at(-1)!);
    if (objection) addCount(skipped, objection);
    else if (chain) chains.push(chain);
  }
  return { chains, more: end < length, skipped };
}
