import { randomUUID } from "node:crypto";
import { Fault, notFound } from "../../../libs/errors.ts";
import { bytesOf, type GraphContent } from "../graph/content.ts";
import { type GraphEvidence, unpackEvidence } from "../graph/evidence.ts";
import type { Graph } from "../graph/graph.ts";
import type { Qualifiers } from "../graph/qualifiers.ts";
import type { ImportRecord } from "../import/options.ts";
import type { Condition } from "../topics/criteria.ts";
import { Neo4jClient, type Neo4jOptions } from "./neo4j-client.ts";
import { readCopy, sweepCopies, writeCopy } from "./neo4j-copy.ts";
import {
  evidenceParts,
  evidenceSection,
  type GraphEntry,
  type GraphStats,
  type GraphStore,
  joinBytes,
  type StoredAuthority,
  splitBytes,
  statsOf,
} from "./store.ts";

type Vocabulary = Pick<GraphContent, "relations" | "types" | "topics" | "timeline"> & { table?: Qualifiers[] };

const signed = (part: Uint8Array): Int8Array => new Int8Array(part.buffer, part.byteOffset, part.length);

/** Embeddings and evidence are both kept as numbered parts, in nodes labelled GraphEmbedding. */
const PARTS = "MATCH (e:GraphEmbedding) WHERE e.version = $version AND e.name = $section AND e.part >= 0";

export class Neo4jGraphStore implements GraphStore {
  readonly #client: Neo4jClient;

  constructor(options: Neo4jOptions) {
    this.#client = new Neo4jClient(options);
  }

  async save(name: string, version: string, content: GraphContent, reading?: ImportRecord): Promise<boolean> {
    const stored = await this.#client.run("MATCH (v:GraphVersion {version: $version}) RETURN 1", { version });
    const created = stored.length === 0 && (await this.#create(version, content));
    await this.#client.run(
      `MATCH (v:GraphVersion {version: $version})
       MERGE (n:GraphName {name: $name}) SET n.newest = $version, n.reading = coalesce($reading, n.reading)
       MERGE (n)-[has:HAS_VERSION]->(v) ON CREATE SET has.importedAt = timestamp()
       WITH n CALL () { ${PARTS} DELETE e }
       UNWIND range(0, size($parts) - 1) AS part
       CREATE (:GraphEmbedding {version: $version, name: $section, part: part, data: $parts[part]})`,
      {
        name,
        version,
        reading: reading ? JSON.stringify(reading) : null,
        section: evidenceSection(name),
        parts: evidenceParts(content).map(signed),
      },
    );
    await sweepCopies(this.#client);
    return created;
  }

  async setAuthority(name: string, version: string, authority: StoredAuthority): Promise<void> {
    await this.#client.run(
      `MATCH (:GraphName {name: $name})-[has:HAS_VERSION]->(:GraphVersion {version: $version})
       SET has.authority = $authority, has.authorityChosen = $authorityChosen`,
      { name, version, ...authority },
    );
  }

