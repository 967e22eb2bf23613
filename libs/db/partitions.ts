// Tables with a row for each question are split by date, so that retention can drop a table instead of deleting rows.
import { type Kysely, type RawBuilder, sql } from "kysely";

export type AnyTables = Pick<Kysely<unknown>, "getExecutor">;

/** Reads go to the table itself, which includes its partitions. Inserts and deletions of hunts go through this. */
export interface Partitions {
  /** The rows, by the table that they must be inserted into. All rows of a hunt share one. */
  route<Table extends string, Row extends { hunt_id: string }>(
    db: AnyTables,
    table: Table,
    rows: Row[],
  ): Promise<Map<Table, Row[]>>;
  /** Deletes a hunt's rows. Those of a hunt that has `expired` may be left for `tend` to drop with their partition. */
  purge(db: AnyTables, table: string, huntId: string, expired: boolean): Promise<void>;
  /** Removes the rows of expired hunts. With a retention rule, it also makes the next partition. Call it hourly. */
  tend(table: string, retentionDays: number | undefined): Promise<void>;
}

/** Says which partition each hunt is in. */
export const placesOf = (table: string): RawBuilder<unknown> => sql.table(`${table}_places`);

/** For the migration that makes a table ready for partitions. `expired_on` counts days since 1970. */
export const createPlaces = (table: string): RawBuilder<unknown> =>
  sql`create table ${placesOf(table)} (hunt_id text primary key, place text not null, expired_on integer)`;

export const NO_PARTITIONS: Partitions = {
  route: async (_db, table, rows) => new Map([[table, rows]]),
  async purge(db, table, huntId) {
    await sql`delete from ${sql.table(table)} where hunt_id = ${huntId}`.execute(db);
  },
  tend: async () => {},
};
