// Gates' hooks for deleting a hunt. Both run in the deletion's transaction, after it has locked the hunt's row.
import { fromBinary } from "@bufbuild/protobuf";
import type { Kysely } from "kysely";
import { quote } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { ManifestSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { DeliveryState } from "../../../../libs/proto/halluhunter/evaluator/v1/webhook_pb.ts";
import type { Schema } from "../../hunt/store/schema.ts";

/** Why the hunt must be kept, if it must, as the end of a sentence. */
export async function whyKept(db: Kysely<Schema>, huntId: string): Promise<string | undefined> {
  const approved = await db
    .selectFrom("evaluator_baselines")
    .select("name")
    .where("hunt_id", "=", huntId)
    .executeTakeFirst();
  if (approved) return `it is the baseline ${quote(approved.name)}. Approve another hunt, or delete the baseline`;
  const unfinished = await db
    .selectFrom("evaluator_hunts")
    .select(["id", "manifest"])
    .where("state", "in", [HuntState.RUNNING, HuntState.PAUSED])
    .execute();
  const gated = unfinished.find(({ manifest }) => fromBinary(ManifestSchema, manifest).baseline?.huntId === huntId);
  return gated && `it is the baseline of hunt ${quote(gated.id)}. Let that finish, or cancel it`;
}

export async function purgeGate(db: Kysely<Schema>, huntId: string): Promise<void> {
  await db.deleteFrom("evaluator_gates").where("hunt_id", "=", huntId).execute();
  // Pending deliveries stay. The outbox deletes them once they have been sent or have failed.
  await db
    .deleteFrom("evaluator_deliveries")
    .where("hunt_id", "=", huntId)
    .where("state", "!=", DeliveryState.PENDING)
    .execute();
}
