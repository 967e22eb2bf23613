// A partition is a child table, named for its first day. It takes the hunts that begin before the next one does.
// Inheritance is used, not PARTITION BY: that would need the day in every key, and locks the parent to drop a partition.
import { type Kysely, sql } from "kysely";
import { groupBy } from "../collections.ts";
import { DAY_MS, dayAt } from "../days.ts";
import { type AnyTables, NO_PARTITIONS, type Partitions, placesOf } from "./partitions.ts";

/** Every read looks into each partition, so there are about this many, however long hunts are kept. */
const PARTITIONS = 30;
/** Kept hunts, such as baselines, hold on to their partitions. At this many, the newest just goes on growing. */
const MAX_PARTITIONS = 100;
/** Hunts end after they begin, so a partition's last hunts expire up to this much later than its last day. */
const SLACK_DAYS = 2;

const dayNumber = (): number => Math.floor(Date.now() / DAY_MS);

const nameFor = (table: string, day: number): string => `${table}_${dayAt(day * DAY_MS).replaceAll("-", "")}`;

/** The oldest first. */
async function partitionsOf(db: AnyTables, table: string): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select relname as name from pg_inherits join pg_class on oid = inhrelid
    where inhparent = ${table}::regclass order by relname`.execute(db);
  return rows.map(({ name }) => name);
}

async function placeHunts(db: AnyTables, table: string, ids: string[]): Promise<Map<string, string>> {
  type Place = { hunt_id: string; place: string };
  const { rows } = await sql<Place>`select hunt_id, place from ${placesOf(table)} where hunt_id = any(${ids})`.execute(
    db,
  );
  const places = new Map(rows.map(({ hunt_id, place }) => [hunt_id, place]));
  const unplaced = ids.filter((id) => !places.has(id));
  if (unplaced.length === 0) return places;
  const today = nameFor(table, dayNumber());
  const current = (await partitionsOf(db, table)).findLast((name) => name <= today) ?? table;
  // A hunt from before there were places stays with its rows. If another replica places a hunt first, its choice stands.
  const added = await sql<Place>`insert into ${placesOf(table)} (hunt_id, place)
    select id, coalesce((select ${table}::text from only ${sql.table(table)} where hunt_id = id limit 1), ${current})
    from unnest(${unplaced}::text[]) as id order by id
    on conflict (hunt_id) do update set hunt_id = excluded.hunt_id returning hunt_id, place`.execute(db);
  for (const { hunt_id, place } of added.rows) places.set(hunt_id, place);
  return places;
}

async function deleteRows(db: AnyTables, table: string, huntId: string): Promise<void> {
  await NO_PARTITIONS.purge(db, table, huntId, false);
  await sql`delete from ${placesOf(table)} where hunt_id = ${huntId}`.execute(db);
}

async function dropExpired(db: AnyTables, table: string): Promise<void> {
  // A partition is closed once a later one has been taking the new hunts since yesterday.
  const yesterday = nameFor(table, dayNumber() - 1);
  const closed = (await partitionsOf(db, table)).filter((name) => name <= yesterday).slice(0, -1);
  const inUse = sql<{ place: string }>`select distinct place from ${placesOf(table)} where expired_on is null`;
  const kept = new Set((await inUse.execute(db)).rows.map(({ place }) => place));
  for (const name of closed.filter((each) => !kept.has(each))) {
    await sql`drop table ${sql.table(name)}`.execute(db);
    await sql`delete from ${placesOf(table)} where place = ${name}`.execute(db);
  }
}

/** It begins at least a day from now, so that a rollout has replaced any replica that knows nothing of partitions. */
async function createNext(db: AnyTables, table: string, spanDays: number): Promise<void> {
  const name = nameFor(table, Math.ceil((dayNumber() + 2) / spanDays) * spanDays);
  const existing = await partitionsOf(db, table);
  if (existing.includes(name) || existing.length >= MAX_PARTITIONS) return;
  const parent = sql.table(table);
  await sql`create table ${sql.table(name)} (like ${parent} including all) inherits (${parent})`.execute(db);
}

export function postgresPartitions(
  kysely: Kysely<unknown>,
  lockSchema: (db: Kysely<unknown>) => Promise<void>,
): Partitions {
  const changeSchema = (change: (db: AnyTables) => Promise<void>): Promise<void> =>
    kysely.transaction().execute(async (db) => {
      await lockSchema(db);
      // Reads queue behind a waiting drop, so it gives up rather than wait for a backup.
      await sql`set local lock_timeout = '2s'`.execute(db);
      await change(db);
    });

  return {
    async route(db, table, rows) {
      const places = await placeHunts(db, table, [...new Set(rows.map(({ hunt_id }) => hunt_id))]);
      return groupBy(rows, ({ hunt_id }) => places.get(hunt_id) as typeof table);
    },

    async purge(db, table, huntId, expired) {
      const mark = sql`update ${placesOf(table)} set expired_on = coalesce(expired_on, ${dayNumber()})
        where hunt_id = ${huntId} and place <> ${table} returning 1`;
      if (!expired || (await mark.execute(db)).rows.length === 0) await deleteRows(db, table, huntId);
    },

    async tend(table, retentionDays) {
      const spanDays = Math.ceil((retentionDays ?? 1) / PARTITIONS);
      if (retentionDays) await changeSchema((db) => createNext(db, table, spanDays));
      await changeSchema((db) => dropExpired(db, table));
      // These share a partition with a hunt that is kept.
      const overdue = await sql<{ hunt_id: string }>`select hunt_id from ${placesOf(table)}
        where expired_on <= ${dayNumber() - spanDays - SLACK_DAYS}`.execute(kysely);
      for (const { hunt_id } of overdue.rows) await deleteRows(kysely, table, hunt_id);
    },
  };
}
