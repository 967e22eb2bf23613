// The country that a description points to. The graph's own facts show that "Irish" goes with Ireland.
import { getOrAdd, groupBy } from "../../../libs/collections.ts";
import type { Graph } from "../graph/graph.ts";
import { evenSample } from "../graph/sort.ts";

const FACTS_SAMPLED = 5000;
/** A word points to an object that this share of the word's facts have, and at least so many. */
const [USUAL, FACTS_TO_POINT] = [0.25, 3];

const namesIn = (description: string): string[] => description.match(/\p{Lu}\p{Ll}+/gu) ?? [];

function objectsByWord(graph: Graph, relation: number): Map<string, number[]> {
  const { subjects, objects } = graph.content;
  const seen = new Map<string, number[]>();
  for (const fact of evenSample(graph.factsWith(relation), FACTS_SAMPLED)) {
    for (const word of namesIn(graph.node(subjects[fact]!).description))
      getOrAdd(seen, word, () => []).push(objects[fact]!);
  }
  const usual = (all: number[]): number[] =>
    [...groupBy(all, (object) => object)]
      .filter(([, { length }]) => length >= Math.max(FACTS_TO_POINT, USUAL * all.length))
      .map(([object]) => object);
  return new Map([...seen].map(([word, all]) => [word, usual(all)]));
}

/** Gives the objects that subjects described like this one usually have for a relation. */
export function describedObjects(graph: Graph): (subject: number, relation: number) => number[] {
  const indexes = new Map<number, Map<string, number[]>>();
  // Every wrong answer that is tried for a chain asks the same.
  let last = { subject: -1, relation: -1, objects: [] as number[] };
  return (subject, relation) => {
    if (subject === last.subject && relation === last.relation) return last.objects;
    const index = getOrAdd(indexes, relation, () => objectsByWord(graph, relation));
    const objects = namesIn(graph.node(subject).description).flatMap((word) => index.get(word) ?? []);
    last = { subject, relation, objects };
    return objects;
  };
}
