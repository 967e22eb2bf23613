import { type Generated, type Kysely, sql } from "kysely";
import { chunks, getOrAdd } from "../../../libs/collections.ts";
import { type Database, execute, type Migration, Tables } from "../../../libs/db/database.ts";
import { notFound } from "../../../libs/errors.ts";
import { bytesOf, type GraphContent, type Node } from "../graph/content.ts";
import { type GraphEvidence, unpackEvidence } from "../graph/evidence.ts";
import type { Graph } from "../graph/graph.ts";
import type { Qualifiers } from "../graph/qualifiers.ts";
import type { DatedRow, Timeline } from "../graph/timeline.ts";
import type { ImportRecord } from "../import/options.ts";
import { type Condition, definingTest } from "../topics/criteria.ts";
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

interface Schema {
  kg_versions: { version: string; stats: string };
  kg_names: {
    name: string;
    version: string;
    imported_at: number;
    newest: number;
    authority: Generated<number>;
    authority_chosen: Generated<number>;
  };
  /** A version is kept as a few columns in large parts, which open far sooner than a row for each fact. */
  kg_parts: { version: string; section: string; part: number; data: Uint8Array };
  kg_readings: { name: string; reading: string };
}

const migrations: Migration[] = [
  (db, { bytes }) =>
    execute(db, [
      sql`create table kg_versions (version text primary key, stats text not null)`,
      sql`create table kg_names (name text not null, version text not null, imported_at bigint not null,
        newest integer not null, primary key (name, version))`,
      sql`create table kg_parts (version text not null, section text not null, part integer not null,
        data ${bytes} not null, primary key (version, section, part))`,
    ]),
  (db) => execute(db, [sql`create table kg_readings (name text primary key, reading text not null)`]),
  (db) =>
    execute(db, [
      sql`alter table kg_names add column authority integer not null default 0`,
      sql`alter table kg_names add column authority_chosen integer not null default 0`,
    ]),
];

const ITEMS_PER_PART = 5000;
const NEWEST = { "n.newest": 1 };

function* jsonParts(items: unknown[]): Generator<Uint8Array> {
  for (const chunk of chunks(items, ITEMS_PER_PART)) yield Buffer.from(JSON.stringify(chunk));
}

