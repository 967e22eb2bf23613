import type { Kysely } from "kysely";
import { Fault, failedPrecondition, quote } from "../../../../libs/errors.ts";
import type { Schema } from "../store/schema.ts";

/** For the transaction that stores a hunt: neither it nor a hunt that it learns from may have been deleted. */
export async function refuseDeleted(db: Kysely<Schema>, id: string, earlierHunts: string[]): Promise<void> {
  const deleted = await db
    .selectFrom("evaluator_deletions")
    .select("id")
    .where("id", "in", [id, ...earlierHunts])
    .executeTakeFirst();
  if (!deleted) return;
  throw deleted.id === id
    ? new Fault("already_exists", `Hunt ${quote(id)} was deleted, and its audit trail keeps the id. Choose another.`)
    : failedPrecondition(`Hunt ${quote(deleted.id)} was deleted as this one was starting. Try again.`);
}
