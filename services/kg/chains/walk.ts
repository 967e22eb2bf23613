// Extends one fact into a chain, by steps that a fair question can take.
import { getOrAdd, oncePer } from "../../../libs/collections.ts";
import { undoes } from "../../../libs/fairness/paths.ts";
import { hasShortcut } from "../../../libs/fairness/shortcuts.ts";
import { Sieve } from "../../../libs/fairness/sieve.ts";
import { COUNTRY } from "../../../libs/fairness/subjects.ts";
import { Fairness } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import type { Need } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import type { Random } from "../../../libs/random.ts";
import { evenSample } from "../graph/sort.ts";
import type { Slice } from "../topics/slice.ts";
import { nodesOf, relationsOf } from "./chain.ts";
import { type Study, studyOf } from "./study.ts";

/** Facts tried at each node, and in one walk, so that a hub costs no more than any other node. */
const BRANCHES = 96;
const MAX_STEPS = 200;
/** In an extract, most facts lead to a country. They may start this many chains for each other one, or else a few. */
const [COUNTRY_SHARE, FEW_STARTS] = [0.05, 50];

export class Walker {
  readonly #study: Study;
  readonly #slice: Slice;
  readonly #lenient: boolean;
  readonly sieve: Sieve;
  readonly #starts = new Map<number, Uint32Array>();
  /** For each fact, a bit for each number of hops at which every way on from it has been tried, and none made a chain. */
  #barren: Uint8Array | undefined;

  constructor(slice: Slice, fairness: Fairness, need: Need) {
    this.#slice = slice;
    this.#study = studyOf(slice.graph);
    this.#lenient = fairness === Fairness.LENIENT;
    this.sieve = new Sieve(this.#study, fairness, need);
  }

  /** The topic's facts from which a chain of so many hops may lead on. */
  starts(hops: number): Uint32Array {
    return getOrAdd(this.#starts, hops, () => {
      const { graph, profile, hasType } = this.#study;
      const { subjects, objects, nodes } = graph.content;
      // leads[n] says that a chain with the hops counted so far starts at n.
      let leads = new Uint8Array(nodes.length);
      const tried = new Uint8Array(nodes.length);
      for (const fact of graph.facts) {
        const middle = objects[fact]!;
        if (tried[middle] || this.sieve.isDeadEnd(fact)) continue;
        tried[middle] = 1;
        if (graph.factsFrom(middle).some((last) => this.sieve.canEnd(last))) leads[middle] = 1;
      }
      for (let hop = 2; hop < hops; hop++) {
        const longer = new Uint8Array(nodes.length);
        for (const fact of graph.facts)
          if (leads[objects[fact]!] && this.sieve.canPass(fact)) longer[subjects[fact]!] = 1;
        leads = longer;
      }
      const starts = this.#slice.facts.filter((fact) => leads[objects[fact]!] && this.sieve.canPass(fact));
      if (this.#lenient || !profile.isExtract) return starts;
      const toCountry = (fact: number): boolean => hasType(objects[fact]!, COUNTRY);
      const others = starts.filter((fact) => !toCountry(fact));
      const kept = evenSample(
        starts.filter(toCountry),
        Math.max(FEW_STARTS, Math.floor(COUNTRY_SHARE * others.length)),
      );
      return Uint32Array.from([...others, ...kept]);
    });
  }

  /** A chain that starts with `fact`. Given `lastRelations`, it ends with one of them. */
  forwards(fact: number, hops: number, random: Random, lastRelations?: ReadonlySet<number>): number[] | undefined {
    const { graph } = this.#study;
    const { predicates, objects } = graph.content;
    this.#barren ??= new Uint8Array(objects.length);
    if (!this.sieve.canPass(fact) || this.#barren[fact]! & (1 << hops)) return undefined;
    const canEnd = (next: number): boolean =>
      (lastRelations?.has(predicates[next]!) ?? true) && this.sieve.canEnd(next);
    const { chain, triedAll } = this.#search([fact], hops, random, (chain) => ({
      facts: graph.factsFrom(objects[chain.at(-1)!]!),
      extend: (next) =>
        (chain.length === hops - 1 ? canEnd(next) : this.sieve.canPass(next)) ? [...chain, next] : undefined,
    }));
    if (!chain && triedAll && !lastRelations) this.#barren[fact]! |= 1 << hops;
    return chain;
  }

  /** A chain that ends with `fact`, and starts in the topic. */
  backwards(fact: number, hops: number, random: Random): number[] | undefined {
    const { graph } = this.#study;
    const { subjects } = graph.content;
    if (!this.sieve.canEnd(fact)) return undefined;
    const inTopic = (first: number): boolean => this.#slice.factsFrom(subjects[first]!).includes(first);
    return this.#search([fact], hops, random, (chain) => ({
      facts: graph.factsTo(subjects[chain[0]!]!),
      extend: (next) =>
        this.sieve.canPass(next) && (chain.length < hops - 1 || inTopic(next)) ? [next, ...chain] : undefined,
    })).chain;
  }

  #search(
    start: number[],
    hops: number,
    random: Random,
    branch: (chain: number[]) => { facts: Uint32Array; extend(next: number): number[] | undefined },
  ): { chain: number[] | undefined; triedAll: boolean } {
    let steps = 0;
    let sampled = false;
    const grow = (chain: number[]): number[] | undefined => {
      if (chain.length === hops) return chain;
      const { facts, extend } = branch(chain);
      // Few facts are all tried, from a random one on; many are sampled.
      sampled ||= facts.length > BRANCHES;
      const offset = random.below(facts.length);
      for (let i = 0; i < Math.min(facts.length, BRANCHES) && steps < MAX_STEPS; i++) {
        const longer = extend(
          facts[facts.length <= BRANCHES ? (offset + i) % facts.length : random.below(facts.length)]!,
        );
        if (!longer) continue;
        steps++;
        const whole = this.#isSimple(longer) && grow(longer);
        if (whole) return whole;
      }
      return undefined;
    };
    const chain = grow(start);
    return { chain, triedAll: !sampled && steps < MAX_STEPS };
  }

  /** No node comes twice, no step undoes the one before, and none can be skipped. */
  #isSimple(chain: number[]): boolean {
    const study = this.#study;
    const [nodes, relations] = [nodesOf(study.graph, chain), relationsOf(study.graph, chain)];
    if (nodes.some((node, i) => nodes.indexOf(node) < i)) return false;
    if (relations.some((relation, i) => i > 0 && undoes(study, relations[i - 1]!, relation))) return false;
    return this.#lenient || !hasShortcut(study, nodes, relations);
  }
}

const walkersOf = oncePer((_: Slice) => new Map<string, Walker>());

export function walkerOf(slice: Slice, fairness: Fairness, need: Need): Walker {
  return getOrAdd(walkersOf(slice), `${fairness} ${need}`, () => new Walker(slice, fairness, need));
}
