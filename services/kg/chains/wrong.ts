// Chooses wrong answers. A guesser who picks the commonest or the rarest option must do no better than chance.
import { getOrAdd } from "../../../libs/collections.ts";
import { type Claim, falsehoodTest, overlap } from "../../../libs/fairness/falsehood.ts";
import { permutation, type Random } from "../../../libs/random.ts";
import { foldName } from "../../../libs/text/names.ts";
import { nearest } from "../embedding/similar.ts";
import { evenSample } from "../graph/sort.ts";
import type { Pool } from "./pools.ts";
import type { Study } from "./study.ts";

/** Wrong answers come from this many neighbours in the pool on each side, and then from the next so many. */
const WINDOW = 12;
const MAX_TRIES = 48;
/** In a smaller pool, counts say nothing of what a model would guess. */
const FACTS_TO_DOMINATE = 100;
const DOMINANT = 1.15;
const NEAREST = 40;

export interface Wrong {
  nodes: number[];
  dominates: boolean;
}

/** The pool's nodes on one side of `rank`, the nearest window first, each window shuffled. */
function* side({ nodes }: Pool, rank: number, direction: 1 | -1, random: Random): Generator<number> {
  const length = Math.min(direction < 0 ? rank : nodes.length - 1 - rank, MAX_TRIES);
  for (let from = 0; from < length; from += WINDOW) {
    const size = Math.min(WINDOW, length - from);
    const shuffled = permutation(size, random);
    for (let i = 0; i < size; i++) yield nodes[rank + direction * (1 + from + shuffled(i))]!;
  }
}

const bearers = new WeakMap<Pool, Map<string, number[]>>();

/** The pool's nodes that have this label or alias, the commonest first. */
function bearersOf({ names }: Study, pool: Pool, name: string): number[] {
  if (!bearers.has(pool)) {
    const index = new Map<string, number[]>();
    for (const node of pool.nodes) for (const each of names.of(node)) getOrAdd(index, each, () => []).push(node);
    bearers.set(pool, index);
  }
  return bearers.get(pool)!.get(foldName(name)) ?? [];
}

const isTableValue = ({ graph }: Study, relation: number, answer: number): boolean =>
  graph.content.relations[relation]!.complete && /^(quantity|text)$/.test(graph.node(answer).literal?.kind ?? "");

export interface Preference {
  /** Takes the answers nearest to the true one in this embedding. */
  vectors?: Float32Array | undefined;
  /** Takes the answer of this name too, if it is surely false. */
  named?: string;
}

export function wrongAnswers(
  study: Study,
  claim: Claim,
  wanted: number,
  random: Random,
  { vectors, named }: Preference,
): Wrong {
  const { nodes, relations, end } = claim;
  const answer = nodes.at(end === "object" ? -1 : 0)!;
  const pool = study.pools.around(relations.at(end === "object" ? -1 : 0)!, end, answer);
  const isFalse = falsehoodTest(study, claim);
  const take = (candidates: Iterable<number>, count: number, beside: number[]): number[] => {
    const found: number[] = [];
    if (count <= 0) return found;
    for (const candidate of candidates) {
      const apart = (other: number): boolean => !overlap(study, other, candidate);
      if (isFalse(candidate) && found.every(apart) && beside.every(apart) && found.push(candidate) === count) break;
    }
    return found;
  };

  const own = named ? take(bearersOf(study, pool, named), 1, []) : [];
  if (own.length > 0) {
    const around = [-1, 1] as const;
    const others = take(
      random.shuffle(around.flatMap((way) => [...side(pool, pool.ranks.get(answer)!, way, random)])),
      wanted - 1,
      own,
    );
    return { nodes: random.shuffle([...own, ...others]), dominates: false };
  }
  if (vectors && answer < study.graph.entityCount) {
    const entities = Uint32Array.from(pool.nodes).filter((node) => node < study.graph.entityCount);
    return { nodes: random.shuffle(take(nearest(vectors, answer, entities, NEAREST), wanted, [])), dominates: false };
  }
  // The answer's rank among the options is drawn first, evenly, and the options are then found to fit it.
  const rank = pool.ranks.get(answer)!;
  const commoner = take(side(pool, rank, -1, random), wanted, []);
  const above = commoner.slice(0, random.below(wanted + 1));
  const below = take(side(pool, rank, 1, random), wanted - above.length, commoner);
  const found = [...commoner.slice(0, wanted - below.length), ...below];
  // A table's column may mix forms, as in 1, "Up to 5" and "Unlimited", and have too few of the answer's own.
  if (found.length < wanted && end === "object" && isTableValue(study, relations.at(-1)!, answer)) {
    const facts = evenSample(study.graph.factsWith(relations.at(-1)!), MAX_TRIES);
    const values = new Set(facts.map((fact) => study.graph.content.objects[fact]!));
    const others = random.shuffle([...values].filter((node) => study.graph.node(node).literal));
    return { nodes: random.shuffle([...found, ...take(others, wanted - found.length, found)]), dominates: false };
  }
  // With too few commoner options its rank could not be drawn evenly, which matters unless all are about as common.
  const rarer = pool.counts.get(pool.nodes[rank + wanted] ?? pool.nodes.at(-1)!)!;
  const rarest = Math.min(rarer, ...found.map((node) => pool.counts.get(node)!));
  const dominates =
    wanted > 1 &&
    commoner.length < wanted &&
    pool.facts >= FACTS_TO_DOMINATE &&
    pool.counts.get(answer)! > DOMINANT * rarest;
  return { nodes: random.shuffle(found), dominates };
}
