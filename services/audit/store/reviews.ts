import { toBinary } from "@bufbuild/protobuf";
import type { Kysely } from "kysely";
import { positionOf } from "../../../libs/domain/record.ts";
import { CorrectionSchema } from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import type { Reviewed } from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { ReviewMark } from "../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import type { Schema } from "./schema.ts";

export type ReviewRow = Schema["audit_reviews"];

/** The index row for a review entry. It is current until a later review replaces it. */
export function reviewRow({ graph, number, correction }: Reviewed): ReviewRow {
  const { huntId, question, review } = correction!;
  return {
    graph,
    number,
    hunt_id: huntId,
    position: positionOf(correction!),
    type: question!.type,
    mark: review!.mark,
    replaced_by: review!.mark === ReviewMark.WITHDRAWN ? number : 0,
    correction: toBinary(CorrectionSchema, correction!),
  };
}

export async function countGraphReviews(db: Kysely<Schema>, graph: string): Promise<number> {
  const { newest } = await db
    .selectFrom("audit_reviews")
    .select((row) => row.fn.max<number | null>("number").as("newest"))
    .where("graph", "=", graph)
    .executeTakeFirstOrThrow();
  return newest ?? 0;
}

/** The lock lasts until the transaction ends, so reviews commit in the order of their numbers, and a count pins them. */
export async function nextReviewNumber(db: Kysely<Schema>, name: string): Promise<number> {
  await db
    .insertInto("audit_graphs")
    .values({ name })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ name }))
    .execute();
  return (await countGraphReviews(db, name)) + 1;
}

export const standingReview = (db: Kysely<Schema>, huntId: string, position: number): Promise<ReviewRow | undefined> =>
  db
    .selectFrom("audit_reviews")
    .selectAll()
    .where((row) => row.and({ hunt_id: huntId, position, replaced_by: 0 }))
    .executeTakeFirst();

export async function storeReview(db: Kysely<Schema>, row: ReviewRow): Promise<void> {
  await db
    .updateTable("audit_reviews")
    .set({ replaced_by: row.number })
    .where((old) => old.and({ hunt_id: row.hunt_id, position: row.position, replaced_by: 0 }))
    .execute();
  await db.insertInto("audit_reviews").values(row).execute();
}
