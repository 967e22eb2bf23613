import { type Generated, sql } from "kysely";
import { execute, type Migration } from "../../libs/db/database.ts";

export interface Schema {
  /** Each change to a hunt's questions first locks this row. */
  gateway_hunts: {
    hunt_id: string;
    /** From the hunt's newest event. A question may come before any event does. */
    sequence: Generated<number>;
    running: Generated<number>;
    run: Generated<number>;
    target: Generated<string>;
    concurrency: Generated<number>;
    /** Only gateways on this bus work on the hunt: their replies reach its judge. */
    bus: Generated<string>;
    blocked_run: Generated<number>;
    blocked_reason: Generated<string>;
    /** Empty once the hunt is resumed or over. The target may be the judge's model or the rewriter. */
    blocked_cause: Generated<string>;
    blocked_target: Generated<string>;
    interrupted_calls: Generated<number>;
    /** JSON: what its calls have used, by purpose. */
    spending: Generated<string>;
    /** JSON, or empty. */
    budget: Generated<string>;
    /** The hunt whose stored rewrites it shares, if any. */
    rewrites_from: Generated<string>;
    deleted: Generated<number>;
    /** Questions before this position are in closed rounds, and are never asked again. */
    closed_before: Generated<number>;
  };
  gateway_pending: {
    hunt_id: string;
    position: number;
    record: Uint8Array;
    /** Empty unless claimed. */
    worker: Generated<string>;
    lease_until: Generated<number>;
    /** How often this question blocked the hunt. It is then asked last, so that others show whether it is the cause. */
    setbacks: Generated<number>;
  };
  /** Replies are kept until their round closes, by when the evaluator has stored them. */
  gateway_replies: { hunt_id: string; position: number; answered: number; record: Uint8Array };
  /** Replies to other services, by a hash of the target and the prompt. */
  gateway_completions: { hunt_id: string; key: string; reply: Uint8Array };
  /** An appeal's calls that are in flight or wait for their turn, by the key that their reply will have. */
  gateway_appeal_leases: { hunt_id: string; key: string; worker: string; lease_until: number; started: number };
  gateway_months: { month: string; project: string; target: string; calls: number; tokens: number; cost: number };
  /** Rate limiter state as JSON, keyed by `limitsKey`. */
  gateway_paces: { key: string; pace: string };
}

export const migrations: Migration[] = [
  (db, { bytes }) =>
    execute(db, [
      sql`create table gateway_hunts (hunt_id text primary key, sequence integer not null default 0,
        running integer not null default 0, run integer not null default 0, target text not null default '',
        concurrency integer not null default 0, bus text not null default '',
        blocked_run integer not null default 0, blocked_reason text not null default '',
        interrupted_calls integer not null default 0, spending text not null default '{}',
        budget text not null default '', rewrites_from text not null default '', deleted integer not null default 0,
        blocked_cause text not null default '', blocked_target text not null default '')`,
      sql`create index gateway_hunts_running on gateway_hunts (running, bus)`,
      sql`create index gateway_hunts_blocked on gateway_hunts (blocked_target) where blocked_cause <> ''`,
      sql`create table gateway_pending (hunt_id text not null, position integer not null, record ${bytes} not null,
        worker text not null default '', lease_until bigint not null default 0, setbacks integer not null default 0,
        primary key (hunt_id, position))`,
      // Partial indexes, so that the planner uses each only for the query with the same condition.
      sql`create index gateway_pending_queue on gateway_pending (hunt_id, setbacks, position) where setbacks >= 0`,
      sql`create index gateway_pending_leases on gateway_pending (hunt_id, lease_until) where lease_until > 0`,
      sql`create table gateway_replies (hunt_id text not null, position integer not null, answered integer not null,
        record ${bytes} not null, primary key (hunt_id, position))`,
      sql`create table gateway_completions (hunt_id text not null, key text not null, reply ${bytes} not null,
        primary key (hunt_id, key))`,
      sql`create table gateway_paces (key text primary key, pace text not null)`,
    ]),
  (db) =>
    execute(db, [
      sql`create table gateway_appeal_leases (hunt_id text not null, key text not null, worker text not null,
        lease_until bigint not null, started integer not null, primary key (hunt_id, key))`,
    ]),
  (db) =>
    execute(db, [
      sql`create table gateway_months (month text not null, project text not null, target text not null,
        calls bigint not null, tokens bigint not null, cost double precision not null, primary key (month, project, target))`,
    ]),
  (db) => execute(db, [sql`alter table gateway_hunts add column closed_before integer not null default 0`]),
];