  async readings(name?: string): Promise<Map<string, ImportRecord>> {
    const rows = await this.#client.run<{ name: string; reading: string }>(
      `MATCH (n:GraphName) WHERE n.reading IS NOT NULL AND n.name = coalesce($name, n.name)
       RETURN n.name AS name, n.reading AS reading ORDER BY name`,
      { name: name ?? null },
    );
    return new Map(rows.map((row) => [row.name, JSON.parse(row.reading) as ImportRecord]));
  }

  async find(name: string, version?: string): Promise<GraphEntry | undefined> {
    const condition = "n.name = $name AND v.version = coalesce($version, n.newest)";
    return (await this.#entries(condition, { name, version: version ?? null }))[0];
  }

  list(): Promise<GraphEntry[]> {
    return this.#entries("v.version = n.newest", {});
  }

  versions(name: string): Promise<GraphEntry[]> {
    return this.#entries("n.name = $name", { name });
  }

  /** One statement removes the version, and marks its nodes for `sweepCopies` to delete. */
  async remove(name: string, version: string): Promise<void> {
    await this.#client.run(
      `MATCH (n:GraphName {name: $name})-[has:HAS_VERSION]->(v:GraphVersion {version: $version}) DELETE has
       WITH n, v CALL () { ${PARTS} DELETE e }
       WITH n, v, COLLECT {
         MATCH (n)-[other:HAS_VERSION]->(heir) RETURN heir.version
         ORDER BY heir.version = n.newest DESC, other.importedAt DESC, heir.version
       } AS heirs
       SET n.newest = heirs[0]
       FOREACH (_ IN CASE WHEN heirs = [] THEN [1] ELSE [] END | DELETE n)
       WITH v WHERE NOT EXISTS { (v)<-[:HAS_VERSION]-() }
       CREATE (:GraphImport {copy: v.copy, touched: 0}) DELETE v
       WITH 1 AS removed
       MATCH (e:GraphEmbedding) WHERE e.version = $version DELETE e`,
      { name, version, section: evidenceSection(name) },
    );
    await sweepCopies(this.#client);
  }

  async load(version: string): Promise<GraphContent> {
    const [stored] = await this.#client.run<{ copy: string; nodes: number; stats: string; vocabulary: string }>(
      `MATCH (v:GraphVersion {version: $version})
       RETURN v.copy AS copy, v.nodes AS nodes, v.stats AS stats, v.vocabulary AS vocabulary`,
      { version },
    );
    if (!stored) throw notFound(`There is no graph version ${version}.`);
    const { table, ...vocabulary } = JSON.parse(stored.vocabulary) as Vocabulary;
    const size = { nodes: stored.nodes, facts: (JSON.parse(stored.stats) as GraphStats).facts };
    const { places, ...columns } = await readCopy(this.#client, stored.copy, size, vocabulary.relations);
    return { ...vocabulary, ...columns, ...(table && { qualifiers: { table, places } }) };
  }

  async select({ version, entityCount }: Graph, conditions: Condition[]): Promise<string[]> {
    const [found] = await this.#client.run<{ ids: string[] }>(
      `MATCH (v:GraphVersion {version: $version})
       MATCH (n:GraphNode) WHERE n.copy = v.copy AND n.place < $entityCount
         AND all(c IN $conditions WHERE any(type IN n.types WHERE type IN c.types)
           OR EXISTS { MATCH (n)-[r]->(o) WHERE r.relation IN c.relations AND o.id IN c.objects })
       RETURN collect(n.id) AS ids`,
      { version, entityCount, conditions },
    );
    return found!.ids;
  }

  async saveEmbedding(version: string, name: string, vectors: Float32Array): Promise<void> {
    const parts = [...splitBytes(bytesOf(vectors))].map(signed);
    await this.#client.run(
      `UNWIND range(0, size($parts) - 1) AS part
       MERGE (e:GraphEmbedding {version: $version, name: $name, part: part}) ON CREATE SET e.data = $parts[part]`,
      { version, name, parts },
    );
  }

  async loadEmbedding(version: string, name: string): Promise<Float32Array | undefined> {
    const parts = await this.#parts(version, name);
    return parts.length > 0 ? new Float32Array(joinBytes(parts)) : undefined;
  }

  async loadEvidence(name: string, version: string): Promise<GraphEvidence> {
    return unpackEvidence(await this.#parts(version, evidenceSection(name)));
  }

  async check(): Promise<void> {
    await this.#client.run("RETURN 1");
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  /** One last statement turns the copy into a version. If another import finished first, this copy is deleted. */
  async #create(version: string, content: GraphContent): Promise<boolean> {
    const copy = randomUUID();
    await writeCopy(this.#client, copy, content);
    const { relations, types, topics, timeline } = content;
    const properties = {
      copy,
      stats: JSON.stringify(statsOf(content)),
      vocabulary: JSON.stringify({ relations, types, topics, timeline, table: content.qualifiers?.table }),
    };
    const [result] = await this.#client.run<{ won: boolean }>(
      `MATCH (i:GraphImport {copy: $copy}) WHERE i.touched > 0 SET i.touched = 0
       MERGE (v:GraphVersion {version: $version}) ON CREATE SET v += $properties, v.nodes = toInteger($nodes)
       WITH i, v.copy = $copy AS won
       FOREACH (_ IN CASE WHEN won THEN [1] ELSE [] END | DELETE i)
       RETURN won`,
      { copy, version, properties, nodes: content.nodes.length },
    );
    if (!result) throw new Fault("unavailable", "The import stalled and was swept away. Import the graph again.");
    return result.won;
  }

  async #parts(version: string, section: string): Promise<Uint8Array[]> {
    const rows = await this.#client.run<{ data: Int8Array }>(`${PARTS} RETURN e.data AS data ORDER BY e.part`, {
      version,
      section,
    });
    return rows.map(({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.length));
  }

  async #entries(condition: string, parameters: object): Promise<GraphEntry[]> {
    const rows = await this.#client.run<Omit<GraphEntry, keyof GraphStats> & { stats: string }>(
      `MATCH (n:GraphName)-[has:HAS_VERSION]->(v:GraphVersion) WHERE ${condition}
       RETURN n.name AS name, v.version AS version, has.importedAt AS importedAt, v.stats AS stats,
         coalesce(has.authority, 0) AS authority, coalesce(has.authorityChosen, false) AS authorityChosen`,
      parameters,
    );
    return rows.map(({ stats, ...entry }) => ({ ...(JSON.parse(stats) as GraphStats), ...entry }));
  }
}
