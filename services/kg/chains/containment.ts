// Places within places, and kinds within kinds: born in Paris, and so in France.
import { LRUCache } from "lru-cache";
import type { Graph } from "../graph/graph.ts";
import { count, groupByKey } from "../graph/sort.ts";

const MAX_CONTAINERS = 500;
const CONTAINERS_KEPT = 1_000_000;

/** The subject lies within the object, or the reverse. */
export const WITHIN =
  /^(country|continent|state|province|region|county|location|part of|subclass of|capital of|parent taxon|broader( concept)?|isa|is a|(is )?(located|situated|contained) (in|on|within)\b(?! (time zone|or next)).*)$/;
const CONTAINS = /^(capital|has parts?(\(s\))?|narrower( concept)?|contains\b.*)$/;

export class Containment {
  /** Node `n` lies directly within the `outers` from `starts[n]` up to `starts[n + 1]`. */
  readonly #outers: Uint32Array;
  readonly #starts: Uint32Array;
  /** 1 for a node that has anything within it. */
  readonly #holders: Uint8Array;
  /** 1 for a node that the present search has reached. */
  readonly #reached: Uint8Array;
  readonly #containers = new LRUCache<number, number[]>({
    maxSize: CONTAINERS_KEPT,
    sizeCalculation: ({ length }) => length + 20,
  });

  constructor(graph: Graph) {
    const { nodes, relations, subjects, objects } = graph.content;
    const [inners, outers]: [number[], number[]] = [[], []];
    for (const [relation, { label }] of relations.entries()) {
      const contains = CONTAINS.test(label.toLowerCase());
      if (!contains && !WITHIN.test(label.toLowerCase())) continue;
      for (const fact of graph.factsWith(relation)) {
        inners.push((contains ? objects : subjects)[fact]!);
        outers.push((contains ? subjects : objects)[fact]!);
      }
    }
    const { order, starts } = groupByKey(count(inners.length), Uint32Array.from(inners), nodes.length);
    this.#outers = order.map((pair) => outers[pair]!);
    this.#starts = starts;
    this.#holders = new Uint8Array(nodes.length);
    for (const outer of outers) this.#holders[outer] = 1;
    this.#reached = new Uint8Array(nodes.length);
  }

  liesWithin(inner: number, outer: number): boolean {
    if (inner === outer || !this.#holders[outer] || this.#starts[inner] === this.#starts[inner + 1]) return false;
    return (this.#containers.get(inner) ?? this.#search(inner)).includes(outer);
  }

  /** The node and its nearest containers. */
  #search(node: number): number[] {
    const [reached, starts, outers] = [this.#reached, this.#starts, this.#outers];
    const found = [node];
    reached[node] = 1;
    for (let next = 0; next < found.length && found.length <= MAX_CONTAINERS; next++) {
      const inner = found[next]!;
      for (let at = starts[inner]!; at < starts[inner + 1]!; at++) {
        if (!reached[outers[at]!]) found.push(outers[at]!);
        reached[outers[at]!] = 1;
      }
    }
    for (const each of found) reached[each] = 0;
    this.#containers.set(node, found);
    return found;
  }
}
