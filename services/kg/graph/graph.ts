import type { GraphContent, Literal, Node } from "./content.ts";
import { PLAIN, type Qualifiers } from "./qualifiers.ts";
import { count, firstAtLeast, type Grouping, groupByKey, groupOf, lowerBound, runOf } from "./sort.ts";
import type { DatedRow } from "./timeline.ts";

const NODE_KINDS = [undefined, "date", "quantity", "text"] as const;

export interface RelationShape {
  /** The share of its subjects that have several objects. */
  severalObjects: number;
  /** The share of its objects that have several subjects. */
  severalSubjects: number;
}

/** Of the nodes at one end of some facts, the share that come more than once. */
function shareRepeated(facts: Uint32Array, ends: Uint32Array): number {
  const sorted = facts.map((fact) => ends[fact]!).sort();
  let [distinct, repeated] = [0, 0];
  for (let i = 0; i < sorted.length; i++) {
    if (i > 0 && sorted[i] === sorted[i - 1]) continue;
    distinct++;
    if (sorted[i] === sorted[i + 1]) repeated++;
  }
  return repeated / (distinct || 1);
}

/** One version of a graph, indexed. Nodes, relations and facts are identified by their index in the content. */
export class Graph {
  readonly version: string;
  readonly content: GraphContent;
  /** Entities come before literals. */
  readonly entityCount: number;
  readonly #bySubject: Grouping;
  readonly #byRelation: Grouping;
  readonly #byObject: Grouping;
  readonly #relationPlaces: Map<string, number>;
  readonly #typeLabels: Map<string, string>;
  readonly #shapes: RelationShape[] = [];
  /** By id, for the entities and for each kind of literal. */
  readonly #nodePlaces = new Map<Literal["kind"] | undefined, Map<string, number>>();

  constructor(version: string, content: GraphContent) {
    const { nodes, relations, types, subjects, predicates, objects } = content;
    this.version = version;
    this.content = content;
    this.entityCount = lowerBound(0, nodes.length, (place) => !nodes[place]!.literal);
    this.#bySubject = groupByKey(count(subjects.length), subjects, nodes.length);
    this.#byRelation = groupByKey(this.facts, predicates, relations.length);
    this.#byObject = groupByKey(this.#byRelation.order, objects, nodes.length);
    this.#relationPlaces = new Map(relations.map(({ id }, place) => [id, place]));
    this.#typeLabels = new Map(types.map(({ id, label }) => [id, label]));
  }

  get facts(): Uint32Array {
    return this.#bySubject.order;
  }

  node(place: number): Node {
    return this.content.nodes[place]!;
  }

  qualifiersOf(fact: number): Qualifiers {
    const { qualifiers } = this.content;
    return qualifiers ? qualifiers.table[qualifiers.places[fact]!]! : PLAIN;
  }

  typeLabel(id: string): string {
    return this.#typeLabels.get(id) ?? "";
  }

  findNode(id: string, kind?: Literal["kind"]): number | undefined {
    return (this.#nodePlaces.get(kind) ?? this.#indexNodes(kind)).get(id);
  }

  #indexNodes(kind: Literal["kind"] | undefined): Map<string, number> {
    const places = new Map<string, number>();
    this.content.nodes.forEach((node, place) => {
      if (node.literal?.kind === kind) places.set(node.id, place);
    });
    this.#nodePlaces.set(kind, places);
    return places;
  }

  findRelation(id: string): number | undefined {
    return this.#relationPlaces.get(id);
  }

  findFact(ids: { subject: string; relation: string; object: string }): number | undefined {
    const subject = this.findNode(ids.subject);
    const relation = this.findRelation(ids.relation);
    if (subject === undefined || relation === undefined) return undefined;
    for (const kind of NODE_KINDS) {
      const object = this.findNode(ids.object, kind);
      const fact = object === undefined ? undefined : this.factOf(subject, relation, object);
      if (fact !== undefined) return fact;
    }
    return undefined;
  }

