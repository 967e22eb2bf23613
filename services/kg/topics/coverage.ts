// Measures how much of its topics a hunt has covered. V is their entities, S those asked about, N(S) S's neighbours.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { oncePer } from "../../../libs/collections.ts";
import { invalid } from "../../../libs/errors.ts";
import type { Frontier } from "../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import type { Graph } from "../graph/graph.ts";
import type { Slice } from "./slice.ts";

export interface Coverage {
  /** The paper's weighted coverage, |N(S)| / (|V| - |S|), along edges from subject to object. Undefined when S is V. */
  coverage: number | undefined;
  undirectedCoverage: number | undefined;
  /** The share of V in or next to S. Unlike the coverage, it only rises. */
  reach: number;
}

// Each entity has one of these marks, which never decreases.
const OUTSIDE = 0;
const FAR = 1;
const POINTS_AT_S = 2;
const POINTED_AT = 3;
const ASKED = 4;

/** The least mark of an entity in N(S). */
const NEAR = { directed: POINTED_AT, undirected: POINTS_AT_S };

/** So that a hub costs no more than any other entity. */
const NEIGHBOURS_SAMPLED = 48;
const REGIONS_PER_GRAPH = 16;

/** The union of the topics: which facts they have, and each entity's initial mark. */
interface Region {
  facts: Uint8Array;
  marks: Uint8Array;
}

const regionsOf = oncePer((_: Graph) => new LRUCache<string, Region>({ max: REGIONS_PER_GRAPH }));

function regionOf(graph: Graph, slices: Slice[]): Region {
  const key = slices.map(({ topic }) => topic.criteria).join("\n");
  let region = regionsOf(graph).get(key);
  if (!region) {
    const { subjects, objects } = graph.content;
    // Literals lie past the end of the marks, so they are never marked or counted.
    const [facts, marks] = [new Uint8Array(subjects.length), new Uint8Array(graph.entityCount)];
    for (const slice of slices) {
      for (let i = 0; i < slice.facts.length; i++) {
        const fact = slice.facts[i]!;
        facts[fact] = 1;
        marks[subjects[fact]!] = marks[objects[fact]!] = FAR;
      }
    }
    region = { facts, marks };
    regionsOf(graph).set(key, region);
  }
  return region;
}

function restore(saved: Uint8Array, length: number): Uint8Array {
  try {
    const marks = inflateRawSync(saved, { maxOutputLength: length });
    if (marks.length === length) return marks;
  } catch {
    // Invalid bytes are rejected below, like data of the wrong length.
  }
  throw invalid("visited must be that of an earlier response for the same graph version and topics.");
}

/** S and its neighbours. The caller stores it between rounds, so kg keeps no state for a hunt. */
export class Visit {
  readonly graph: Graph;
  readonly #facts: Uint8Array;
  readonly #marks: Uint8Array;

  /** `saved` comes from `save`, or is empty. */
  constructor(slices: Slice[], saved: Uint8Array) {
    this.graph = slices[0]!.graph;
    const { facts, marks } = regionOf(this.graph, slices);
    this.#facts = facts;
    this.#marks = saved.length > 0 ? restore(saved, marks.length) : marks.slice();
  }

  save(): Uint8Array {
    return deflateRawSync(this.#marks, { level: 1 });
  }

  add(entity: number | undefined): void {
    if (entity === undefined || !this.#isUnasked(entity)) return;
    const marks = this.#marks;
    const { subjects, objects } = this.graph.content;
    const raise = (facts: Uint32Array, ends: Uint32Array, mark: number): void => {
      for (const fact of facts) if (this.#facts[fact] && marks[ends[fact]!]! < mark) marks[ends[fact]!] = mark;
    };
    marks[entity] = ASKED;
    raise(this.graph.factsFrom(entity), objects, POINTED_AT);
    raise(this.graph.factsTo(entity), subjects, POINTS_AT_S);
  }

  measure(): Coverage {
    const counts = new Uint32Array(256);
    for (let entity = 0; entity < this.#marks.length; entity++) counts[this.#marks[entity]!]!++;
    const [near, asked] = [counts[POINTED_AT]!, counts[ASKED]!];
    const unasked = counts[FAR]! + counts[POINTS_AT_S]! + near;
    return {
      coverage: unasked > 0 ? near / unasked : undefined,
      undirectedCoverage: unasked > 0 ? (near + counts[POINTS_AT_S]!) / unasked : undefined,
      reach: (asked + near) / Math.max(asked + unasked, 1),
    };
  }

  /** What asking about a node would do to N(S). Undefined if it is in S, or not in V. */
  frontierOf(node: number, edges: keyof typeof NEAR): Frontier | undefined {
    if (!this.#isUnasked(node)) return undefined;
    const { subjects, objects } = this.graph.content;
    const from = this.graph.factsFrom(node);
    const to = edges === "undirected" ? this.graph.factsTo(node) : [];
    const degree = from.length + to.length;
    const sampled = Math.min(degree, NEIGHBOURS_SAMPLED);
    const far: number[] = [];
    for (let i = 0; i < sampled; i++) {
      const at = Math.floor((i * degree) / sampled);
      const fact = at < from.length ? from[at]! : to[at - from.length]!;
      const other = (at < from.length ? objects : subjects)[fact]!;
      if (this.#facts[fact] && this.#marks[other]! < NEAR[edges] && other !== node && !far.includes(other))
        far.push(other);
    }
    return {
      $typeName: "halluhunter.kg.v1.Frontier",
      near: this.#marks[node]! >= NEAR[edges],
      far,
      weight: degree / sampled,
    };
  }

  #isUnasked(node: number): boolean {
    const mark = this.#marks[node] ?? OUTSIDE;
    return mark !== OUTSIDE && mark !== ASKED;
  }
}
