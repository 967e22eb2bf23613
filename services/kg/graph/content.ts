import { createHash } from "node:crypto";
import { chunks } from "../../../libs/collections.ts";
import type { Value } from "../../../libs/fairness/study.ts";
import type { GraphEvidence } from "./evidence.ts";
import { type FactQualifiers, qualifiersKey } from "./qualifiers.ts";
import type { Timeline } from "./timeline.ts";

export type Literal = Value;

/** An entity or a literal. */
export interface Node {
  id: string;
  /** Empty when the graph has no name for it. */
  label: string;
  description: string;
  aliases: readonly string[];
  /** Ids of its types. */
  types: readonly string[];
  literal?: Literal;
}

export interface Relation {
  id: string;
  label: string;
  description: string;
  /** Whether the source lists every object of each subject that has this relation. */
  complete: boolean;
  /** Whether an object has one subject, in the world and not only in the graph. Undefined when the source does not say. */
  identifying?: boolean | undefined;
  /** How likely each of its facts is to be asked, beside those of other relations. Above 0; undefined counts as 1. */
  weight?: number | undefined;
  /** Whether the user cannot afford an error in it. */
  critical?: boolean | undefined;
  /** How to ask it. A template in a hunt's settings overrides it. */
  wording?: Wording | undefined;
}

/** The parts of a `Template` in settings.proto. */
export type Wording = Partial<Record<"yesNo" | "object" | "subject" | "phrase", string>>;

/** The id of the relation from a variant in a table, such as a drink in one size, to the thing itself. It is never asked. */
export const VARIANT_OF = "variant-of";

const CRITICAL_WEIGHT = 3;

export const weightOf = ({ weight = 1, critical }: Relation): number => weight * (critical ? CRITICAL_WEIGHT : 1);

export interface EntityType {
  id: string;
  label: string;
  /** Whether the graph lists everything of this type, so that what it lacks does not exist. */
  closed?: boolean | undefined;
}

export interface Topic {
  name: string;
  domain: string;
  criteria: string;
}

/** A graph in its one canonical order. Both stores return exactly this. */
export interface GraphContent {
  /** Entities by id, then literals by kind and id. */
  nodes: Node[];
  relations: Relation[];
  types: EntityType[];
  topics: Topic[];
  /** Fact `i` is (subjects[i], predicates[i], objects[i]): places in `nodes` and `relations`, sorted in that order. */
  subjects: Uint32Array;
  predicates: Uint32Array;
  objects: Uint32Array;
  /** Absent when every fact is plain. */
  qualifiers?: FactQualifiers;
  /** Absent when no row is dated. */
  timeline?: Timeline;
  /** Set by the builder alone. A store keeps it apart from the version: see evidence.ts. */
  evidence?: GraphEvidence;
}

/** Tells nodes apart and orders them: the year 1960, the number 1960 and an entity named "1960" are three nodes. */
export const nodeKey = (id: string, kind?: Literal["kind"]): string => (kind ? `~${kind}:${id}` : `:${id}`);

export const bytesOf = (array: Uint32Array | Float32Array): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

export function versionOf(content: GraphContent): string {
  const hash = createHash("sha256");
  const add = <T>(items: T[], fields: (item: T) => unknown[]): void => {
    hash.update(`${items.length}\n`);
    for (const chunk of chunks(items, 10_000)) hash.update(JSON.stringify(chunk.map(fields)));
  };
  add(content.nodes, ({ id, label, description, aliases, types, literal }) =>
    literal
      ? [literal.kind, literal.value, literal.precision, literal.unit, literal.lower, literal.upper]
      : [id, label, description, aliases, types],
  );
  add(content.relations, (each) => [each.id, each.label, each.description, each.complete, each.identifying]);
  add(content.types, ({ id, label }) => [id, label]);
  add(content.topics, ({ name, domain, criteria }) => [name, domain, criteria]);
  for (const column of [content.subjects, content.predicates, content.objects]) hash.update(bytesOf(column));
  if (content.qualifiers) {
    add(content.qualifiers.table, (each) => [qualifiersKey(each)]);
    hash.update(bytesOf(content.qualifiers.places));
  }
  // What a graph does not use adds nothing, so that the same facts keep their version from release to release.
  const marked = content.relations.filter(({ weight, critical, wording }) => weight || critical || wording);
  const closed = content.types.filter((type) => type.closed);
  if (marked.length + closed.length > 0) {
    add(marked, ({ id, weight, critical = false, wording: { yesNo, object, subject, phrase } = {} }) => [
      ...[id, weight, critical],
      ...[yesNo, object, subject, phrase].map((part) => part ?? ""),
    ]);
    add(closed, ({ id }) => [id]);
  }
  if (content.timeline) {
    add(content.timeline.rows, (row) => [row.subject, row.relation, row.object, row.from, row.until, row.partial]);
    hash.update(content.timeline.since);
  }
  return hash.digest("hex").slice(0, 16);
}