  factOf(subject: number, relation: number, object: number): number | undefined {
    const { starts } = this.#bySubject;
    const { predicates, objects } = this.content;
    // A subject's facts are in the order of their relations, and then of their objects.
    const end = starts[subject + 1]!;
    let fact = starts[subject]!;
    for (let high = end; fact < high; ) {
      const middle = (fact + high) >>> 1;
      if ((predicates[middle]! - relation || objects[middle]! - object) < 0) fact = middle + 1;
      else high = middle;
    }
    return fact < end && predicates[fact] === relation && objects[fact] === object ? fact : undefined;
  }

  factsFrom(subject: number, relation?: number): Uint32Array {
    return this.#factsAt(this.#bySubject, subject, relation);
  }

  factsTo(object: number, relation?: number): Uint32Array {
    return this.#factsAt(this.#byObject, object, relation);
  }

  // The next four say what those lists would. Planning asks millions of times, and these make no list.

  countFrom(subject: number, relation?: number): number {
    return this.#countAt(this.#bySubject, subject, relation);
  }

  countTo(object: number, relation?: number): number {
    return this.#countAt(this.#byObject, object, relation);
  }

  firstFrom(subject: number, relation: number): number | undefined {
    // Facts are numbered in the order of their subjects, so a fact's place in that grouping is its number.
    const fact = this.#startAt(this.#bySubject, subject, relation);
    return fact < this.#bySubject.starts[subject + 1]! && this.content.predicates[fact] === relation ? fact : undefined;
  }

  /** Adds the objects that `node` has for a relation or, `backwards`, its subjects. Stops once `into` has over `most`. */
  addEnds(node: number, relation: number, backwards: boolean, into: Set<number>, most: number): void {
    const { subjects, predicates, objects } = this.content;
    const grouping = backwards ? this.#byObject : this.#bySubject;
    const end = grouping.starts[node + 1]!;
    for (let at = this.#startAt(grouping, node, relation); at < end && into.size <= most; at++) {
      const fact = grouping.order[at]!;
      if (predicates[fact] !== relation) return;
      into.add((backwards ? subjects : objects)[fact]!);
    }
  }

  /** It reads the side with fewer facts, since one may be a hub. */
  factsBetween(subject: number, object: number): number[] {
    const forwards = this.countFrom(subject) < this.countTo(object);
    const { order, starts } = forwards ? this.#bySubject : this.#byObject;
    const { subjects, objects } = this.content;
    const node = forwards ? subject : object;
    const found: number[] = [];
    for (let at = starts[node]!; at < starts[node + 1]!; at++)
      if (forwards ? objects[at] === object : subjects[order[at]!] === subject) found.push(order[at]!);
    return found;
  }

  #startAt({ order, starts }: Grouping, node: number, relation: number): number {
    return firstAtLeast(order, this.content.predicates, relation, starts[node]!, starts[node + 1]!);
  }

  #countAt(grouping: Grouping, node: number, relation: number | undefined): number {
    if (relation === undefined) return grouping.starts[node + 1]! - grouping.starts[node]!;
    return this.#startAt(grouping, node, relation + 1) - this.#startAt(grouping, node, relation);
  }

  #factsAt(grouping: Grouping, node: number, relation: number | undefined): Uint32Array {
    if (relation === undefined) return groupOf(grouping, node);
    return runOf(grouping.order, this.content.predicates, relation, grouping.starts[node], grouping.starts[node + 1]);
  }

  factsWith(relation: number): Uint32Array {
    return groupOf(this.#byRelation, relation);
  }

  /** The values that dated rows gave before this version's days, and that do not hold now. The latest comes first. */
  formerValues(subject: number, relation: number): DatedRow[] {
    const { rows = [], since = "" } = this.content.timeline ?? {};
    const startOf = (next: number): number =>
      lowerBound(0, rows.length, (i) => (rows[i]!.subject - subject || rows[i]!.relation - next) < 0);
    return rows
      .slice(startOf(relation), startOf(relation + 1))
      .filter(({ until, object }) => until && until < since && this.factOf(subject, relation, object) === undefined)
      .reverse();
  }

  shapeOf(relation: number): RelationShape {
    const { subjects, objects } = this.content;
    this.#shapes[relation] ??= {
      severalObjects: shareRepeated(this.factsWith(relation), subjects),
      severalSubjects: shareRepeated(this.factsWith(relation), objects),
    };
    return this.#shapes[relation];
  }
}
