// Finds entities by any of their names.

import { yieldToEventLoop } from "../../../libs/async.ts";
import { oncePer } from "../../../libs/collections.ts";
import { foldName } from "../../../libs/text/names.ts";
import type { Graph } from "../graph/graph.ts";
import { lowerBound } from "../graph/sort.ts";

const ENTITIES_PER_TURN = 5000;
/** A name that matches more entities than this is too ambiguous to use. */
const MAX_MATCHES = 200;

/** FNV-1a. */
function hashOf(name: string): bigint {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return BigInt(hash >>> 0);
}

export function namesOf(graph: Graph, entity: number): string[] {
  const { label, aliases } = graph.node(entity);
  return [label, ...aliases].map(foldName);
}

/** A sorted index of 8 bytes per name (hash, then entity). A Map of every name would double a graph's memory. */
export class NameIndex {
  readonly #graph: Graph;
  readonly #entries: BigUint64Array;

  private constructor(graph: Graph, entries: BigUint64Array) {
    this.#graph = graph;
    this.#entries = entries;
  }

  static async index(graph: Graph): Promise<NameIndex> {
    let size = 0;
    for (let entity = 0; entity < graph.entityCount; entity++) size += 1 + graph.node(entity).aliases.length;
    const entries = new BigUint64Array(size);
    let filled = 0;
    for (let entity = 0; entity < graph.entityCount; entity++) {
      for (const name of new Set(namesOf(graph, entity))) {
        if (name) entries[filled++] = (hashOf(name) << 32n) | BigInt(entity);
      }
      if (entity % ENTITIES_PER_TURN === 0) await yieldToEventLoop();
    }
    return new NameIndex(graph, entries.subarray(0, filled).sort());
  }

  /** The entities that have this normalised name. */
  of(name: string): number[] {
    const entries = this.#entries;
    const hash = hashOf(name);
    const from = lowerBound(0, entries.length, (i) => entries[i]! >> 32n < hash);
    const found: number[] = [];
    for (const entry of entries.subarray(from, from + MAX_MATCHES)) {
      if (entry >> 32n !== hash) break;
      const entity = Number(BigInt.asUintN(32, entry));
      if (namesOf(this.#graph, entity).includes(name)) found.push(entity);
    }
    return found;
  }
}

export const nameIndexOf: (graph: Graph) => Promise<NameIndex> = oncePer(NameIndex.index);
