// A version's nodes and relationships in Neo4j. They carry the id of the import that wrote them, their `copy`,
// and belong to no version until that import is whole.
import { groupBy } from "../../../libs/collections.ts";
import { failedPrecondition } from "../../../libs/errors.ts";
import type { GraphContent, Literal, Node } from "../graph/content.ts";
import { literalNode } from "../graph/literal.ts";
import type { Neo4jClient } from "./neo4j-client.ts";

const READ_BATCH = 10_000;
/** A larger transaction outlives Neo4j's young garbage collections, and costs more for each row. */
const WRITE_BATCH = 2500;
/** An import that has written nothing for this long is taken to be dead. */
const ABANDONED_MS = 600_000;

/** Each batch updates its import's heartbeat, and writes nothing if the import has been cleaned up as dead. */
const ALIVE = "MATCH (i:GraphImport {copy: $copy}) WHERE i.touched > 0 SET i.touched = timestamp() WITH 1 AS alive";

/** "place of birth" is browsed as PLACE_OF_BIRTH. The relation's id is a property. */
const relationshipType = (name: string): string =>
  name
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "")
    .slice(0, 100)
    .toWellFormed() || "RELATED_TO";

/**
 * Writes the places from 0 up to `length`, a transaction's worth at a time. One batch is sent while the one before it is
 * written. It then waits for the lock on the import's heartbeat, so the two cannot deadlock.
 */
async function inBatches(length: number, write: (places: number[]) => Promise<void>): Promise<void> {
  let next = 0;
  async function writeRest(): Promise<void> {
    while (next < length) {
      const places = Array.from({ length: Math.min(WRITE_BATCH, length - next) }, (_, i) => next + i);
      next += places.length;
      await write(places);
    }
  }
  // After a failure, the caller cleans up. No batch may still be under way by then.
  for (const each of await Promise.allSettled([writeRest(), writeRest()]))
    if (each.status === "rejected") throw each.reason;
}

const PROPERTIES = {
  Entity: ["id", "label", "description", "aliases", "types"],
  Literal: ["id", "label", "kind", "value", "precision", "unit", "lower", "upper"],
} as const;

/** Gives each node's element id, by which a relationship finds its ends far sooner than through the index. */
async function writeNodes(client: Neo4jClient, copy: string, nodes: Node[]): Promise<string[]> {
  const ids = new Array<string>(nodes.length);
  await inBatches(nodes.length, async (batch) => {
    for (const [label, places] of groupBy(batch, (place) => (nodes[place]!.literal ? "Literal" : "Entity"))) {
      const rows = places.map((place) => {
        const node: StoredNode = { ...nodes[place]!, ...nodes[place]!.literal };
        return [place, ...PROPERTIES[label].map((name) => node[name])];
      });
      const properties = PROPERTIES[label].map((name, i) => `${name}: row[${i + 1}]`).join(", ");
      const [written] = await client.run<{ ids: [number, string][] }>(
        `${ALIVE} UNWIND $rows AS row
         CREATE (n:GraphNode:${label} {copy: $copy, place: toInteger(row[0]), ${properties}})
         RETURN collect([row[0], elementId(n)]) AS ids`,
        { copy, rows },
      );
      for (const [place, id] of written!.ids) ids[place] = id;
    }
  });
  return ids;
}

export async function writeCopy(client: Neo4jClient, copy: string, content: GraphContent): Promise<void> {
  const { nodes, relations, subjects, predicates, objects, qualifiers } = content;
  await client.run("CREATE (:GraphImport {copy: $copy, touched: timestamp()})", { copy });
  // Only a sweep deletes these nodes, and after it nothing is written, so no id can come to mean another node.
  const ids = await writeNodes(client, copy, nodes);
  const kinds = relations.map(({ id, label }) => ({ id, type: relationshipType(label || id) }));
  await inBatches(subjects.length, async (facts) => {
    const rows = facts.map((fact) => {
      const { id, type } = kinds[predicates[fact]!]!;
      return [fact, ids[subjects[fact]!], ids[objects[fact]!], id, type, qualifiers?.places[fact] || null];
    });
    await client.run(
      `${ALIVE} UNWIND $rows AS row
       MATCH (s) WHERE elementId(s) = row[1]
       MATCH (o) WHERE elementId(o) = row[2]
       CREATE (s)-[:$(row[4]) {relation: row[3], place: toInteger(row[0]), qualifiers: toInteger(row[5])}]->(o)`,
      { copy, rows },
    );
  });
}

type StoredNode = Node & Partial<Literal>;

function nodeOf(node: StoredNode): Node {
  const { id, label, description, aliases, types, kind, value, precision, unit, lower, upper } = node;
  if (!kind) return { id, label, description, aliases, types };
  return literalNode({ kind, value: value!, precision: precision!, unit: unit!, lower: lower!, upper: upper! });
}

type Columns = Pick<GraphContent, "nodes" | "subjects" | "predicates" | "objects"> & {
  /** Each fact's place in the version's table of qualifiers. Neo4j holds no property for place 0. */
  places: Uint32Array;
};

export async function readCopy(
  client: Neo4jClient,
  copy: string,
  size: { nodes: number; facts: number },
  relations: GraphContent["relations"],
): Promise<Columns> {
  const relationPlaces = new Map(relations.map(({ id }, place) => [id, place]));
  const column = (): Uint32Array => new Uint32Array(size.facts);
  const columns: Columns = { nodes: [], subjects: column(), predicates: column(), objects: column(), places: column() };
  let factsRead = 0;
  for (let from = 0; from < size.nodes; from += READ_BATCH) {
    const rows = await client.run<{ node: StoredNode; facts: [number, string, number, number | null][] }>(
      `MATCH (n:GraphNode) WHERE n.copy = $copy AND n.place >= $from AND n.place < $to
       RETURN properties(n) AS node, [(n)-[r]->(o) | [r.place, r.relation, o.place, r.qualifiers]] AS facts ORDER BY n.place`,
      { copy, from, to: from + READ_BATCH },
    );
    for (const { node, facts } of rows) {
      const subject = columns.nodes.push(nodeOf(node)) - 1;
      for (const [fact, relation, object, qualifiers] of facts) {
        columns.subjects[fact] = subject;
        columns.predicates[fact] = relationPlaces.get(relation)!;
        columns.objects[fact] = object;
        columns.places[fact] = qualifiers ?? 0;
      }
      factsRead += facts.length;
    }
  }
  if (columns.nodes.length !== size.nodes || factsRead !== size.facts) {
    throw failedPrecondition("The graph's nodes or relationships were changed inside Neo4j. Restore it from a backup.");
  }
  return columns;
}

/** Removes what dead and superseded imports wrote. */
export async function sweepCopies(client: Neo4jClient): Promise<void> {
  const dead = await client.run<{ copy: string }>(
    "MATCH (i:GraphImport) WHERE i.touched < timestamp() - $age SET i.touched = 0 RETURN i.copy AS copy",
    { age: ABANDONED_MS },
  );
  for (const { copy } of dead) {
    await client.run(
      `MATCH (n:GraphNode) WHERE n.copy = $copy AND n.place >= 0
       CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 1000 ROWS`,
      { copy },
    );
    await client.run("MATCH (i:GraphImport {copy: $copy}) DELETE i", { copy });
  }
}
