// Records as callers see them: each with the verdict of one revision, and the review that stands.

import { fromBinary } from "@bufbuild/protobuf";
import { type Expression, type Kysely, type SqlBool, sql } from "kysely";
import { takeUpTo } from "../../../libs/collections.ts";
import { atPositions } from "../../../libs/db/database.ts";
import { decodeRecord } from "../../../libs/domain/record.ts";
import { CorrectionSchema } from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { disputedBy } from "./disputes.ts";
import type { HuntRow } from "./hunts.ts";
import { PRIORITY } from "./records.ts";
import type { AuditTables, Schema } from "./schema.ts";

/** A page fits gRPC's default limit of 4 MiB, so that any client can read it. */
export const MAX_PAGE_BYTES = 3 * 2 ** 20;

export interface PageQuery {
  /** Conditions on `audit_records as listed`. */
  where: Expression<SqlBool>[];
  /** Records come in order of this, if it is given, and then of their position. */
  rank?: Expression<number>;
  limit: number;
  maxBytes?: number;
}

export interface Page {
  records: Record[];
  /** The first record of the next page, if there is one. */
  next: { position: number; rank: number } | undefined;
}

const fromStandingReview = sql`from audit_reviews where audit_reviews.hunt_id = listed.hunt_id
  and audit_reviews.position = listed.position and replaced_by = 0`;

export const isReviewed = sql<SqlBool>`exists (select 1 ${fromStandingReview})`;

/** Must match the condition of the queue's partial index exactly, or the databases will not use that index. */
export const isQueued = sql<SqlBool>`priority > 0`;

export const isDisputed = sql<SqlBool>`priority = ${sql.lit(PRIORITY.disputed)}`;

export const fromPosition = (position: number): Expression<SqlBool> => sql<SqlBool>`position >= ${position}`;

const bytesOfListed = sql<number>`coalesce((select length(correction) ${fromStandingReview}), 0)
  + length(listed.record)
  + case when listed.revision = 0 then 0 else (select length(record) from audit_records as first
    where first.hunt_id = listed.hunt_id and first.revision = 0 and first.position = listed.position) end`;

export async function recordsAt(db: Kysely<Schema>, hunt: HuntRow, positions: number[]): Promise<Record[]> {
  if (positions.length === 0) return [];
  const read = async (revision: number): Promise<Map<number, Record>> => {
    const rows = await db
      .selectFrom("audit_records as listed")
      .select(["position", "record", sql<number>`case when ${isDisputed} then ${disputedBy} else 0 end`.as("targets")])
      .where((row) => row.and({ hunt_id: hunt.hunt_id, revision }))
      .where(atPositions(positions))
      .execute();
    return new Map(
      rows.map(({ position, record, targets }) => [position, { ...decodeRecord(record), disputedBy: targets }]),
    );
  };
  const first = await read(0);
  const judged = hunt.revision === 0 ? first : await read(hunt.revision);
  const rows = await db
    .selectFrom("audit_reviews")
    .select(["position", "correction"])
    .where((row) => row.and({ hunt_id: hunt.hunt_id, replaced_by: 0 }))
    .where(atPositions(positions))
    .execute();
  const reviews = new Map(rows.map((row) => [row.position, fromBinary(CorrectionSchema, row.correction).review]));
  return positions.flatMap((position) => {
    const [record, newest] = [first.get(position), judged.get(position)];
    if (!record || !newest) return [];
    const { judge, verdict, disputedBy } = newest;
    return { ...record, judge, verdict, disputedBy, review: reviews.get(position) };
  });
}

/** Sizes are read first, so that no reply is fetched only to be left off the page. */
export function readPage(tables: AuditTables, hunt: HuntRow, query: PageQuery): Promise<Page> {
  const { where, rank, limit, maxBytes = MAX_PAGE_BYTES } = query;
  return tables.query(async (db) => {
    const listed = await db
      .selectFrom("audit_records as listed")
      .select(["position", sql<number>`${rank ?? sql.lit(0)}`.as("rank"), bytesOfListed.as("bytes")])
      .where((row) => row.and({ hunt_id: hunt.hunt_id, revision: hunt.revision }))
      .where((row) => row.and(where))
      .orderBy(sql.join([...(rank ? [rank] : []), sql.ref("position")]))
      .limit(limit + 1)
      .execute();
    const positions = takeUpTo(listed.slice(0, limit), maxBytes, ({ bytes }) => bytes).map((row) => row.position);
    return { records: await recordsAt(db, hunt, positions), next: listed[positions.length] };
  });
}
