import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { type Kysely, type Selectable, sql } from "kysely";
import { byCodeUnit } from "../../../../libs/collections.ts";
import type { Tables } from "../../../../libs/db/database.ts";
import {
  type FiringOutcome,
  type Schedule,
  ScheduleSchema,
  type ScheduleStatus,
  ScheduleStatusSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import type { Schema } from "../../hunt/store/schema.ts";
import { nextTime } from "./times.ts";

export type ScheduleRow = Selectable<Schema["evaluator_schedules"]>;

export interface Firing {
  outcome: FiringOutcome;
  reason?: string;
  huntId?: string;
}

export const scheduleOf = (row: ScheduleRow): Schedule => fromBinary(ScheduleSchema, row.schedule);

/** A firing that has no outcome yet is still due, so one that waits for a service shows as overdue. */
const dueAt = ({ firing_at, next_at }: ScheduleRow): number => firing_at || next_at;

export const statusOf = (row: ScheduleRow): ScheduleStatus =>
  create(ScheduleStatusSchema, {
    schedule: scheduleOf(row),
    fromConfig: row.from_config === 1,
    ...(dueAt(row) > 0 && { nextTime: timestampFromMs(dueAt(row)) }),
    ...(row.last_at > 0 && { lastTime: timestampFromMs(row.last_at) }),
    lastOutcome: row.last_outcome,
    lastReason: row.last_reason,
    lastHuntId: row.last_hunt_id,
  });

/** A schedule whose timing is unchanged keeps its next time, so that a restart does not forget a missed one. */
function upsert(
  db: Kysely<Schema>,
  schedule: Schedule,
  fromConfig: boolean,
  now: number,
): Promise<ScheduleRow | undefined> {
  const timing = `${schedule.cron} ${schedule.timeZone}`;
  const values = { schedule: toBinary(ScheduleSchema, schedule), timing, from_config: Number(fromConfig) };
  const nextAt = sql<number>`case when evaluator_schedules.timing = excluded.timing
    then evaluator_schedules.next_at else excluded.next_at end`;
  return db
    .insertInto("evaluator_schedules")
    .values({ name: schedule.name, ...values, next_at: nextTime(schedule, now) })
    .onConflict((conflict) =>
      conflict
        .column("name")
        .doUpdateSet({ ...values, next_at: nextAt })
        .where("evaluator_schedules.from_config", "<=", values.from_config),
    )
    .returningAll()
    .executeTakeFirst();
}

export class Schedules {
  readonly #tables: Tables<Schema>;

  constructor(tables: Tables<Schema>) {
    this.#tables = tables;
  }

  /** Undefined when the config has a schedule of that name. */
  set(schedule: Schedule): Promise<ScheduleRow | undefined> {
    return this.#tables.query((db) => upsert(db, schedule, false, Date.now()));
  }

  /** Replaces the schedules that come from the config with these. */
  async declare(schedules: readonly Schedule[], now: number): Promise<void> {
    for (const schedule of schedules) await this.#tables.query((db) => upsert(db, schedule, true, now));
    await this.#tables.execute((db) =>
      db
        .deleteFrom("evaluator_schedules")
        .where("from_config", "=", 1)
        .where("name", "not in", ["", ...schedules.map(({ name }) => name)]),
    );
  }

  async list(): Promise<ScheduleRow[]> {
    const rows = await this.#tables.execute((db) => db.selectFrom("evaluator_schedules").selectAll());
    return rows.sort((a, b) => byCodeUnit(a.name, b.name));
  }

  async remove(name: string): Promise<void> {
    await this.#tables.execute((db) => db.deleteFrom("evaluator_schedules").where("name", "=", name));
  }

  /** Those whose time has come, and those whose firing has no outcome yet. */
  due(now: number): Promise<ScheduleRow[]> {
    return this.#tables.execute((db) =>
      db
        .selectFrom("evaluator_schedules")
        .selectAll()
        .where((row) => row.or([row("firing_at", ">", 0), row.between("next_at", 1, now)])),
    );
  }

  /** Advances the schedule to its next future time, and records the firing. Only one replica succeeds. */
  claim(row: ScheduleRow, now: number, skipped?: Firing): Promise<ScheduleRow | undefined> {
    return this.#tables.first((db) =>
      db
        .updateTable("evaluator_schedules")
        .set({
          next_at: nextTime(scheduleOf(row), now),
          ...(skipped ? outcomeColumns(now, skipped) : { firing_at: now }),
        })
        .where((old) => old.and({ name: row.name, next_at: row.next_at, firing_at: 0 }))
        .returningAll(),
    );
  }

  async settle({ name, firing_at }: ScheduleRow, firing: Firing): Promise<void> {
    await this.#tables.execute((db) =>
      db
        .updateTable("evaluator_schedules")
        .set({ firing_at: 0, ...outcomeColumns(firing_at, firing) })
        .where((row) => row.and({ name, firing_at })),
    );
  }
}

function outcomeColumns(at: number, { outcome, reason = "", huntId }: Firing): Partial<ScheduleRow> {
  return { last_at: at, last_outcome: outcome, last_reason: reason, ...(huntId && { last_hunt_id: huntId }) };
}
