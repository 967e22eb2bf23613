// Which targets dispute which facts of a graph, over all its hunts. A fact that several dispute is likely wrong.
import { hash } from "node:crypto";
import { type Kysely, sql } from "kysely";
import { chunks } from "../../../libs/collections.ts";
import { ROWS_PER_INSERT } from "../../../libs/db/database.ts";
import { chainKey } from "../../../libs/domain/question.ts";
import { positionOf } from "../../../libs/domain/record.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Schema } from "./schema.ts";

export async function storeDisputes(db: Kysely<Schema>, disputed: Record[]): Promise<void> {
  const rows = disputed.map((record) => ({
    hunt_id: record.huntId,
    position: positionOf(record),
    // Every version of a graph shares its disputes.
    fact: hash("sha256", `${record.judge?.graph.split("@")[0]}\n${chainKey(record.question!.facts)}`),
    target: `${record.judge?.appeal?.target}/${record.judge?.appeal?.targetModel}`,
  }));
  for (const chunk of chunks(rows, ROWS_PER_INSERT)) {
    await db
      .insertInto("audit_disputes")
      .values(chunk)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** For a disputed row of `audit_records as listed`: how many targets dispute its fact, its own included. */
export const disputedBy = sql<number>`(select cast(case when count(*) = 0 then 1 else count(distinct other.target) end as integer)
  from audit_disputes as own join audit_disputes as other on other.fact = own.fact
  where own.hunt_id = listed.hunt_id and own.position = listed.position)`;
