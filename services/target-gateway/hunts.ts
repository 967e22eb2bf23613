// The gateway's record of each hunt: its state, budget and usage.
import { type Kysely, type Selectable, sql, type Updateable } from "kysely";
import type { Tables } from "../../libs/db/database.ts";
import { roundStart } from "../../libs/domain/record.ts";
import { type HuntEvent, HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { SetTermsRequest } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { Schema } from "./schema.ts";
import { readBudget, storedBudget } from "./spending/budget.ts";
import type { Cause } from "./targets/target.ts";

export type HuntRow = Selectable<Schema["gateway_hunts"]>;

/** Makes the hunts' rows if need be, and holds them until the transaction ends. Every replica locks in one order. */
export async function lockHunts(db: Kysely<Schema>, huntIds: Iterable<string>): Promise<Map<string, HuntRow>> {
  const rows = await db
    .insertInto("gateway_hunts")
    .values([...new Set(huntIds)].sort().map((hunt_id) => ({ hunt_id })))
    .onConflict((conflict) => conflict.column("hunt_id").doUpdateSet((row) => ({ run: row.ref("gateway_hunts.run") })))
    .returningAll()
    .execute();
  return new Map(rows.map((row) => [row.hunt_id, row]));
}

export const lockHunt = async (db: Kysely<Schema>, huntId: string): Promise<HuntRow> =>
  (await lockHunts(db, [huntId])).get(huntId)!;

export async function updateHunt(
  db: Kysely<Schema>,
  huntId: string,
  change: Updateable<Schema["gateway_hunts"]>,
): Promise<void> {
  await db.updateTable("gateway_hunts").set(change).where("hunt_id", "=", huntId).execute();
}

export const isBlocked = (hunt: HuntRow): boolean => hunt.blocked_run === hunt.run;

export interface Block {
  run: number;
  reason: string;
  cause: Cause;
  target: string;
}

/** Marks a run as blocked, so that the evaluator pauses it. Ignored for an older run, or if already blocked. */
export async function block(db: Kysely<Schema>, hunt: HuntRow, { run, reason, cause, target }: Block): Promise<void> {
  if (run !== hunt.run || isBlocked(hunt)) return;
  hunt.blocked_run = run;
  await updateHunt(db, hunt.hunt_id, {
    blocked_run: run,
    blocked_reason: reason.replaceAll("\0", ""),
    blocked_cause: cause,
    blocked_target: cause === "budget" ? hunt.target : target,
  });
}

/** Deletes the hunt's data but keeps a marker, so that late messages store nothing. */
async function purge(db: Kysely<Schema>, huntId: string): Promise<void> {
  for (const table of ["pending", "appeal_leases", "replies", "completions", "hunts"] as const) {
    await db.deleteFrom(`gateway_${table}`).where("hunt_id", "=", huntId).execute();
  }
  await db.insertInto("gateway_hunts").values({ hunt_id: huntId, deleted: 1 }).execute();
}

/** Deletes the replies before a position. A hunt that goes on keeps one, as a question that its target can answer. */
async function dropReplies(db: Kysely<Schema>, huntId: string, before: number, keepOne: boolean): Promise<void> {
  const kept = sql<number>`coalesce((select position from gateway_replies
    where hunt_id = ${huntId} and answered = 1 order by position limit 1), -1)`;
  await db
    .deleteFrom("gateway_replies")
    .where("hunt_id", "=", huntId)
    .where("position", "<", before)
    .$if(keepOne, (query) => query.where("position", "<>", kept))
    .execute();
}

export class Hunts {
  readonly #tables: Tables<Schema>;
  readonly #bus: string;

  constructor(tables: Tables<Schema>, bus: string) {
    this.#tables = tables;
    this.#bus = bus;
  }

  find(huntId: string): Promise<HuntRow | undefined> {
    return this.#tables.first((db) => db.selectFrom("gateway_hunts").selectAll().where("hunt_id", "=", huntId));
  }

  /** The running hunts that must pause. */
  blocked(): Promise<HuntRow[]> {
    return this.#tables.execute((db) =>
      db.selectFrom("gateway_hunts").selectAll().where("running", "=", 1).whereRef("blocked_run", "=", "run"),
    );
  }

  applyEvent({ huntId, sequence, state, run, target, concurrency, closedRounds }: HuntEvent): Promise<void> {
    return this.#tables.transaction(async (db) => {
      const hunt = await lockHunt(db, huntId);
      if (state === HuntState.DELETED) return purge(db, huntId);
      if (hunt.deleted || sequence <= hunt.sequence) return;
      const running = state === HuntState.RUNNING;
      const over = state === HuntState.FINISHED || state === HuntState.CANCELLED;
      const closed = roundStart(closedRounds.length);
      await updateHunt(db, huntId, {
        closed_before: closed,
        sequence,
        running: Number(running),
        run,
        target,
        concurrency,
        ...(running && { bus: this.#bus }),
        ...((over || run !== hunt.blocked_run) && { blocked_cause: "" }),
      });
      if (over || closed > hunt.closed_before) {
        await db
          .deleteFrom("gateway_pending")
          .where("hunt_id", "=", huntId)
          .$if(!over, (query) => query.where("position", "<", closed))
          .execute();
        await dropReplies(db, huntId, closed, !over);
      }
      if (running && hunt.bus !== this.#bus) {
        // The hunt's previous process has exited, so its leases are released without waiting for them to expire.
        await db.updateTable("gateway_pending").set({ lease_until: 0 }).where("hunt_id", "=", huntId).execute();
        await db.deleteFrom("gateway_appeal_leases").where("hunt_id", "=", huntId).execute();
      }
    });
  }

  setTerms({ huntId, budget, rewritesFrom, amend, resetUsage, forgetReplies }: SetTermsRequest): Promise<void> {
    return this.#tables.transaction(async (db) => {
      const hunt = await lockHunt(db, huntId);
      if (hunt.deleted) return;
      const terms = amend
        ? { budget: storedBudget(budget, readBudget(hunt.budget)) }
        : { budget: storedBudget(budget), rewrites_from: rewritesFrom };
      await updateHunt(db, huntId, { ...terms, ...(resetUsage && { spending: "{}" }) });
      if (forgetReplies) await db.deleteFrom("gateway_completions").where("hunt_id", "=", huntId).execute();
    });
  }
}
