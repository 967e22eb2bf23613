import { type Expression, type Kysely, type SqlBool, sql } from "kysely";
import { lazy } from "../async.ts";
import { groupBy } from "../collections.ts";
import { prefixOf } from "../domain/project.ts";
import { failedPrecondition } from "../errors.ts";
import type { Partitions } from "./partitions.ts";

/** SQLite or PostgreSQL. Queries and migrations are the same for both; this is all that differs. */
export interface Database {
  readonly kysely: Kysely<unknown>;
  /** The column type for bytes. */
  readonly bytes: Expression<unknown>;
  /** The store's clock in milliseconds, so that leases do not depend on the clocks of replicas. */
  readonly now: Expression<number>;
  /** Ends a select that locks its rows until the transaction ends. */
  readonly forUpdate: Expression<unknown>;
  readonly partitions: Partitions;
  /** Blocks other migrations until this transaction ends. */
  lockSchema(transaction: Kysely<unknown>): Promise<void>;
  close(): Promise<void>;
}

/** A step from one schema number to the next. A released step never changes. */
export type Migration = (transaction: Kysely<unknown>, database: Database) => Promise<void>;

/** The most rows in one insert, well under both stores' limits on parameters. */
export const ROWS_PER_INSERT = 500;

/** One service's tables. They are migrated on first use, so a service can start before its store does. */
export class Tables<Schema> {
  readonly now: Expression<number>;
  readonly forUpdate: Expression<unknown>;
  readonly partitions: Partitions;
  readonly #open: () => Promise<Kysely<Schema>>;

  constructor(database: Database, service: string, migrations: readonly Migration[]) {
    this.now = database.now;
    this.forUpdate = database.forUpdate;
    this.partitions = database.partitions;
    this.#open = lazy(async () => {
      await migrate(database, service, migrations);
      return database.kysely as Kysely<Schema>;
    });
  }

  async query<T>(work: (db: Kysely<Schema>) => Promise<T>): Promise<T> {
    return work(await this.#open());
  }

  /** Builds one statement and runs it. */
  execute<T>(build: (db: Kysely<Schema>) => { execute(): Promise<T> }): Promise<T> {
    return this.query((db) => build(db).execute());
  }

  /** Like `execute`, but resolves to the first row, if there is one. */
  first<T>(build: (db: Kysely<Schema>) => { executeTakeFirst(): Promise<T> }): Promise<T> {
    return this.query((db) => build(db).executeTakeFirst());
  }

  async transaction<T>(work: (db: Kysely<Schema>) => Promise<T>): Promise<T> {
    return (await this.#open()).transaction().execute(work);
  }

  async check(): Promise<void> {
    await sql`select 1`.execute(await this.#open());
  }
}

async function migrate(database: Database, service: string, migrations: readonly Migration[]): Promise<void> {
  await database.kysely.transaction().execute(async (db) => {
    await database.lockSchema(db);
    const create = sql`create table if not exists schema_versions (service text primary key, version integer not null)`;
    await create.execute(db);
    const read = sql<{ version: number }>`select version from schema_versions where service = ${service}`;
    const version = (await read.execute(db)).rows[0]?.version ?? 0;
    if (version > migrations.length) {
      throw failedPrecondition(
        `The stored ${service} data has schema ${version}, but this release reads up to ${migrations.length}. ` +
          "Upgrade HalluHunter.",
      );
    }
    if (version === migrations.length) return;
    for (const migration of migrations.slice(version)) await migration(db, database);
    await sql`insert into schema_versions values (${service}, ${migrations.length})
      on conflict (service) do update set version = excluded.version`.execute(db);
  });
}

export async function execute(
  db: Kysely<unknown>,
  statements: { execute(db: Kysely<unknown>): Promise<unknown> }[],
): Promise<void> {
  for (const statement of statements) await statement.execute(db);
}

/** Matches the rows whose `column` is a name in this project. With no project, it matches all. */
export function inProject(column: string, project: string | undefined): Expression<SqlBool> {
  if (!project) return sql<SqlBool>`true`;
  const [name, prefix] = [sql.ref(column), prefixOf(project)];
  return prefix
    ? sql<SqlBool>`substr(${name}, 1, ${sql.lit(prefix.length)}) = ${prefix}`
    : sql<SqlBool>`${name} not like '%:%'`;
}

/**
 * Matches rows at these positions. A queue table's statistics are always stale, so PostgreSQL would scan the whole hunt
 * for a plain IN list. Adding the bounds makes it use the index.
 */
export function atPositions(positions: readonly number[]): Expression<SqlBool> {
  const [first, last] = [Math.min(...positions), Math.max(...positions)];
  const bounds = sql<SqlBool>`position between ${first} and ${last}`;
  if (new Set(positions).size === last - first + 1) return bounds;
  return sql<SqlBool>`${bounds} and position in (${sql.join(positions)})`;
}

export interface RowKey {
  hunt_id: string;
  position: number;
}

/** Matches these rows, which may be of up to `ROWS_PER_INSERT` hunts. */
export function atKeys(keys: readonly RowKey[]): Expression<SqlBool> {
  const hunts = [...groupBy(keys, (key) => key.hunt_id)].map(
    ([id, own]) => sql`hunt_id = ${id} and ${atPositions(own.map((key) => key.position))}`,
  );
  return sql<SqlBool>`(${sql.join(hunts, sql` or `)})`;
}

export const keyText = ({ hunt_id, position }: RowKey): string => `${hunt_id}/${position}`;
