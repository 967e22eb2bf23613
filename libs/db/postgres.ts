import { Kysely, PostgresDialect, type PostgresPool, sql } from "kysely";
import pg from "pg";
import { unavailable } from "../errors.ts";
import { readTls, type TlsFiles } from "../tls.ts";
import type { Database } from "./database.ts";
import { postgresPartitions } from "./postgres-partitions.ts";

/** Any number, so long as every replica uses the same. */
const SCHEMA_LOCK = 7_254_531;
/** SQLSTATE classes that mean a bad statement or bad data. Other errors may be transient, and are retried. */
const LASTING = /^(0A|2[123]|42(?!501)|54)/;

export interface PostgresOptions {
  url: string;
  password: string | undefined;
  tls?: TlsFiles | undefined;
  /** A replica that stalls inside a transaction loses its locks after this long, as it loses its leases. */
  leaseMs: number;
}

function classified(error: unknown): never {
  if (error instanceof pg.DatabaseError && LASTING.test(error.code ?? "")) throw error;
  throw unavailable("PostgreSQL", error);
}

async function lockSchema(transaction: Kysely<unknown>): Promise<void> {
  await sql`select pg_advisory_xact_lock(${SCHEMA_LOCK})`.execute(transaction);
}

export function openPostgres({ url, password, tls, leaseMs }: PostgresOptions): Database {
  const address = new URL(url);
  if (password) address.password = encodeURIComponent(password);
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  // Each connection reads the files afresh, since they may be renewed. pg names no host to TLS when it is an address.
  class Client extends pg.Client {
    constructor(config?: pg.ClientConfig) {
      super({ ...config, ...(tls && { ssl: { host: address.hostname, ...readTls(tls) } }) });
    }
  }
  const pool = new pg.Pool({
    Client,
    connectionString: address.href,
    application_name: "halluhunter",
    types,
    max: 8,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    query_timeout: 120_000,
  });
  // Set in each transaction, since a pooler such as PgBouncer refuses it at start-up and shares sessions.
  // A queue table's statistics are always stale, so the planner is told to use indexes, and to compile no query.
  const begin = `begin; set local idle_in_transaction_session_timeout = ${Math.round(leaseMs)};
    set local enable_seqscan = off; set local jit = off`;
  // A broken connection is reported by its next query. Without a listener, the event would crash the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  const classifying = {
    async connect() {
      const client = await pool.connect().catch(classified);
      let broken = false;
      return {
        query: (text: string, parameters: unknown[]) =>
          client.query(text === "begin" ? begin : text, parameters).catch((error: unknown) => {
            broken ||= !(error instanceof pg.DatabaseError) || error.severity === "FATAL";
            classified(error);
          }),
        release: () => client.release(broken),
      };
    },
    end: () => pool.end(),
  };
  const kysely = new Kysely<unknown>({
    dialect: new PostgresDialect({ pool: classifying as unknown as PostgresPool }),
  });
  return {
    kysely,
    bytes: sql`bytea`,
    now: sql<number>`cast(extract(epoch from statement_timestamp()) * 1000 as bigint)`,
    forUpdate: sql`for update`,
    partitions: postgresPartitions(kysely, lockSchema),
    lockSchema,
    close: () => kysely.destroy(),
  };
}
