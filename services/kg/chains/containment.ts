// Places within places, and kinds within kinds: born in Paris, and so in France.
import type { Graph } from "../graph/graph.ts";
import { count, groupByKey } from "../graph/sort.ts";

const MAX_CONTAINERS = 500;
/** The room for all kept tables together. They are dropped when it is full. */
const ROOM = 2 ** 21;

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
  /** The nodes that the present search has reached, in order, and a 1 for each of them. */
  readonly #found: Uint32Array;
  readonly #reached: Uint8Array;
  /**
   * The containers of each searched node, as a hash table: its size, and then its slots, which hold a node plus 1.
   * They share one array because a test then reads one place in memory, and choosing wrong answers takes millions.
   */
  #tables = new Uint32Array(1024);
  #used = 1;
  /** Where each node's table starts, or 0. */
  readonly #tableOf: Uint32Array;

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
    this.#found = new Uint32Array(nodes.length);
    this.#reached = new Uint8Array(nodes.length);
    this.#tableOf = new Uint32Array(nodes.length);
  }

  liesWithin(inner: number, outer: number): boolean {
    if (inner === outer || !this.#holders[outer] || this.#starts[inner] === this.#starts[inner + 1]) return false;
    const table = this.#tableOf[inner] || this.#keep(inner, this.#search(inner));
    return this.#tables[this.#slotOf(table, outer)] !== 0;
  }

  /** The slot that holds the node, or the empty one where it belongs. */
  #slotOf(table: number, node: number): number {
    const size = this.#tables[table]!;
    for (let probe = Math.imul(node, 0x9e3779b1) >>> 8; ; probe++) {
      const slot = table + 1 + (probe % size);
      if (this.#tables[slot] === 0 || this.#tables[slot] === node + 1) return slot;
    }
  }

  #keep(node: number, containers: Uint32Array): number {
    const size = 2 * containers.length;
    if (this.#used + size >= this.#tables.length) {
      this.#tables = new Uint32Array(Math.max(Math.min(4 * this.#tables.length, ROOM), 2 * size));
      this.#tableOf.fill(0);
      this.#used = 1;
    }
    const table = this.#used;
    this.#used += size + 1;
    this.#tables[table] = size;
    for (let i = 0; i < containers.length; i++) this.#tables[this.#slotOf(table, containers[i]!)] = containers[i]! + 1;
    this.#tableOf[node] = table;
    return table;
  }

  /** The node and its nearest containers. The next search overwrites them. */
  #search(node: number): Uint32Array {
    const [found, reached, starts, outers] = [this.#found, this.#reached, this.#starts, this.#outers];
    let length = 0;
    found[length++] = node;
    reached[node] = 1;
    for (let next = 0; next < length && length <= MAX_CONTAINERS; next++) {
      const inner = found[next]!;
      for (let at = starts[inner]!; at < starts[inner + 1]!; at++) {
        if (!reached[outers[at]!]) found[length++] = outers[at]!;
        reached[outers[at]!] = 1;
      }
    }
    for (let i = 0; i < length; i++) reached[found[i]!] = 0;
    return found.subarray(0, length);
  }
}
