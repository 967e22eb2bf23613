import { type Generated, sql } from "kysely";
import { execute, type Migration } from "../../../libs/db/database.ts";
import { rejudgingMigration } from "../rejudging/migration.ts";
import { type RegressionSchema, regressionMigration } from "./regression-schema.ts";

export interface Schema extends RegressionSchema {
  evaluator_hunts: {
    id: string;
    request_id: string | null;
    manifest: Uint8Array;
    /** The "name@version" that it pins. */
    graph: string;
    concurrency: number;
    /** A HuntState. */
    state: number;
    reason: Generated<string>;
    run: Generated<number>;
    /** Goes up with each change that other services must hear of; `announced` follows once they can. */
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
    /** A GateState. */
    gate_state: Generated<number>;
    started_at: number;
    ended_at: Generated<number>;
  };
  /** Deleted hunts. `event` is null once every service has purged its rows. */
  evaluator_deletions: { id: string; event: Uint8Array | null };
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
    /** Empty for the hunt's own rounds. The others follow them, and ask things again. */
    purpose: Generated<"" | "confirmation" | "gate">;
  };
  /** Questions that have no verdict yet. */
  evaluator_open: { hunt_id: string; position: number; record: Uint8Array; dead_letters: Generated<number> };
  /** `traits` is JSON. */
  evaluator_outcomes: { hunt_id: string; revision: number; position: number; subject: string; traits: string };
  evaluator_verdicts: {
    hunt_id: string;
    position: number;
    revision: number;
    round: number;
    type: number;
    topic: string;
    relation: string;
    relation_label: string;
    verdict: number;
    record: Uint8Array;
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
        started_at bigint not null, ended_at bigint not null default 0)`,
      sql`create index evaluator_hunts_started on evaluator_hunts (started_at, id)`,
      sql`create table evaluator_graphs (name text primary key, deletions integer not null,
        deleting_until bigint not null)`,
      sql`create table evaluator_rounds (hunt_id text not null, round integer not null, questions integer not null,
        skipped text not null, used_up text not null, digest text not null default '', coverage double precision,
        reach double precision, primary key (hunt_id, round))`,
      sql`create table evaluator_open (hunt_id text not null, position integer not null, record ${bytes} not null,
        dead_letters integer not null default 0, primary key (hunt_id, position))`,
      sql`create table evaluator_verdicts (hunt_id text not null, position integer not null,
        revision integer not null, round integer not null, type integer not null, topic text not null,
        relation text not null, relation_label text not null, verdict integer not null, record ${bytes} not null,
        primary key (hunt_id, revision, position))`,
    ]),
  (db) =>
    execute(db, [
      sql`alter table evaluator_rounds add column purpose text not null default ''`,
      sql`create table evaluator_outcomes (hunt_id text not null, revision integer not null, position integer not null,
        subject text not null, traits text not null, primary key (hunt_id, revision, position))`,
    ]),
  (db) => execute(db, [sql`alter table evaluator_hunts add column started_by text not null default ''`]),
  regressionMigration,
  (db, { bytes }) => execute(db, [sql`create table evaluator_deletions (id text primary key, event ${bytes})`]),
  rejudgingMigration,
];
