import type { Kysely } from "kysely";
import type { Tables } from "../../../libs/db/database.ts";
import type { Budget, Purpose } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type HuntRow, lockHunts, updateHunt } from "../hunts.ts";
import type { Schema } from "../schema.ts";
import { readBudget, roomIn } from "./budget.ts";
import { addSpend, type Spend, type Spending, totalOf } from "./spend.ts";

/** Counts calls, and decides whether the budget allows another. */
export interface Meter {
  readonly budget: Budget | undefined;
  /** Counts a call that is about to start, or resolves to the reason why it may not. */
  admit(): Promise<string | undefined>;
  add(spend: Spend): void;
}

/** For calls outside any hunt. */
export const UNMETERED: Meter = { budget: undefined, admit: async () => undefined, add: () => {} };

/**
 * One hunt's calls for one purpose, at this replica. What they use is saved with the next change to the hunt, and always
 * before another call is admitted against a budget. So a budget is overrun only by calls that are in flight.
 */
export class Account implements Meter {
  readonly budget: Budget | undefined;
  readonly #tables: Tables<Schema>;
  readonly #huntId: string;
  readonly #purpose: Purpose;
  #unsaved: Spend = {};
  /** Calls that arrive while a transaction is pending are admitted together in that transaction. */
  #next: { wanted: number; room: Promise<{ calls: number; reason: string }> } | undefined;

  constructor(tables: Tables<Schema>, hunt: Pick<HuntRow, "hunt_id" | "budget">, purpose: Purpose) {
    this.budget = readBudget(hunt.budget);
    this.#tables = tables;
    this.#huntId = hunt.hunt_id;
    this.#purpose = purpose;
  }

  add(spend: Spend): void {
    addSpend(this.#unsaved, spend);
  }

  async admit(): Promise<string | undefined> {
    if (!this.budget) return void this.add({ calls: 1 });
    if (!this.#next) {
      const close = (): void => {
        if (this.#next === batch) this.#next = undefined;
      };
      const room = this.transaction(async (db, hunt) => {
        close();
        const spending = JSON.parse(hunt.spending) as Spending;
        const { calls, reason } = roomIn(readBudget(hunt.budget), totalOf(spending));
        // Counted before they are made, so that not even a crash can lose them.
        spending[this.#purpose] = addSpend(spending[this.#purpose] ?? {}, { calls: Math.min(calls, batch.wanted) });
        if (!hunt.deleted) await updateHunt(db, this.#huntId, { spending: JSON.stringify(spending) });
        return { calls, reason };
      });
      const batch: { wanted: number; room: typeof room } = { wanted: 0, room: room.finally(close) };
      this.#next = batch;
    }
    const place = this.#next.wanted++;
    const { calls, reason } = await this.#next.room;
    return place < calls ? undefined : reason;
  }

  /** Runs `work` in a transaction that holds the hunt's lock and saves what has been used. */
  transaction<T>(work: (db: Kysely<Schema>, hunt: HuntRow) => Promise<T>): Promise<T> {
    return Account.transaction(this.#tables, [this], (db, hunts) => work(db, hunts.get(this.#huntId)!));
  }

  /** The same for many accounts at once. */
  static async transaction<T>(
    tables: Tables<Schema>,
    accounts: Account[],
    work: (db: Kysely<Schema>, hunts: Map<string, HuntRow>) => Promise<T>,
  ): Promise<T> {
    const saving = new Map<Account, Spend>();
    try {
      return await tables.transaction(async (db) => {
        const hunts = await lockHunts(
          db,
          accounts.map((account) => account.#huntId),
        );
        const changed = new Set<HuntRow>();
        for (const account of accounts) {
          const [hunt, used] = [hunts.get(account.#huntId)!, account.#unsaved];
          if (hunt.deleted || Object.keys(used).length === 0) continue;
          saving.set(account, used);
          account.#unsaved = {};
          const spending = JSON.parse(hunt.spending) as Spending;
          spending[account.#purpose] = addSpend(spending[account.#purpose] ?? {}, used);
          hunt.spending = JSON.stringify(spending);
          changed.add(hunt);
        }
        if (changed.size > 0) {
          await db
            .insertInto("gateway_hunts")
            .values([...changed].map(({ hunt_id, spending }) => ({ hunt_id, spending })))
            .onConflict((conflict) =>
              conflict.column("hunt_id").doUpdateSet((row) => ({ spending: row.ref("excluded.spending") })),
            )
            .execute();
        }
        return work(db, hunts);
      });
    } catch (error) {
      for (const [account, used] of saving) account.add(used);
      throw error;
    }
  }
}
