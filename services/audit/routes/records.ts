import { sql } from "kysely";
import { groupBy, takeUpTo } from "../../../libs/collections.ts";
import { checkRecord } from "../../../libs/domain/record.ts";
import { invalid } from "../../../libs/errors.ts";
import { RecordService, SealService } from "../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import type { ReviewService } from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { type Client, implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, pageSize } from "../../../libs/rpc/validate.ts";
import { takeEvent } from "../consumers.ts";
import { exportRecords } from "../export/index.ts";
import { appendRevision } from "../revision.ts";
import { restoreRecords, sealHunt } from "../seal.ts";
import { liveHunt } from "../store/hunts.ts";
import { fromPosition, MAX_PAGE_BYTES, readPage } from "../store/pages.ts";
import { BYTES, recordsIn } from "../store/records.ts";
import type { AuditTables } from "../store/schema.ts";
import { numberToken } from "./token.ts";

export const recordRoute = (tables: AuditTables, reviews: Client<typeof ReviewService>): Route =>
  implement(RecordService, {
    async listRecords({ huntId, verdict, revision, pageToken, pageSize: size }) {
      const where = [fromPosition(numberToken(pageToken))];
      if (verdict) where.push(sql`verdict = ${verdict}`);
      const hunt = await liveHunt(tables, huntId, revision);
      const { records, next } = await readPage(tables, hunt, { where, limit: pageSize(size) });
      return { records, nextPageToken: String(next?.position ?? "") };
    },

    exportRecords: (request) => exportRecords(tables, reviews, request),
  });

export const sealRoute = (tables: AuditTables): Route =>
  implement(SealService, {
    sealHunt: ({ huntId, rounds }) => sealHunt(tables, huntId, rounds),

    async restoreRecords({ records }) {
      checkBatch("records", records);
      for (const record of records) checkRecord(record, "reply", "verdict");
      for (const [id, own] of groupBy(records, ({ huntId }) => huntId)) await restoreRecords(tables, id, own);
      return {};
    },

    appendRevision: async (requests, { caller }) => ({ head: await appendRevision(tables, requests, caller) }),

    async readRecords({ huntId, positions }) {
      checkBatch("positions", positions);
      if (positions.length === 0) return {};
      const sizes = await tables.execute((db) => recordsIn(db, huntId, positions).select(["position", BYTES]));
      const fitting = takeUpTo(sizes, MAX_PAGE_BYTES, ({ bytes }) => bytes).map(({ position }) => position);
      const rows =
        fitting.length > 0 ? await tables.execute((db) => recordsIn(db, huntId, fitting).select("record")) : [];
      return { records: rows.map(({ record }) => record), nextPosition: sizes[fitting.length]?.position ?? 0 };
    },

    async takeEvent({ event }) {
      if (!event) throw invalid("event is required.");
      await takeEvent(tables, event);
      return {};
    },

    async tendPartitions({ retentionDays }) {
      await tables.query(() => tables.partitions.tend("audit_records", retentionDays || undefined));
      return {};
    },
  });
