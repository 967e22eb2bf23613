import { type Generated, sql } from "kysely";
import { execute, type Migration } from "../../../../libs/db/database.ts";
import { createPlaces } from "../../../../libs/db/partitions.ts";

export interface Schema {
  evaluator_hunts: {
    id: string;
    /** The caller's name, a line break, and the id that the caller gave. */
    request_id: string | null;
    /** The StartHuntRequest that had that id. Hunts of release 0.1.0 have none. */
    request: Uint8Array | null;
    manifest: Uint8Array;
    /** The "name@version" that it pins. */
    graph: string;
    concurrency: number;
    /** A HuntState. */
    state: number;
    reason: Generated<string>;
    run: Generated<number>;
    /** Incremented on each change that other services need; `announced` is the last value that was published. */
    sequence: Generated<number>;
    announced: Generated<number>;
    owner: Generated<string>;
    lease_until: Generated<number>;
    /** Progress, for watchers. Figures are counted from the verdicts. */
    round: Generated<number>;
    judged: Generated<number>;
    findings: Generated<number>;
    audit_head: Generated<string>;
    /** The newest whole revision of its verdicts, and after revision 0 its judge's settings as JSON. */
    revision: Generated<number>;
    revision_judge: Generated<string>;
    /** The latest try at the next revision, and a WholeRevision as JSON once it has every verdict. */
    rejudge_attempt: Generated<string>;
    rejudge_whole: Generated<string>;
    started_by: Generated<string>;
    /** For the audit trail: its first budget in words, and each later request as a line of JSON. */
    budget: Generated<string>;
    controls: Generated<string>;
    /** A GateState. */
    gate_state: Generated<number>;
    started_at: number;
    ended_at: Generated<number>;
  };
  /** Deleted hunts. `event` is null once every service has purged its rows. */
  evaluator_deletions: { id: string; event: Uint8Array | null };
  /** The replicas that take any hunt, and when each last said so. */
  evaluator_replicas: { owner: string; bus: string; seen_at: number };
  evaluator_graphs: { name: string; deletions: number; deleting_until: number };
  evaluator_rounds: {
    hunt_id: string;
    round: number;
    questions: number;
    /** JSON: chains skipped by reason, and the kinds of question used up. */
    skipped: string;
    used_up: string;
    /** Empty until the round is closed. */
    digest: Generated<string>;
    coverage: number | null;
    reach: number | null;
    /** Empty for ordinary rounds. Otherwise the round repeats questions, and comes after the ordinary ones. */
    purpose: Generated<"" | "confirmation" | "gate">;
  };
  /** Questions that have no verdict yet. */
  evaluator_open: { hunt_id: string; position: number; record: Uint8Array; dead_letters: Generated<number> };
  /** `traits` is JSON. */
  evaluator_outcomes: { hunt_id: string; revision: number; position: number; subject: string; traits: string };
  /** Revision 0 is deleted when the hunt finishes, since the audit service has sealed the same records by then. */
  evaluator_verdicts: { hunt_id: string; revision: number; position: number; record: Uint8Array };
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

export const migrations: Migration[] = [
  (db, { bytes }) =>
    execute(db, [
      sql`create table evaluator_hunts (id text primary key, request_id text unique, manifest ${bytes} not null,
        graph text not null, concurrency integer not null, state integer not null, reason text not null default '',
        run integer not null default 1, sequence integer not null default 1, announced integer not null default 0,
        owner text not null default '', lease_until bigint not null default 0, round integer not null default 0,
        judged integer not null default 0, findings integer not null default 0, audit_head text not null default '',
        started_at bigint not null, ended_at bigint not null default 0, started_by text not null default '',
        gate_state integer not null default 0, revision integer not null default 0,
        revision_judge text not null default '', rejudge_attempt text not null default '',
        rejudge_whole text not null default '')`,
      sql`create index evaluator_hunts_started on evaluator_hunts (started_at, id)`,
      sql`create table evaluator_graphs (name text primary key, deletions integer not null,
        deleting_until bigint not null)`,
      sql`create table evaluator_rounds (hunt_id text not null, round integer not null, questions integer not null,
        skipped text not null, used_up text not null, digest text not null default '', coverage double precision,
        reach double precision, purpose text not null default '', primary key (hunt_id, round))`,
      sql`create table evaluator_open (hunt_id text not null, position integer not null, record ${bytes} not null,
        dead_letters integer not null default 0, primary key (hunt_id, position))`,
      sql`create table evaluator_verdicts (hunt_id text not null, revision integer not null, position integer not null,
        record ${bytes} not null, primary key (hunt_id, revision, position))`,
      sql`create table evaluator_outcomes (hunt_id text not null, revision integer not null, position integer not null,
        subject text not null, traits text not null, primary key (hunt_id, revision, position))`,
      sql`create table evaluator_deletions (id text primary key, event ${bytes})`,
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
    ]),
  (db, { bytes }) =>
    execute(db, [
      sql`alter table evaluator_hunts add column request ${bytes}`,
      sql`update evaluator_hunts set request_id = started_by || ${sql.lit("\n")} || request_id where request_id is not null`,
    ]),
  (db) =>
    execute(db, [
      sql`alter table evaluator_hunts add column budget text not null default ''`,
      sql`alter table evaluator_hunts add column controls text not null default ''`,
    ]),
  (db) =>
    execute(db, [
      sql`create table evaluator_replicas (owner text primary key, bus text not null, seen_at bigint not null)`,
      sql`create index evaluator_hunts_unfinished on evaluator_hunts (id) where state = 1 or announced < sequence`,
    ]),
  (db) => execute(db, [createPlaces("evaluator_outcomes")]),
];
