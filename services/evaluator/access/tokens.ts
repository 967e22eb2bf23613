// API keys and the console's sessions. A token is 256 random bits, so one plain hash of it cannot be reversed.

import { createHash, randomBytes } from "node:crypto";
import { type Selectable, sql } from "kysely";
import { LRUCache } from "lru-cache";
import { type Database, execute, type Migration, Tables } from "../../../libs/db/database.ts";
import { DEFAULT_PROJECT, projectOf } from "../../../libs/domain/project.ts";
import { Fault, notFound, quote } from "../../../libs/errors.ts";
import type { Role } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";

const KEY_PREFIX = "hhk_";
const SESSION_PREFIX = "hhs_";
const MAX_KEYS = 10_000;
const MAX_WAITING = 1000;

interface Schema {
  /** A time of 0 means never. */
  evaluator_keys: {
    name: string;
    hash: string;
    role: number;
    created_by: string;
    created_at: number;
    expires_at: number;
    revoked_by: string;
    revoked_at: number;
  };
  /** `projects` is JSON: the role in each. A session of release 0.1.0 has only `role`, which is in the default project. */
  evaluator_sessions: { hash: string; name: string; role: number; projects: string | null; expires_at: number };
}

export type KeyRow = Selectable<Schema["evaluator_keys"]>;

export interface Holder {
  name: string;
  projects: Record<string, Role>;
  session?: string;
}

const migrations: Migration[] = [
  (db) =>
    execute(db, [
      sql`create table evaluator_keys (name text primary key, hash text not null unique, role integer not null,
        created_by text not null, created_at bigint not null, expires_at bigint not null, revoked_by text not null,
        revoked_at bigint not null)`,
      sql`create table evaluator_sessions (hash text primary key, name text not null, role integer not null,
        expires_at bigint not null)`,
    ]),
  (db) => execute(db, [sql`alter table evaluator_sessions add column projects text`]),
];

const newToken = (prefix: string): string => prefix + randomBytes(32).toString("base64url");
const hashOf = (token: string): string => createHash("sha256").update(token).digest("hex");

/** Whether it was made here, and not by an OIDC issuer. */
export const isOwnToken = (token: string): boolean => token.startsWith(KEY_PREFIX) || token.startsWith(SESSION_PREFIX);

export class Tokens {
  readonly #tables: Tables<Schema>;
  /** Hashes of tokens that were valid when last used. They skip the queue, but are still checked every time. */
  readonly #known = new LRUCache<string, true>({ max: MAX_KEYS });
  #line: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(database: Database) {
    this.#tables = new Tables(database, "evaluator-access", migrations);
  }

  /** Undefined for a token that is unknown, revoked or expired. */
  async holderOf(token: string): Promise<Holder | undefined> {
    const hash = hashOf(token);
    const lookUp = (): Promise<Holder | undefined> => this.#lookUp(token, hash);
    const holder = await (this.#known.has(hash) ? lookUp() : this.#inLine(lookUp));
    this.#known.set(hash, holder && true);
    return holder;
  }

  /** Unknown tokens are looked up one at a time, so that guessing cannot exhaust the database connections. */
  #inLine<T>(work: () => Promise<T>): Promise<T> {
    if (this.#waiting >= MAX_WAITING)
      throw new Fault("unavailable", "Too many unknown tokens are being checked. Try again.");
    this.#waiting++;
    const done = this.#line.then(work).finally(() => this.#waiting--);
    this.#line = done.catch(() => {});
    return done;
  }

  async #lookUp(token: string, hash: string): Promise<Holder | undefined> {
    if (token.startsWith(SESSION_PREFIX)) {
      const row = await this.#tables.first((db) =>
        db.selectFrom("evaluator_sessions").selectAll().where("hash", "=", hash),
      );
      if (!row || row.expires_at <= Date.now()) return undefined;
      const projects = row.projects
        ? (JSON.parse(row.projects) as Holder["projects"])
        : { [DEFAULT_PROJECT]: row.role };
      return { name: row.name, projects, session: hash };
    }
    const row = await this.#tables.first((db) => db.selectFrom("evaluator_keys").selectAll().where("hash", "=", hash));
    if (!row || row.revoked_at || (row.expires_at && row.expires_at <= Date.now())) return undefined;
    return { name: `key:${row.name}`, projects: { [projectOf(row.name)]: row.role } };
  }

  /** Revoked and expired keys count, so that losing the last one does not open the server to all. */
  async hasKeys(): Promise<boolean> {
    const found = await this.#tables.execute((db) => db.selectFrom("evaluator_keys").select("name").limit(1));
    return found.length > 0;
  }

  keys(): Promise<KeyRow[]> {
    return this.#tables.execute((db) => db.selectFrom("evaluator_keys").selectAll());
  }

  async createKey(name: string, role: Role, lifeMs: number, by: string): Promise<{ row: KeyRow; token: string }> {
    if ((await this.keys()).length >= MAX_KEYS) {
      throw new Fault("resource_exhausted", `There are ${MAX_KEYS} keys already. Use OIDC tokens for more callers.`);
    }
    const [token, now] = [newToken(KEY_PREFIX), Date.now()];
    const times = { created_at: now, expires_at: lifeMs && now + lifeMs, revoked_at: 0 };
    const row = await this.#tables.first((db) =>
      db
        .insertInto("evaluator_keys")
        .values({ name, hash: hashOf(token), role, created_by: by, revoked_by: "", ...times })
        .onConflict((conflict) => conflict.doNothing())
        .returningAll(),
    );
    if (!row) throw new Fault("already_exists", `There is or was a key ${quote(name)}. Choose another name.`);
    return { row, token };
  }

  revokeKey(name: string, by: string): Promise<KeyRow> {
    return this.#tables.query(async (db) => {
      const revoked = { revoked_by: by, revoked_at: Date.now() };
      await db
        .updateTable("evaluator_keys")
        .set(revoked)
        .where("name", "=", name)
        .where("revoked_at", "=", 0)
        .execute();
      const row = await db.selectFrom("evaluator_keys").selectAll().where("name", "=", name).executeTakeFirst();
      if (!row) throw notFound(`There is no key ${quote(name)}. "halluhunter key list" names them.`);
      return row;
    });
  }

  startSession({ name, projects }: Holder, lifeMs: number): Promise<string> {
    return this.#tables.query(async (db) => {
      const [token, now] = [newToken(SESSION_PREFIX), Date.now()];
      await db.deleteFrom("evaluator_sessions").where("expires_at", "<=", now).execute();
      await db
        .insertInto("evaluator_sessions")
        .values({ hash: hashOf(token), name, role: 0, projects: JSON.stringify(projects), expires_at: now + lifeMs })
        .execute();
      return token;
    });
  }

  async endSession(session: string): Promise<void> {
    await this.#tables.execute((db) => db.deleteFrom("evaluator_sessions").where("hash", "=", session));
  }
}
