// The review queue: disputed records, those that most targets dispute first, then doubtful verdicts, then findings.
import { type Expression, type SqlBool, sql } from "kysely";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { disputedBy } from "./disputes.ts";
import type { HuntRow } from "./hunts.ts";
import { isDisputed, isQueued, MAX_PAGE_BYTES, readPage } from "./pages.ts";
import { PRIORITY } from "./records.ts";
import type { AuditTables } from "./schema.ts";

/** A place in the queue. A disputed record's rank is minus the number of its targets, and any other's is its priority. */
export interface QueuePlace {
  rank: number;
  position: number;
}

export const QUEUE_START: QueuePlace = { rank: -999_999, position: 0 };
const AFTER_DISPUTES: QueuePlace = { rank: PRIORITY.doubtful, position: 0 };

const disputeRank = sql<number>`-${disputedBy}`;

export function queuePlaceOf(tables: AuditTables, hunt: HuntRow, position: number): Promise<QueuePlace | undefined> {
  return tables.query((db) =>
    db
      .selectFrom("audit_records as listed")
      .select([
        "position",
        sql<number>`case when ${isDisputed} then ${disputeRank} when priority > 0 then priority else ${sql.lit(QUEUE_START.rank)} end`.as(
          "rank",
        ),
      ])
      .where("hunt_id", "=", hunt.hunt_id)
      .where("revision", "=", hunt.revision)
      .where("position", "=", position)
      .executeTakeFirst(),
  );
}

/** Disputes are few and are sorted apart, so that the rest can be read in the order of their index. */
export async function readQueue(
  tables: AuditTables,
  hunt: HuntRow,
  { from, filter, limit }: { from: QueuePlace; filter: Expression<SqlBool>[]; limit: number },
): Promise<{ records: Record[]; next: QueuePlace | undefined }> {
  const read = (
    part: Expression<SqlBool>,
    rank: Expression<number>,
    start: QueuePlace,
    size: number,
    maxBytes: number,
  ) => {
    const where = [isQueued, part, sql<SqlBool>`(${rank}, position) >= (${start.rank}, ${start.position})`, ...filter];
    return readPage(tables, hunt, { where, rank, limit: size, maxBytes });
  };
  const disputes = from.rank < 0 ? await read(isDisputed, disputeRank, from, limit, MAX_PAGE_BYTES / 2) : undefined;
  if (disputes?.next) return disputes;
  const first = disputes?.records ?? [];
  const [others, start] = [sql<SqlBool>`priority < ${sql.lit(PRIORITY.disputed)}`, disputes ? AFTER_DISPUTES : from];
  const rest = await read(
    others,
    sql`priority`,
    start,
    limit - first.length,
    MAX_PAGE_BYTES / (first.length > 0 ? 2 : 1),
  );
  return { records: [...first, ...rest.records], next: rest.next };
}
