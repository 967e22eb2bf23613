import { mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
} from "kysely";
import Sqlite from "libsql";
import { LRUCache } from "lru-cache";
import { sleep } from "../async.ts";
import { cannotWrite, isDiskTrouble } from "../disk.ts";
import { Fault, invalid, messageOf, unavailable } from "../errors.ts";
import type { Database } from "./database.ts";
import { NO_PARTITIONS } from "./partitions.ts";

/** How long to wait for another process's transaction. */
const BUSY_WAIT_MS = 60_000;

const MAX_FREE_PAGES = 256;

export const IN_MEMORY = ":memory:";

interface Prepared {
  statement: Sqlite.Statement<unknown[]>;
  /** Cached, because libsql recomputes it on every access. */
  reads: boolean;
}

const codeOf = (error: unknown): string => String((error as { code?: unknown }).code);

/** SQLite's own wait would block the event loop, so the waiting is done here. */
async function whenFree<T>(folder: string, work: () => T): Promise<T> {
  const giveUpAt = Date.now() + BUSY_WAIT_MS;
  for (;;) {
    try {
      return work();
    } catch (error) {
      const busy = /BUSY|LOCKED/.test(codeOf(error));
      if (busy && Date.now() < giveUpAt) await sleep(2);
      else if (busy) throw unavailable(`The data directory ${folder}`, error);
      else if (/FULL|IOERR/.test(codeOf(error))) throw cannotWrite(folder, error, "unavailable");
      else throw isDiskTrouble(error) ? cannotWrite(folder, error) : error;
    }
  }
}

/** One connection with a queue. Kysely's own driver uses deferred transactions, which fail between processes. */
class SqliteDriver implements Driver, DatabaseConnection {
  readonly #db: Sqlite.Database;
  readonly #folder: string;
  readonly #statements = new LRUCache<string, Prepared>({ max: 256, memoMethod: (text) => this.#prepare(text) });
  #queue: Promise<void> = Promise.resolve();
  #release = (): void => {};

  constructor(db: Sqlite.Database, folder: string) {
    this.#folder = folder;
    this.#db = db;
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const earlier = this.#queue;
    let release = (): void => {};
    this.#queue = new Promise((resolve) => {
      release = resolve;
    });
    await earlier;
    this.#release = release;
    return this;
  }

  async releaseConnection(): Promise<void> {
    this.#release();
  }

  async beginTransaction(): Promise<void> {
    await whenFree(this.#folder, () => this.#db.exec("begin immediate"));
  }

  async commitTransaction(): Promise<void> {
    await this.executeQuery(CompiledQuery.raw("commit"));
  }

  async rollbackTransaction(): Promise<void> {
    if (this.#db.inTransaction) this.#db.exec("rollback");
  }

  async executeQuery<R>(query: CompiledQuery): Promise<QueryResult<R>> {
    // libsql leaves a write half done if the database is busy, so each write takes the lock first.
    const alone = !this.#db.inTransaction && !/^\s*select/i.test(query.sql);
    if (!alone) return whenFree(this.#folder, () => this.#run<R>(query));
    await this.beginTransaction();
    try {
      const result = await whenFree(this.#folder, () => this.#run<R>(query));
      await this.commitTransaction();
      return result;
    } finally {
      await this.rollbackTransaction();
    }
  }

  #prepare(text: string): Prepared {
    const statement = this.#db.prepare<unknown[]>(text);
    return { statement, reads: statement.reader };
  }

  #run<R>({ sql: text, parameters }: CompiledQuery): QueryResult<R> {
    const { statement, reads } = this.#statements.memo(text);
    if (!reads) return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    const rows = statement.all(parameters) as Record<string, unknown>[];
    for (const row of rows) {
      for (const column in row) {
        const value = row[column];
        if (value instanceof ArrayBuffer) row[column] = new Uint8Array(value);
      }
    }
    return { rows: rows as R[] };
  }

  /** Gives unused pages back to the disk, if there are many. */
  #shrink(): void {
    const [free] = this.#db.prepare("pragma freelist_count").raw().get() as [number];
    if (free > MAX_FREE_PAGES) this.#db.exec("pragma incremental_vacuum");
  }

  streamQuery(): never {
    throw new Fault("unimplemented", "Rows are read in pages, not as a stream.");
  }

  async destroy(): Promise<void> {
    await this.acquireConnection();
    this.#statements.clear();
    try {
      this.#shrink();
      // libsql closes the file only on garbage collection, so move recent commits out of the WAL now.
      this.#db.exec("pragma wal_checkpoint(truncate)");
    } catch {
      // The commits are safe in the WAL, and the next process to close will checkpoint them.
    }
    this.#db.close();
  }
}

export async function openSqlite(path: string): Promise<Database> {
  const folder = dirname(path);
  let db: Sqlite.Database;
  try {
    mkdirSync(folder, { recursive: true });
    db = new Sqlite(path);
    // Lets the file shrink. It can be set only while the file is empty.
    if (!statSync(path, { throwIfNoEntry: false })?.size)
      await whenFree(folder, () => db.exec("pragma auto_vacuum = incremental"));
    // WAL lets two processes share the file. With it, a commit survives any crash of the process.
    await whenFree(folder, () => db.exec("pragma journal_mode = wal; pragma synchronous = normal"));
    // A busy hunt rewrites the same pages, so checkpoint the WAL only every 32 MB.
    db.exec("pragma wal_autocheckpoint = 8000; pragma cache_size = -8000");
  } catch (error) {
    if (error instanceof Fault) throw error;
    if (isDiskTrouble(error)) throw cannotWrite(folder, error);
    throw invalid(`Cannot open ${path}: ${messageOf(error)}. Name a writable folder with --data-dir.`);
  }
  const kysely = new Kysely<unknown>({
    dialect: {
      createDriver: () => new SqliteDriver(db, folder),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (instance) => new SqliteIntrospector(instance),
    },
  });
  return {
    kysely,
    bytes: sql`blob`,
    now: sql<number>`cast(unixepoch('subsec') * 1000 as integer)`,
    // Every transaction holds the write lock already.
    forUpdate: sql``,
    partitions: NO_PARTITIONS,
    lockSchema: async () => {},
    close: () => kysely.destroy(),
  };
}
