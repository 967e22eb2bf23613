// The facts that differ between two versions of a graph. Subjects, relations and values are matched by id.
import { nodeKey } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";

export interface FactChange {
  subject: string;
  relation: string;
  gone: string[];
  added: string[];
}

/** A subject and relation with its values. `key` rises in the order of a graph's facts. */
interface Pair {
  key: string;
  subject: string;
  relation: string;
  /** Labels, by node key. */
  values: Map<string, string>;
}

function* pairsOf({ content: { nodes, relations, subjects, predicates, objects } }: Graph): Generator<Pair, undefined> {
  for (let fact = 0; fact < subjects.length; ) {
    const [subject, relation] = [nodes[subjects[fact]!]!, relations[predicates[fact]!]!];
    const values = new Map<string, string>();
    for (const first = fact; subjects[fact] === subjects[first] && predicates[fact] === predicates[first]; fact++) {
      const { id, label, literal } = nodes[objects[fact]!]!;
      values.set(nodeKey(id, literal?.kind), label || id);
    }
    const names = { subject: subject.label || subject.id, relation: relation.label || relation.id };
    yield { key: `${subject.id}\0${relation.id}`, ...names, values };
  }
}

const onlyIn = (pair: Pair | undefined, other: Pair | undefined): string[] =>
  [...(pair?.values ?? [])].flatMap(([key, label]) => (other?.values.has(key) ? [] : label));

export function* diffGraphs(before: Graph, after: Graph): Generator<FactChange> {
  const [earlier, later] = [pairsOf(before), pairsOf(after)];
  for (let a = earlier.next().value, b = later.next().value; a || b; ) {
    const then = a && (!b || a.key <= b.key) ? a : undefined;
    const now = b && (!a || b.key <= a.key) ? b : undefined;
    const { subject, relation } = (now ?? then)!;
    const [gone, added] = [onlyIn(then, now), onlyIn(now, then)];
    if (gone.length + added.length > 0) yield { subject, relation, gone, added };
    if (then) a = earlier.next().value;
    if (now) b = later.next().value;
  }
}
