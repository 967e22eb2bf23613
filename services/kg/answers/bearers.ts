// Finds entities by any of their names.

import { breathe } from "../../../libs/async.ts";
import { foldName } from "../../../libs/text/names.ts";
import type { Graph } from "../graph/graph.ts";
import { lowerBound } from "../graph/sort.ts";
import { oncePer } from "../once.ts";

const ENTITIES_PER_TURN = 5000;
/** A name that fits more entities than this tells nothing about any of them. */
const MAX_BEARERS = 200;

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

/** Eight bytes a name, its hash and then its entity, since a map of every name would double an open graph's size. */
export class Bearers {
  readonly #graph: Graph;
  readonly #entries: BigUint64Array;

  private constructor(graph: Graph, entries: BigUint64Array) {
    this.#graph = graph;
    this.#entries = entries;
  }

  static async index(graph: Graph): Promise<Bearers> {
    let size = 0;
    for (let entity = 0; entity < graph.entityCount; entity++) size += 1 + graph.node(entity).aliases.length;
    const entries = new BigUint64Array(size);
    let filled = 0;
    for (let entity = 0; entity < graph.entityCount; entity++) {
      for (const name of new Set(namesOf(graph, entity))) {
        if (name) entries[filled++] = (hashOf(name) << 32n) | BigInt(entity);
      }
      if (entity % ENTITIES_PER_TURN === 0) await breathe();
    }
    return new Bearers(graph, entries.subarray(0, filled).sort());
  }

  /** The entities that bear a folded name. */
  of(name: string): number[] {
    const entries = this.#entries;
    const hash = hashOf(name);
    const from = lowerBound(0, entries.length, (i) => entries[i]! >> 32n < hash);
    const found: number[] = [];
    for (const entry of entries.subarray(from, from + MAX_BEARERS)) {
      if (entry >> 32n !== hash) break;
      const entity = Number(BigInt.asUintN(32, entry));
      if (namesOf(this.#graph, entity).includes(name)) found.push(entity);
    }
    return found;
  }
}

export const bearersOf: (graph: Graph) => Promise<Bearers> = oncePer(Bearers.index);
