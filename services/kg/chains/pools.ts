// The answers that a relation has of one kind, from the commonest to the rarest.
import { getOrAdd } from "../../../libs/collections.ts";
import { Random } from "../../../libs/random.ts";
import type { Graph } from "../graph/graph.ts";

export type End = "subject" | "object";

export interface Pool {
  nodes: number[];
  /** Each node's place in `nodes`. */
  ranks: Map<number, number>;
  /** How many of the relation's facts each node answers. */
  counts: ReadonlyMap<number, number>;
  facts: number;
}

interface Answers {
  counts: Map<number, number>;
  byKind: Map<string, number[]>;
  pools: Map<string, Pool>;
}

export class Pools {
  readonly #graph: Graph;
  readonly #answers = new Map<string, Answers>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  /** The pool of `answer`'s kind. Of several types, its kind is the one that this relation has most. */
  around(relation: number, end: End, answer: number): Pool {
    const { counts, byKind, pools } = getOrAdd(this.#answers, `${relation} ${end}`, () => this.#gather(relation, end));
    const kind = this.#kindsOf(answer).reduce((best, each) =>
      byKind.get(each)!.length > byKind.get(best)!.length ? each : best,
    );
    return getOrAdd(pools, kind, () => {
      // Equally common nodes are shuffled, or neighbours in the pool would be neighbours by id.
      const nodes = new Random(kind).shuffle([...byKind.get(kind)!]).sort((a, b) => counts.get(b)! - counts.get(a)!);
      const facts = nodes.reduce((total, node) => total + counts.get(node)!, 0);
      return { nodes, ranks: new Map(nodes.map((node, rank) => [node, rank])), counts, facts };
    });
  }

  /** A wrong option must not stand out by its form, so a literal's kind takes in its precision, unit and decimal point. */
  #kindsOf(place: number): readonly string[] {
    const { literal, types, label } = this.#graph.node(place);
    if (literal)
      return [
        `${literal.kind} ${literal.precision} ${literal.unit} ${literal.kind === "quantity" && literal.value.includes(".")}`,
      ];
    return types.length > 0 ? types : [/^[\d.,\s-]+$/.test(label) ? " number" : " untyped"];
  }

  #gather(relation: number, end: End): Answers {
    const column = end === "object" ? this.#graph.content.objects : this.#graph.content.subjects;
    const counts = new Map<number, number>();
    for (const fact of this.#graph.factsWith(relation)) counts.set(column[fact]!, (counts.get(column[fact]!) ?? 0) + 1);
    const byKind = new Map<string, number[]>();
    for (const node of counts.keys())
      for (const kind of this.#kindsOf(node)) getOrAdd(byKind, kind, () => []).push(node);
    return { counts, byKind, pools: new Map() };
  }
}
