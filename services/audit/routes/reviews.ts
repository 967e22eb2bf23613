import { fromBinary } from "@bufbuild/protobuf";
import { type Kysely, type SqlBool, sql } from "kysely";
import { sum, takeUpTo } from "../../../libs/collections.ts";
import { MAX_ROUNDS, MAX_SLOTS, positionOf } from "../../../libs/domain/record.ts";
import {
  CorrectionSchema,
  QueueFilter,
  type RecordPlace,
  ReviewService,
} from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { ReviewMark } from "../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { badPageToken, inRange, pageSize } from "../../../libs/rpc/validate.ts";
import { reviewRecord } from "../review.ts";
import { graphName, type HuntRow, liveHunt } from "../store/hunts.ts";
import { isQueued, isReviewed, MAX_PAGE_BYTES } from "../store/pages.ts";
import { QUEUE_START, type QueuePlace, queuePlaceOf, readQueue } from "../store/queue.ts";
import { countGraphReviews } from "../store/reviews.ts";
import type { AuditTables, Schema } from "../store/schema.ts";
import { numberToken } from "./token.ts";

interface ReviewCount {
  round: number;
  type: number;
  verdict: number;
  mark: number;
  count: number;
  /** How many of them are in the queue. */
  queued: number;
}

async function countReviews(db: Kysely<Schema>, { hunt_id, revision }: HuntRow): Promise<ReviewCount[]> {
  const { rows } = await sql<ReviewCount>`
    select review.position / ${sql.lit(MAX_SLOTS)} as round, type, verdict, mark, count(*) as count,
      count(case when ${isQueued} then 1 end) as queued
    from audit_reviews as review cross join audit_records as record
    where review.hunt_id = ${hunt_id} and replaced_by = 0
      and record.hunt_id = review.hunt_id and record.revision = ${revision} and record.position = review.position
    group by 1, 2, 3, 4 order by 1, 2, 3, 4`.execute(db);
  return rows;
}

/** Undefined when the hunt has no record at `start`. */
async function pageStart(
  tables: AuditTables,
  hunt: HuntRow,
  pageToken: string,
  start?: RecordPlace,
): Promise<QueuePlace | undefined> {
  const token = /^(?:(\d|-\d{1,6}) (\d{1,9}))?$/.exec(pageToken);
  if (!token) throw badPageToken();
  if (pageToken) return { rank: Number(token[1]), position: Number(token[2]) };
  if (!start) return QUEUE_START;
  inRange("start.round", start.round, 0, MAX_ROUNDS - 1);
  inRange("start.slot", start.slot, 0, MAX_SLOTS - 1);
  return queuePlaceOf(tables, hunt, positionOf(start));
}

export const reviewRoute = (tables: AuditTables): Route =>
  implement(ReviewService, {
    async listQueue({ huntId, filter, pageToken, pageSize: size, start }) {
      const hunt = await liveHunt(tables, huntId);
      const [from, limit] = [await pageStart(tables, hunt, pageToken, start), pageSize(size)];
      if (!from) return {};
      const wanted = filter === QueueFilter.REVIEWED ? isReviewed : sql<SqlBool>`not ${isReviewed}`;
      const { records, next } = await readQueue(tables, hunt, {
        from,
        limit,
        filter: filter === QueueFilter.ALL ? [] : [wanted],
      });
      return { records, nextPageToken: next ? `${next.rank} ${next.position}` : "" };
    },

    reviewRecord: (request, { caller }) => reviewRecord(tables, request, caller),

    async countReviews({ huntId }) {
      const hunt = await liveHunt(tables, huntId);
      return tables.query(async (db) => {
        const counts = await countReviews(db, hunt);
        const { queued } = await db
          .selectFrom("audit_records")
          .select((row) => row.fn.countAll<number>().as("queued"))
          .where((row) => row.and({ hunt_id: huntId, revision: hunt.revision }))
          .where(isQueued)
          .executeTakeFirstOrThrow();
        return { counts, queued, unreviewed: queued - sum(counts.map((each) => each.queued)), head: hunt.head };
      });
    },

    listCorrections: (request) =>
      tables.query(async (db) => {
        const graph = graphName(request.graph);
        const all = await countGraphReviews(db, graph);
        const reviews = inRange("reviews", request.reviews ?? all, 0, all);
        const limit = pageSize(request.pageSize);
        const rows = await db
          .selectFrom("audit_reviews")
          .select(["number", "correction"])
          .where("graph", "=", graph)
          .where((row) => row.between("number", numberToken(request.pageToken), reviews))
          .where((row) => row.or([row("replaced_by", "=", 0), row("replaced_by", ">", reviews)]))
          .where("mark", "!=", ReviewMark.REAL_ERROR)
          .orderBy("number")
          .limit(limit + 1)
          .execute();
        const page = takeUpTo(rows.slice(0, limit), MAX_PAGE_BYTES, (row) => row.correction.length);
        return {
          corrections: page.map((row) => fromBinary(CorrectionSchema, row.correction)),
          nextPageToken: String(rows[page.length]?.number ?? ""),
          reviews,
        };
      }),
  });
