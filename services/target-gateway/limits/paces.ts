import type { Tables } from "../../../libs/db/database.ts";
import type { Schema } from "../schema.ts";
import { NEW_PACE, type Pace } from "./pace.ts";

/** Stores each target's rate limiter state, which all replicas share. */
export class Paces {
  readonly #tables: Tables<Schema>;

  constructor(tables: Tables<Schema>) {
    this.#tables = tables;
  }

  update<T extends { pace: Pace }>(key: string, change: (pace: Pace, now: number) => T): Promise<T> {
    return this.#tables.transaction(async (db) => {
      const row = await db
        .insertInto("gateway_paces")
        .values({ key, pace: "{}" })
        .onConflict((conflict) => conflict.column("key").doUpdateSet({ key }))
        .returning("pace")
        .executeTakeFirstOrThrow();
      // Read once the lock is held, since the wait for it may have been long.
      const { now } = await db.selectNoFrom((row) => row.parens(this.#tables.now).as("now")).executeTakeFirstOrThrow();
      const changed = change({ ...NEW_PACE, ...(JSON.parse(row.pace) as Partial<Pace>) }, now);
      await db
        .updateTable("gateway_paces")
        .set({ pace: JSON.stringify(changed.pace) })
        .where("key", "=", key)
        .execute();
      return changed;
    });
  }
}
