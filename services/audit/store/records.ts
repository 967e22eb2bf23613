// Records as they are stored.

import { createHash } from "node:crypto";
import { type Kysely, sql } from "kysely";
import { yieldToEventLoop } from "../../../libs/async.ts";
import { chunks, takeUpTo } from "../../../libs/collections.ts";
import { atPositions, ROWS_PER_INSERT } from "../../../libs/db/database.ts";
import { asksAgain } from "../../../libs/domain/question.ts";
import { decodeRecord, passing, positionOf, roundStart } from "../../../libs/domain/record.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { storeDisputes } from "./disputes.ts";
import type { AuditTables, Schema } from "./schema.ts";

const PAGE = 500;
const PAGE_BYTES = 2 ** 23;

export type RecordRow = Schema["audit_records"];

/** A record's turn in the review queue. Only those above 0 are in it; queue.ts puts the disputed first. */
export const PRIORITY = { askedAgain: -1, none: 0, doubtful: 1, finding: 2, disputed: 3 } as const;

function priorityOf({ question, verdict }: Record): number {
  if (question && asksAgain(question)) return PRIORITY.askedAgain;
  if (verdict!.kind === VerdictKind.DISPUTED) return PRIORITY.disputed;
  if (verdict!.doubtful) return PRIORITY.doubtful;
  return verdict!.kind === VerdictKind.INCORRECT ? PRIORITY.finding : PRIORITY.none;
}

/** The columns that index a record. */
export const indexOf = (record: Record): Pick<RecordRow, "verdict" | "priority"> => ({
  verdict: record.verdict!.kind,
  priority: priorityOf(record),
});

export const recordRow = (record: Record, revision: number): RecordRow => ({
  hunt_id: record.huntId,
  position: positionOf(record),
  revision,
  ...indexOf(record),
  record: passing.encode(record),
});

/** Includes the indexed columns, since lists and counts rely on them. */
export const recordDigest = ({ verdict, priority, record }: RecordRow): Buffer =>
  createHash("sha256").update(`${verdict} ${priority} `).update(record).digest();

/** The first copy of a record is kept, unless `replace` is set. */
export async function storeRows(
  { partitions }: AuditTables,
  db: Kysely<Schema>,
  rows: RecordRow[],
  replace = false,
): Promise<void> {
  for (const chunk of chunks(rows, ROWS_PER_INSERT)) {
    for (const [table, own] of await partitions.route(db, "audit_records", chunk)) {
      await db
        .insertInto(table)
        .values(own)
        .onConflict((conflict) =>
          replace
            ? conflict.columns(["hunt_id", "revision", "position"]).doUpdateSet((row) => ({
                verdict: row.ref("excluded.verdict"),
                priority: row.ref("excluded.priority"),
                record: row.ref("excluded.record"),
              }))
            : conflict.doNothing(),
        )
        .execute();
    }
  }
  const disputed = rows.filter(({ revision, priority }) => revision === 0 && priority === PRIORITY.disputed);
  await storeDisputes(
    db,
    disputed.map(({ record }) => decodeRecord(record)),
  );
}

/** Positions of one revision, from `from` up to `to`. */
export interface Span {
  huntId: string;
  revision: number;
  from: number;
  to?: number | undefined;
}

const within = (db: Kysely<Schema>, { huntId, revision, from, to }: Span) =>
  db
    .selectFrom("audit_records")
    .where((row) => row.and({ hunt_id: huntId, revision }))
    .where("position", ">=", from)
    .$if(to !== undefined, (query) => query.where("position", "<", to!));

export const BYTES = sql<number>`length(record)`.as("bytes");

/** The records at some positions, as they were first judged. */
export const recordsIn = (db: Kysely<Schema>, huntId: string, positions: number[]) =>
  within(db, { huntId, revision: 0, from: 0 }).where(atPositions(positions)).orderBy("position");

export async function positionsIn(tables: AuditTables, span: Span): Promise<number[]> {
  const rows = await tables.execute((db) => within(db, span).select("position").orderBy("position"));
  return rows.map(({ position }) => position);
}

/** Whether a round asks earlier questions again. Such a round holds nothing else, so its first record tells. */
export async function isRepeatRound(tables: AuditTables, huntId: string, round: number): Promise<boolean> {
  const span = { huntId, revision: 0, from: roundStart(round), to: roundStart(round + 1) };
  const first = await tables.first((db) => within(db, span).select("priority").orderBy("position").limit(1));
  return first?.priority === PRIORITY.askedAgain;
}

/** Rows in order, in pages of bounded size however long the replies. */
export async function* storedRows(tables: AuditTables, span: Span): AsyncGenerator<RecordRow[]> {
  for (let { from } = span; span.to === undefined || from < span.to; await yieldToEventLoop()) {
    const sizes = await tables.execute((db) =>
      within(db, { ...span, from })
        .select(["position", BYTES])
        .orderBy("position")
        .limit(PAGE),
    );
    if (sizes.length === 0) return;
    const to = takeUpTo(sizes, PAGE_BYTES, ({ bytes }) => bytes).at(-1)!.position + 1;
    yield await tables.execute((db) =>
      within(db, { ...span, from, to })
        .selectAll()
        .orderBy("position"),
    );
    from = to;
  }
}

export function purgeRecords(tables: AuditTables, huntId: string, expired = false): Promise<void> {
  return tables.query(async (db) => {
    await db.deleteFrom("audit_disputes").where("hunt_id", "=", huntId).execute();
    await tables.partitions.purge(db, "audit_records", huntId, expired);
  });
}
