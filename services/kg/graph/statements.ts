// A version taken apart again, to export it or to make the version of another day.
import { GraphBuilder } from "./builder.ts";
import type { GraphContent, Node, Relation } from "./content.ts";
import { type Evidence, evidenceOf, type GraphEvidence } from "./evidence.ts";
import type { Graph } from "./graph.ts";
import { PLAIN, type Qualifiers } from "./qualifiers.ts";
import { holdsOn } from "./timeline.ts";

export interface Statement {
  subject: Node;
  relation: Relation;
  object: Node;
  qualifiers: Qualifiers;
  evidence: Evidence | undefined;
}

/** The undated facts, and then every dated row. */
export function* statementsOf(graph: Graph, evidence: GraphEvidence): Generator<Statement> {
  const { nodes, relations, subjects, predicates, objects, timeline } = graph.content;
  const ends = (subject: number, relation: number, object: number): Omit<Statement, "qualifiers" | "evidence"> => ({
    subject: nodes[subject]!,
    relation: relations[relation]!,
    object: nodes[object]!,
  });
  const current = timeline?.rows.filter((row) => holdsOn(row, timeline.since));
  const dated = new Set(current?.map(({ subject, relation, object }) => graph.factOf(subject, relation, object)));
  for (const fact of graph.facts) {
    if (dated.has(fact)) continue;
    const qualifiers = graph.qualifiersOf(fact);
    yield {
      ...ends(subjects[fact]!, predicates[fact]!, objects[fact]!),
      qualifiers,
      evidence: evidenceOf(evidence, fact),
    };
  }
  for (const [i, { subject, relation, object, from, until, partial }] of timeline?.rows.entries() ?? []) {
    yield {
      ...ends(subject, relation, object),
      qualifiers: { ...PLAIN, ...(partial && { known: "some" }), valid: { from, until } },
      evidence: evidence.table[evidence.dated[i] ?? 0] ?? undefined,
    };
  }
}

/** What the same import would have given on `day`. */
export function contentOn(day: string, graph: Graph, sources: GraphEvidence): GraphContent {
  const { nodes, relations, types, topics } = graph.content;
  const builder = new GraphBuilder();
  for (const node of nodes.slice(0, graph.entityCount)) builder.describeEntity(node);
  for (const relation of relations) builder.describeRelation(relation);
  for (const type of types) builder.describeType(type);
  for (const section of sources.sections ?? []) builder.addSection(section);
  for (const topic of topics) builder.addTopic(topic);
  for (const { subject, relation, object, qualifiers, evidence } of statementsOf(graph, sources))
    builder.addFact(subject.id, relation.id, object.literal ?? object.id, qualifiers, evidence);
  return builder.finish(day);
}
