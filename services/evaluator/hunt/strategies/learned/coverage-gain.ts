// What the chains of a round would add to coverage, |N(S)| / (|V| - |S|), as they are chosen one by one.
import type { NodeProfile } from "../../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";

export const EDGES = ["directed", "undirected"] as const;
export type Edges = (typeof EDGES)[number];

export class CoverageGain {
  /** In entities: the rise in coverage, times |V| - |S|. */
  gained = 0;
  readonly #edges: Edges;
  readonly #coverage: number;
  readonly #asked = new Set<number>();
  readonly #near = new Set<number>();

  /** `coverage` is where the round starts. */
  constructor(edges: Edges, coverage: number) {
    this.#edges = edges;
    this.#coverage = coverage;
  }

  gainOf(nodes: readonly NodeProfile[]): number {
    let gain = 0;
    for (const node of nodes) {
      const frontier = node[this.#edges];
      if (!frontier || this.#asked.has(node.number)) continue;
      // The entity leaves the denominator, and also the numerator if it was in N(S).
      gain += this.#coverage - Number(frontier.near || this.#near.has(node.number));
      for (const far of frontier.far) {
        if (!this.#near.has(far) && !nodes.some(({ number }) => number === far)) gain += frontier.weight;
      }
    }
    return gain;
  }

  /** Returns its gain. */
  take(nodes: readonly NodeProfile[]): number {
    const gain = this.gainOf(nodes);
    this.gained += gain;
    for (const node of nodes) {
      this.#asked.add(node.number);
      this.#near.add(node.number);
      for (const far of node[this.#edges]?.far ?? []) this.#near.add(far);
    }
    return gain;
  }
}
