import { notFound, quote } from "../../../libs/errors.ts";
import { type Topic, VARIANT_OF } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";
import { type Grouping, groupByKey, groupOf, runOf } from "../graph/sort.ts";
import type { GraphStore } from "../store/store.ts";
import { definingTest, exampleCriteria, parseCriteria, resolveCriteria } from "./criteria.ts";

const WHOLE_GRAPH: Topic = { name: "", domain: "", criteria: "" };

/** The facts of a topic: those of the entities that meet its criteria, less the facts that define it. */
export class Slice {
  readonly graph: Graph;
  readonly topic: Topic;
  /** In the graph's order. */
  readonly facts: Uint32Array;
  #byRelation: Grouping | undefined;
  #subjects: Uint32Array | undefined;

  constructor(graph: Graph, topic: Topic, facts: Uint32Array) {
    this.graph = graph;
    this.topic = topic;
    this.facts = facts;
  }

  get subjects(): Uint32Array {
    this.#subjects ??= this.facts
      .map((fact) => this.graph.content.subjects[fact]!)
      .filter((subject, i, all) => subject !== all[i - 1]);
    return this.#subjects;
  }

  factsFrom(subject: number): Uint32Array {
    return runOf(this.facts, this.graph.content.subjects, subject);
  }

  factsWith(relation: number): Uint32Array {
    const { predicates, relations } = this.graph.content;
    this.#byRelation ??= groupByKey(this.facts, predicates, relations.length);
    return groupOf(this.#byRelation, relation);
  }
}

function findTopic(graph: Graph, text: string): Topic {
  const { topics } = graph.content;
  const declared = topics.find(({ name }) => name.toLowerCase() === text.trim().toLowerCase());
  if (declared) return declared;
  if (!text.includes(":")) {
    const known = topics.length > 0 ? `one of its topics (${topics.map(({ name }) => name).join(", ")}) or ` : "";
    throw notFound(
      `The graph has no topic ${quote(text)}. Give ${known}criteria like ${quote(exampleCriteria(graph, text))}.`,
    );
  }
  // The prompt names the topic, so ids become labels.
  const labelOf = (value: string): string =>
    graph.typeLabel(value) || graph.content.nodes[graph.findNode(value) ?? -1]?.label || value;
  const name = parseCriteria(text).map(({ values }) => values.map(labelOf).join(" or "));
  return { name: name.join(", "), domain: "", criteria: text };
}

/** `text` is one of the graph's topics, criteria, or empty for the whole graph. */
export async function sliceOf(graph: Graph, text: string, store: GraphStore): Promise<Slice> {
  const { subjects, predicates, objects } = graph.content;
  const variantOf = graph.findRelation(VARIANT_OF);
  const asked = variantOf === undefined ? graph.facts : graph.facts.filter((fact) => predicates[fact] !== variantOf);
  if (!text) return new Slice(graph, WHOLE_GRAPH, asked);
  const topic = findTopic(graph, text);
  const conditions = resolveCriteria(graph, parseCriteria(topic.criteria));
  const member = new Uint8Array(graph.entityCount);
  for (const id of await store.select(graph, conditions)) member[graph.findNode(id)!] = 1;
  // A variant is in the topics of its thing.
  for (const fact of variantOf === undefined ? [] : graph.factsWith(variantOf))
    member[subjects[fact]!] ||= member[objects[fact]!]!;
  const defines = definingTest(graph, conditions);
  const facts = asked.filter((fact) => member[subjects[fact]!] && !defines(fact));
  return new Slice(graph, topic, facts);
}
