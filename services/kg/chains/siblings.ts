import { VARIANT_OF } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";
import { evenSample } from "../graph/sort.ts";

const MAX_COMPARED = 300;
const MAX_SIBLINGS = 20;

/** The names of the other variants of a variant's thing, those that differ from it in the fewest words first. */
export function siblingsOf(graph: Graph, variant: number): string[] {
  const relation = graph.findRelation(VARIANT_OF);
  const link = relation === undefined ? undefined : graph.firstFrom(variant, relation);
  if (link === undefined) return [];
  const own = new Set(graph.node(variant).label.split(" "));
  return evenSample(graph.factsTo(graph.content.objects[link]!, relation), MAX_COMPARED)
    .map((fact) => graph.node(graph.content.subjects[fact]!).label)
    .map((label) => ({ label, distance: label.split(" ").filter((word) => !own.has(word)).length }))
    .filter(({ distance }) => distance > 0)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_SIBLINGS)
    .map(({ label }) => label);
}