async function saveParts(
  db: Kysely<Schema>,
  version: string,
  section: string,
  parts: Iterable<Uint8Array>,
): Promise<void> {
  let part = 0;
  for (const data of parts) {
    await db
      .insertInto("kg_parts")
      .values({ version, section, part: part++, data })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

const dropEvidence = (db: Kysely<Schema>, name: string, version: string): Promise<unknown> =>
  db.deleteFrom("kg_parts").where("version", "=", version).where("section", "=", evidenceSection(name)).execute();

export class SqliteGraphStore implements GraphStore {
  readonly #tables: Tables<Schema>;

  constructor(database: Database) {
    this.#tables = new Tables(database, "kg", migrations);
  }

  save(name: string, version: string, content: GraphContent, reading?: ImportRecord): Promise<boolean> {
    return this.#tables.transaction(async (db) => {
      const created = await db
        .insertInto("kg_versions")
        .values({ version, stats: JSON.stringify(statsOf(content)) })
        .onConflict((conflict) => conflict.doNothing())
        .returning("version")
        .executeTakeFirst();
      if (created) {
        for (const section of ["nodes", "relations", "types", "topics"] as const) {
          await saveParts(db, version, section, jsonParts(content[section]));
        }
        for (const section of ["subjects", "predicates", "objects"] as const) {
          await saveParts(db, version, section, splitBytes(bytesOf(content[section])));
        }
        if (content.qualifiers) {
          await saveParts(db, version, "qualifiers", jsonParts(content.qualifiers.table));
          await saveParts(db, version, "qualifier places", splitBytes(bytesOf(content.qualifiers.places)));
        }
        if (content.timeline) {
          const { rows, ...days } = content.timeline;
          await saveParts(db, version, "timeline", jsonParts([days, ...rows]));
        }
      }
      await dropEvidence(db, name, version);
      await saveParts(db, version, evidenceSection(name), evidenceParts(content));
      await db.updateTable("kg_names").set({ newest: 0 }).where("name", "=", name).execute();
      await db
        .insertInto("kg_names")
        .values({ name, version, imported_at: Date.now(), newest: 1 })
        .onConflict((conflict) => conflict.columns(["name", "version"]).doUpdateSet({ newest: 1 }))
        .execute();
      if (reading) {
        const row = { name, reading: JSON.stringify(reading) };
        await db
          .insertInto("kg_readings")
          .values(row)
          .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
          .execute();
      }
      return created !== undefined;
    });
  }

  async setAuthority(name: string, version: string, { authority, authorityChosen }: StoredAuthority): Promise<void> {
    const row = { authority, authority_chosen: Number(authorityChosen) };
    await this.#tables.transaction((db) =>
      db.updateTable("kg_names").set(row).where("name", "=", name).where("version", "=", version).execute(),
    );
  }

  async readings(name?: string): Promise<Map<string, ImportRecord>> {
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom("kg_readings")
        .selectAll()
        .$if(name !== undefined, (query) => query.where("name", "=", name!))
        .orderBy("name"),
    );
    return new Map(rows.map((row) => [row.name, JSON.parse(row.reading) as ImportRecord]));
  }

  async find(name: string, version?: string): Promise<GraphEntry | undefined> {
    return (await this.#entries({ "n.name": name, ...(version === undefined ? NEWEST : { "n.version": version }) }))[0];
  }

  list(): Promise<GraphEntry[]> {
    return this.#entries(NEWEST);
  }

  versions(name: string): Promise<GraphEntry[]> {
    return this.#entries({ "n.name": name });
  }

  remove(name: string, version: string): Promise<void> {
    return this.#tables.transaction(async (db) => {
      await db.deleteFrom("kg_names").where("name", "=", name).where("version", "=", version).execute();
      await dropEvidence(db, name, version);
      const heir = db
        .selectFrom("kg_names")
        .select("version")
        .where("name", "=", name)
        .orderBy("newest", "desc")
        .orderBy("imported_at", "desc")
        .orderBy("version")
        .limit(1);
      await db
        .updateTable("kg_names")
        .set({ newest: 1 })
        .where("name", "=", name)
        .where("version", "=", heir)
        .execute();
      await db.deleteFrom("kg_readings").where("name", "not in", db.selectFrom("kg_names").select("name")).execute();
      if (await db.selectFrom("kg_names").select("name").where("version", "=", version).executeTakeFirst()) return;
      await db.deleteFrom("kg_parts").where("version", "=", version).execute();
      await db.deleteFrom("kg_versions").where("version", "=", version).execute();
    });
  }

  async load(version: string): Promise<GraphContent> {
    const items = async <T>(section: string): Promise<T[]> =>
      (await this.#parts(version, section)).flatMap((data) => JSON.parse(new TextDecoder().decode(data)) as T[]);
    const column = async (section: string): Promise<Uint32Array> =>
      new Uint32Array(joinBytes(await this.#parts(version, section)));
    const nodes = await items<Node>("nodes");
    if (nodes.length === 0) throw notFound(`There is no graph version ${version}.`);
    // Most entities have the same types as many others, and no alias.
    const lists = new Map<string, readonly string[]>();
    for (const node of nodes) {
      node.types = getOrAdd(lists, JSON.stringify(node.types), () => node.types);
      if (node.aliases.length === 0) node.aliases = getOrAdd(lists, "[]", () => []);
    }
    const table = await items<Qualifiers>("qualifiers");
    const [days, ...rows] = await items<DatedRow & Omit<Timeline, "rows">>("timeline");
    return {
      nodes,
      relations: await items("relations"),
      types: await items("types"),
      topics: await items("topics"),
      subjects: await column("subjects"),
      predicates: await column("predicates"),
      objects: await column("objects"),
      ...(table.length > 0 && { qualifiers: { table, places: await column("qualifier places") } }),
      ...(days && { timeline: { ...days, rows } }),
    };
  }

  async loadEvidence(name: string, version: string): Promise<GraphEvidence> {
    return unpackEvidence(await this.#parts(version, evidenceSection(name)));
  }

  async select(graph: Graph, conditions: Condition[]): Promise<string[]> {
    const tests = conditions.map((condition) => {
      const defines = definingTest(graph, [condition]);
      return (node: Node, place: number): boolean =>
        node.types.some((type) => condition.types.includes(type)) || graph.factsFrom(place).some(defines);
    });
    return graph.content.nodes
      .filter((node, place) => !node.literal && tests.every((meets) => meets(node, place)))
      .map(({ id }) => id);
  }

  saveEmbedding(version: string, embeddingVersion: string, vectors: Float32Array): Promise<void> {
    return this.#tables.transaction((db) => saveParts(db, version, embeddingVersion, splitBytes(bytesOf(vectors))));
  }

  async loadEmbedding(version: string, embeddingVersion: string): Promise<Float32Array | undefined> {
    const parts = await this.#parts(version, embeddingVersion);
    return parts.length > 0 ? new Float32Array(joinBytes(parts)) : undefined;
  }

  check(): Promise<void> {
    return this.#tables.check();
  }

  async #entries(match: { "n.name"?: string; "n.version"?: string; "n.newest"?: number }): Promise<GraphEntry[]> {
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom("kg_names as n")
        .innerJoin("kg_versions as v", "v.version", "n.version")
        .select(["n.name", "n.version", "n.imported_at as importedAt", "n.authority", "n.authority_chosen", "v.stats"])
        .where((row) => row.and(match)),
    );
    return rows.map(({ stats, authority_chosen, ...entry }) => ({
      ...(JSON.parse(stats) as GraphStats),
      ...entry,
      authorityChosen: authority_chosen === 1,
    }));
  }

  async #parts(version: string, section: string): Promise<Uint8Array[]> {
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom("kg_parts")
        .select("data")
        .where("version", "=", version)
        .where("section", "=", section)
        .orderBy("part"),
    );
    return rows.map(({ data }) => data);
  }
}
