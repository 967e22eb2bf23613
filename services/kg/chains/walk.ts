// Extends one fact into a chain, by steps that a fair question can take.
import { getOrAdd } from "../../../libs/collections.ts";
import { curatedFor, isOverruled } from "../../../libs/domain/curated.ts";
import { isClosed, warinessOf } from "../../../libs/domain/fairness.ts";
import { Fairness } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import type { Random } from "../../../libs/random.ts";
import type { Slice } from "../topics/slice.ts";
import { MAX_PATHS, recorded, undoes } from "./paths.ts";
import { type Study, studyOf } from "./study.ts";
import { isTimeless } from "./time.ts";

/** Facts tried at each node, and in one walk, so that a hub costs no more than any other node. */
const BRANCHES = 96;
const MAX_STEPS = 200;
/** These say what a thing is. "The country of the class of X" asks nothing. */
const CLASSIFYING = /^(instance of|subclass of|type|isa|is a)$/;

const UNKNOWN = 0;
const YES = 1;
const NO = 2;

export class Walker {
  readonly #study: Study;
  readonly #slice: Slice;
  readonly #limit: number;
  readonly #passable: Uint8Array;
  /** Relations that no chain has, and those that it does not pass through. */
  readonly #barred: boolean[];
  readonly #unsure: boolean[];
  readonly #starts = new Map<number, Uint32Array>();

  constructor(slice: Slice, fairness: Fairness) {
    this.#slice = slice;
    this.#study = studyOf(slice.graph);
    this.#limit = warinessOf(fairness).hop;
    this.#passable = new Uint8Array(slice.graph.facts.length);
    const { relations } = slice.graph.content;
    this.#barred = relations.map(
      ({ label }) => CLASSIFYING.test(label.toLowerCase()) || Boolean(curatedFor(label).excluded),
    );
    this.#unsure = relations.map(({ label, complete }, relation) => {
      const curated = curatedFor(label);
      if (fairness === Fairness.LENIENT || complete || !curated.values) return false;
      return !isOverruled(curated, { ...slice.graph.shapeOf(relation), facts: slice.graph.factsWith(relation).length });
    });
  }

  /** The topic's facts from which a chain of so many hops may lead on. */
  starts(hops: number): Uint32Array {
    return getOrAdd(this.#starts, hops, () => {
      const { graph } = this.#study;
      const { subjects, predicates, objects, nodes } = graph.content;
      // leads[n] says that a chain with the hops counted so far starts at n.
      let leads = new Uint8Array(nodes.length);
      for (const fact of graph.facts) if (!this.#barred[predicates[fact]!]) leads[subjects[fact]!] = 1;
      for (let hop = 2; hop < hops; hop++) {
        const longer = new Uint8Array(nodes.length);
        for (const fact of graph.facts) if (leads[objects[fact]!] && this.#canPass(fact)) longer[subjects[fact]!] = 1;
        leads = longer;
      }
      return this.#slice.facts.filter((fact) => leads[objects[fact]!] && this.#canPass(fact));
    });
  }

  /** A chain that starts with `fact`. Given `lastRelations`, it ends with one of them. */
  forwards(fact: number, hops: number, random: Random, lastRelations?: ReadonlySet<number>): number[] | undefined {
    const { graph } = this.#study;
    const { predicates, objects } = graph.content;
    if (!this.#canPass(fact)) return undefined;
    const canEnd = (next: number): boolean =>
      !this.#barred[predicates[next]!] &&
      isTimeless(graph.qualifiersOf(next)) &&
      (lastRelations?.has(predicates[next]!) ?? true);
    return this.#search([fact], hops, random, (chain) => ({
      facts: graph.factsFrom(objects[chain.at(-1)!]!),
      extend: (next) =>
        (chain.length === hops - 1 ? canEnd(next) : this.#canPass(next)) ? [...chain, next] : undefined,
    }));
  }

  /** A chain that ends with `fact`, and starts in the topic. */
  backwards(fact: number, hops: number, random: Random): number[] | undefined {
    const { graph } = this.#study;
    const { subjects } = graph.content;
    if (this.#barred[graph.content.predicates[fact]!]) return undefined;
    const inTopic = (first: number): boolean => this.#slice.factsFrom(subjects[first]!).includes(first);
    return this.#search([fact], hops, random, (chain) => ({
      facts: graph.factsTo(subjects[chain[0]!]!),
      extend: (next) =>
        this.#canPass(next) && (chain.length < hops - 1 || inTopic(next)) ? [next, ...chain] : undefined,
    }));
  }

  #search(
    start: number[],
    hops: number,
    random: Random,
    branch: (chain: number[]) => { facts: Uint32Array; extend(next: number): number[] | undefined },
  ): number[] | undefined {
    let steps = 0;
    const grow = (chain: number[]): number[] | undefined => {
      if (chain.length === hops) return chain;
      const { facts, extend } = branch(chain);
      // Few facts are all tried, from a random one on; many are sampled.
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
    return grow(start);
  }

  /** No node comes twice, and no step undoes the one before. */
  #isSimple(chain: number[]): boolean {
    const { subjects, predicates, objects } = this.#study.graph.content;
    const nodes = [subjects[chain[0]!], ...chain.map((fact) => objects[fact])];
    if (nodes.some((node, i) => nodes.indexOf(node) < i)) return false;
    return chain.every((fact, i) => i === 0 || !undoes(this.#study, predicates[chain[i - 1]!]!, predicates[fact]!));
  }

  #canPass(fact: number): boolean {
    if (this.#passable[fact] === UNKNOWN) {
      const { graph } = this.#study;
      const [subject, relation] = [graph.content.subjects[fact]!, graph.content.predicates[fact]!];
      const values = graph.factsFrom(subject, relation).length;
      const passable =
        !this.#barred[relation] &&
        !this.#unsure[relation] &&
        values <= MAX_PATHS &&
        isTimeless(graph.qualifiersOf(fact)) &&
        isClosed(recorded(this.#study, [subject], relation, values), this.#limit);
      this.#passable[fact] = passable ? YES : NO;
    }
    return this.#passable[fact] === YES;
  }
}

const walkers = new WeakMap<Slice, Map<Fairness, Walker>>();

export function walkerOf(slice: Slice, fairness: Fairness): Walker {
  if (!walkers.has(slice)) walkers.set(slice, new Map());
  return getOrAdd(walkers.get(slice)!, fairness, () => new Walker(slice, fairness));
}
