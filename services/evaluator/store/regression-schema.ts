// The tables of suites, gates, baselines, schedules and webhooks.
import { type Generated, sql } from "kysely";
import { execute, type Migration } from "../../../libs/db/database.ts";

export interface RegressionSchema {
  evaluator_suites: { name: string; graph: string; suite: Uint8Array };
  evaluator_suite_questions: { name: string; version: string; slot: number; question: Uint8Array };
  evaluator_gates: { hunt_id: string; target: string; decided_at: number; result: Uint8Array };
  evaluator_baselines: { name: string; hunt_id: string; baseline: Uint8Array };
  evaluator_schedules: {
    name: string;
    schedule: Uint8Array;
    /** The cron expression and the time zone that `next_at` follows from. */
    timing: string;
    from_config: number;
    /** 0 when it never comes again. */
    next_at: number;
    /** The time of a firing that is claimed but has no outcome yet; else 0. */
    firing_at: Generated<number>;
    last_at: Generated<number>;
    /** A FiringOutcome. */
    last_outcome: Generated<number>;
    last_reason: Generated<string>;
    last_hunt_id: Generated<string>;
  };
  evaluator_deliveries: {
    id: string;
    webhook: string;
    event: string;
    hunt_id: string;
    body: string;
    /** A DeliveryState. */
    state: number;
    attempts: Generated<number>;
    due_at: Generated<number>;
    error: Generated<string>;
    created_at: number;
  };
}

export const regressionMigration: Migration = (db, { bytes }) =>
  execute(db, [
    sql`alter table evaluator_hunts add column gate_state integer not null default 0`,
    sql`create table evaluator_suites (name text primary key, graph text not null, suite ${bytes} not null)`,
    sql`create table evaluator_suite_questions (name text not null, version text not null, slot integer not null,
      question ${bytes} not null, primary key (name, version, slot))`,
    sql`create table evaluator_gates (hunt_id text primary key, target text not null, decided_at bigint not null,
      result ${bytes} not null)`,
    sql`create index evaluator_gates_target on evaluator_gates (target, decided_at)`,
    sql`create table evaluator_baselines (name text primary key, hunt_id text not null, baseline ${bytes} not null)`,
    sql`create table evaluator_schedules (name text primary key, schedule ${bytes} not null, timing text not null,
      from_config integer not null, next_at bigint not null, firing_at bigint not null default 0,
      last_at bigint not null default 0, last_outcome integer not null default 0,
      last_reason text not null default '', last_hunt_id text not null default '')`,
    sql`create table evaluator_deliveries (id text primary key, webhook text not null, event text not null,
      hunt_id text not null, body text not null, state integer not null, attempts integer not null default 0,
      due_at bigint not null default 0, error text not null default '', created_at bigint not null)`,
    sql`create index evaluator_deliveries_due on evaluator_deliveries (webhook, state, due_at)`,
    sql`create index evaluator_deliveries_hunt on evaluator_deliveries (hunt_id)`,
    sql`create index evaluator_deliveries_created on evaluator_deliveries (created_at, id)`,
  ]);
