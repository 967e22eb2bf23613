import { sql } from "kysely";
import type { Tables } from "../../../../libs/db/database.ts";
import type { Schema } from "./schema.ts";

/** Notes that this replica is alive, and lists those on its bus that said so within `freshMs`. */
export function checkIn(tables: Tables<Schema>, owner: string, bus: string, freshMs: number): Promise<string[]> {
  return tables.transaction(async (db) => {
    await db
      .insertInto("evaluator_replicas")
      .values({ owner, bus, seen_at: tables.now })
      .onConflict((conflict) => conflict.column("owner").doUpdateSet({ seen_at: tables.now }))
      .execute();
    const rows = await db
      .selectFrom("evaluator_replicas")
      .select(["owner", "bus", sql<number>`${tables.now} - seen_at`.as("age")])
      .execute();
    const dead = rows.find(({ age }) => age > 100 * freshMs);
    if (dead) await db.deleteFrom("evaluator_replicas").where("owner", "=", dead.owner).execute();
    return rows.filter((row) => row.bus === bus && row.age <= freshMs).map((row) => row.owner);
  });
}

export async function checkOut(tables: Tables<Schema>, owner: string): Promise<void> {
  await tables.execute((db) => db.deleteFrom("evaluator_replicas").where("owner", "=", owner));
}
