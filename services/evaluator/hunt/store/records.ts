// Reads judged records. The evaluator holds them until their hunt finishes, and after that the audit service alone does.

import { chunks } from "../../../../libs/collections.ts";
import { atPositions, type Tables } from "../../../../libs/db/database.ts";
import { decodeRecord } from "../../../../libs/domain/record.ts";
import type { SealService } from "../../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Client } from "../../../../libs/rpc/route.ts";
import { MAX_BATCH } from "../../../../libs/rpc/validate.ts";
import type { Schema } from "./schema.ts";

export type Archive = Pick<Client<typeof SealService>, "readRecords">;

/** In round and slot order. `archived` says that they came from the audit service. */
export async function readRecords(
  tables: Tables<Schema>,
  archive: Archive,
  huntId: string,
  revision: number,
  positions: number[],
): Promise<{ records: Record[]; archived: boolean }> {
  if (positions.length === 0) return { records: [], archived: false };
  const rows = await tables.execute((db) =>
    db
      .selectFrom("evaluator_verdicts")
      .select("record")
      .where((row) => row.and({ hunt_id: huntId, revision }))
      .where(atPositions(positions))
      .orderBy("position"),
  );
  const records = rows.map(({ record }) => decodeRecord(record));
  if (records.length > 0 || revision > 0) return { records, archived: false };
  const hunt = await tables.first((db) => db.selectFrom("evaluator_hunts").select("state").where("id", "=", huntId));
  if (hunt?.state !== HuntState.FINISHED) return { records, archived: false };
  for (const some of chunks(
    [...new Set(positions)].sort((a, b) => a - b),
    MAX_BATCH,
  )) {
    for (let left = some; left.length > 0; ) {
      const { records: page, nextPosition } = await archive.readRecords({ huntId, positions: left });
      records.push(...page.map(decodeRecord));
      left = nextPosition ? left.filter((position) => position >= nextPosition) : [];
    }
  }
  return { records, archived: true };
}
