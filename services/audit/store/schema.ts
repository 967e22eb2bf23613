import { type Generated, sql } from "kysely";
import { execute, type Migration, type Tables } from "../../../libs/db/database.ts";
import { createPlaces } from "../../../libs/db/partitions.ts";

export interface Schema {
  audit_hunts: {
    hunt_id: string;
    /** The sequence number of the newest event. */
    sequence: number;
    event: Uint8Array;
    /** The trail's state. All five columns are derived from its entries. */
    entries: Generated<number>;
    head: Generated<string>;
    sealed_rounds: Generated<number>;
    revision: Generated<number>;
    /** A HuntState: finished, cancelled or deleted. */
    ended: Generated<number>;
    /** Goes up whenever records that are not sealed yet are replaced. */
    restores: Generated<number>;
  };
  /** Past revision 0, a record holds only its place, its judge and its verdict. */
  audit_records: {
    hunt_id: string;
    position: number;
    revision: number;
    verdict: number;
    /** Its priority in the review queue: a PRIORITY value. */
    priority: number;
    record: Uint8Array;
  };
  /** An index of the records that were disputed when first judged. `fact` is a hash of the graph's name and the chain. */
  audit_disputes: { hunt_id: string; position: number; fact: string; target: string };
  /** The search index, in blocks of records from the position `start`. */
  audit_search: { hunt_id: string; start: number; stamp: string; terms: string; postings: Uint8Array };
  /** The hash chain uses `digest`, not `entry`, so deletion can empty an entry without changing any head. */
  audit_entries: { hunt_id: string; sequence: number; kind: string; digest: string; head: string; entry: Uint8Array };
  /** A graph's row is locked to number its reviews. */
  audit_graphs: { name: string };
  /** An index of the trails' reviews. */
  audit_reviews: {
    graph: string;
    number: number;
    hunt_id: string;
    position: number;
    type: number;
    mark: number;
    /** The number of the review that replaced it; 0 while it is current. A withdrawal has its own number. */
    replaced_by: number;
    correction: Uint8Array;
  };
}

export type AuditTables = Tables<Schema>;

export const migrations: Migration[] = [
  (db, { bytes }) =>
    execute(db, [
      sql`create table audit_hunts (hunt_id text primary key, sequence integer not null, event ${bytes} not null,
        entries integer not null default 0, sealed_rounds integer not null default 0,
        revision integer not null default 0, ended integer not null default 0, restores integer not null default 0,
        head text not null default '')`,
      sql`create table audit_records (hunt_id text not null, position integer not null, revision integer not null,
        verdict integer not null, record ${bytes} not null, priority integer not null default 0,
        primary key (hunt_id, revision, position))`,
      sql`create index audit_records_queue on audit_records (hunt_id, revision, priority, position) where priority > 0`,
      sql`create table audit_entries (hunt_id text not null, sequence integer not null, kind text not null,
        digest text not null, head text not null, entry ${bytes} not null, primary key (hunt_id, sequence))`,
      sql`create table audit_graphs (name text primary key)`,
      sql`create table audit_reviews (graph text not null, number integer not null, hunt_id text not null,
        position integer not null, type integer not null, mark integer not null, replaced_by integer not null,
        correction ${bytes} not null, primary key (graph, number))`,
      sql`create index audit_reviews_records on audit_reviews (hunt_id, position, replaced_by)`,
    ]),
  (db) =>
    execute(db, [
      sql`create table audit_disputes (hunt_id text not null, position integer not null, fact text not null,
        target text not null, primary key (hunt_id, position))`,
      sql`create index audit_disputes_facts on audit_disputes (fact, target)`,
    ]),
  (db, { bytes }) =>
    execute(db, [
      sql`create table audit_search (hunt_id text not null, start integer not null, stamp text not null,
        terms text not null, postings ${bytes} not null, primary key (hunt_id, start))`,
    ]),
  (db) => execute(db, [createPlaces("audit_records")]),
];
