import { type Kysely, sql } from "kysely";
import { chunks } from "../../libs/collections.ts";
import { type Database, execute, type Migration, ROWS_PER_INSERT, Tables } from "../../libs/db/database.ts";
import { encodeRecord, positionOf } from "../../libs/domain/record.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";

export interface Schema {
  /** The newest event of each hunt. */
  audit_hunts: { hunt_id: string; sequence: number; event: Uint8Array };
  audit_records: { hunt_id: string; position: number; revision: number; verdict: number; record: Uint8Array };
  /** The head of the hunt's hash chain after each sealed round. */
  audit_seals: { hunt_id: string; round: number; head: string };
}

const migrations: Migration[] = [
  (db, { bytes }) =>
    execute(db, [
      sql`create table audit_hunts (hunt_id text primary key, sequence integer not null, event ${bytes} not null)`,
      sql`create table audit_records (hunt_id text not null, position integer not null, revision integer not null,
        verdict integer not null, record ${bytes} not null, primary key (hunt_id, revision, position))`,
      sql`create table audit_seals (hunt_id text not null, round integer not null, head text not null,
        primary key (hunt_id, round))`,
    ]),
];

export const auditTables = (database: Database): Tables<Schema> => new Tables(database, "audit", migrations);

/** The first copy of a record is kept, unless `replace` is set. */
export async function storeRecords(db: Kysely<Schema>, records: Record[], replace = false): Promise<void> {
  const rows = records.map((record) => ({
    hunt_id: record.huntId,
    position: positionOf(record),
    revision: record.verdict!.revision,
    verdict: record.verdict!.kind,
    record: encodeRecord(record),
  }));
  for (const chunk of chunks(rows, ROWS_PER_INSERT)) {
    await db
      .insertInto("audit_records")
      .values(chunk)
      .onConflict((conflict) =>
        replace
          ? conflict
              .columns(["hunt_id", "revision", "position"])
              .doUpdateSet((row) => ({ verdict: row.ref("excluded.verdict"), record: row.ref("excluded.record") }))
          : conflict.doNothing(),
      )
      .execute();
  }
}

export interface Page {
  huntId: string;
  /** Positions from `from` up to `to`. */
  from: number;
  to?: number;
  verdict?: number;
  limit: number;
}

export function readRecords(
  db: Kysely<Schema>,
  { huntId, from, to, verdict, limit }: Page,
): Promise<{ position: number; record: Uint8Array }[]> {
  return db
    .selectFrom("audit_records")
    .select(["position", "record"])
    .where("hunt_id", "=", huntId)
    .where("revision", "=", 0)
    .where("position", ">=", from)
    .$if(to !== undefined, (query) => query.where("position", "<", to!))
    .$if(Boolean(verdict), (query) => query.where("verdict", "=", verdict!))
    .orderBy("position")
    .limit(limit)
    .execute();
}
