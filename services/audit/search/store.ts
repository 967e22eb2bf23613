// A hunt's search index. It is derived from the records, and is brought up to date whenever it is read.
import { sql } from "kysely";
import { decodeRecord } from "../../../libs/domain/record.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { findHunt, type HuntRow } from "../store/hunts.ts";
import { storedRows } from "../store/records.ts";
import type { AuditTables } from "../store/schema.ts";
import { BLOCK_SIZE, type Block, buildBlock } from "./block.ts";

/** A smaller hunt is indexed by its first search, which takes no longer than a search may. */
const MIN_BLOCKS_AHEAD = 8;

/** By each block's first position: a text that changes whenever its records do. */
async function stampsOf(tables: AuditTables, { hunt_id, revision, restores }: HuntRow): Promise<Map<number, string>> {
  const start = sql<number>`position - position % ${sql.lit(BLOCK_SIZE)}`;
  const rows = await tables.execute((db) =>
    db
      .selectFrom("audit_records")
      .select([start.as("start"), sql<number>`count(*)`.as("records")])
      .where((row) => row.and({ hunt_id, revision }))
      .groupBy(start),
  );
  return new Map(rows.map(({ start, records }) => [start, `${revision} ${restores} ${records}`]));
}

async function recordsOf(tables: AuditTables, { hunt_id: huntId, revision }: HuntRow, from: number): Promise<Record[]> {
  async function read(revision: number): Promise<Record[]> {
    const records: Record[] = [];
    for await (const rows of storedRows(tables, { huntId, revision, from, to: from + BLOCK_SIZE })) {
      records.push(...rows.map(({ record }) => decodeRecord(record)));
    }
    return records;
  }
  const records = await read(0);
  if (revision === 0) return records;
  const verdicts = new Map((await read(revision)).map(({ slot, verdict }) => [slot, verdict]));
  return records.flatMap((record) =>
    verdicts.has(record.slot) ? { ...record, verdict: verdicts.get(record.slot) } : [],
  );
}

export async function purgeIndex(tables: AuditTables, huntId: string): Promise<void> {
  await tables.execute((db) => db.deleteFrom("audit_search").where("hunt_id", "=", huntId));
}

async function update(tables: AuditTables, hunt: HuntRow, minBlocks = 0): Promise<void> {
  const { hunt_id } = hunt;
  const stale = await stampsOf(tables, hunt);
  if (stale.size < minBlocks) return;
  const stored = await tables.execute((db) =>
    db.selectFrom("audit_search").select(["start", "stamp"]).where("hunt_id", "=", hunt_id),
  );
  for (const { start, stamp } of stored) if (stale.get(start) === stamp) stale.delete(start);
  for (const [start, stamp] of stale) {
    const block = { stamp, ...buildBlock(await recordsOf(tables, hunt, start)) };
    await tables.execute((db) =>
      db
        .insertInto("audit_search")
        .values({ hunt_id, start, ...block })
        .onConflict((conflict) => conflict.columns(["hunt_id", "start"]).doUpdateSet(block)),
    );
  }
  // A deletion that is not visible yet will purge these rows later.
  if (stale.size > 0 && (await findHunt(tables, hunt_id))?.ended === HuntState.DELETED)
    await purgeIndex(tables, hunt_id);
}

/** Indexes a large hunt's new records, so that no search has to wait for them. */
export async function indexAhead(tables: AuditTables, huntId: string): Promise<void> {
  const hunt = await findHunt(tables, huntId);
  if (hunt) await update(tables, hunt, MIN_BLOCKS_AHEAD);
}

/** In order. `start` is a block's first position. */
export async function readIndex(tables: AuditTables, hunt: HuntRow): Promise<(Block & { start: number })[]> {
  await update(tables, hunt);
  return tables.execute((db) =>
    db
      .selectFrom("audit_search")
      .select(["start", "terms", "postings"])
      .where("hunt_id", "=", hunt.hunt_id)
      .orderBy("start"),
  );
}
