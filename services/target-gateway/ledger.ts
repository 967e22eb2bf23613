// The gateway's work queue: questions are stored as pending, claimed under a lease, and completed with a reply.
import { randomUUID } from "node:crypto";
import { type Kysely, sql } from "kysely";
import { chunks } from "../../libs/collections.ts";
import { atPositions, ROWS_PER_INSERT, type Tables } from "../../libs/db/database.ts";
import { decodeRecord, encodeRecord, positionOf } from "../../libs/domain/record.ts";
import { Finish, type Question, type Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { countLeases } from "./appeal-leases.ts";
import type { CallResult } from "./asker.ts";
import { block, type HuntRow, isBlocked, lockHunt, updateHunt } from "./hunts.ts";
import type { Schema } from "./schema.ts";
import type { Account } from "./spending/account.ts";

export interface RunningHunt {
  huntId: string;
  run: number;
  target: string;
  concurrency: number;
  /** The budget in its stored form: JSON, or empty. */
  budget: string;
  /** Whether a question is waiting to be claimed. */
  waiting: boolean;
}

export interface Settled {
  record: Record;
  /** The run of the hunt in which it was claimed. */
  run: number;
  outcome: CallResult;
}

export class Ledger {
  readonly leaseMs: number;
  readonly tables: Tables<Schema>;
  readonly #bus: string;
  readonly #worker = randomUUID();

  constructor(tables: Tables<Schema>, bus: string, leaseMs: number) {
    this.tables = tables;
    this.#bus = bus;
    this.leaseMs = leaseMs;
  }

  /** Stores new questions as pending. For questions that were answered already, returns the stored replies. */
  accept(huntId: string, records: Record[]): Promise<Record[]> {
    return this.tables.transaction(async (db) => {
      if ((await lockHunt(db, huntId)).deleted) return [];
      const replied = await db
        .selectFrom("gateway_replies")
        .select(["position", "record"])
        .where("hunt_id", "=", huntId)
        .where(atPositions(records.map(positionOf)))
        .execute();
      const done = new Set(replied.map(({ position }) => position));
      const rows = records
        .filter((record) => !done.has(positionOf(record)))
        .map((record) => ({ hunt_id: huntId, position: positionOf(record), record: encodeRecord(record) }));
      for (const chunk of chunks(rows, ROWS_PER_INSERT)) {
        await db
          .insertInto("gateway_pending")
          .values(chunk)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
      return replied.map(({ record }) => decodeRecord(record));
    });
  }

  async runningHunts(): Promise<RunningHunt[]> {
    const { now } = this.tables;
    const { rows } = await this.tables.query((db) =>
      sql<HuntRow & { waiting: number | null }>`
        select hunt_id, run, target, concurrency, budget,
          (select 1 from gateway_pending p where p.hunt_id = h.hunt_id and p.lease_until <= ${now} limit 1) as waiting
        from gateway_hunts h where running = 1 and bus = ${this.#bus} and blocked_run <> run`.execute(db),
    );
    return rows.map(({ hunt_id, run, target, concurrency, budget, waiting }) => ({
      huntId: hunt_id,
      run,
      target,
      concurrency,
      budget,
      waiting: waiting === 1,
    }));
  }

  /** Leases up to `most` questions, within the hunt's concurrency over all gateways. */
  claim(huntId: string, most: number): Promise<Record[]> {
    return this.tables.transaction(async (db) => this.#claim(db, await lockHunt(db, huntId), most));
  }

  async renew(huntId: string, positions: number[]): Promise<void> {
    await this.tables.transaction(async (db) => {
      await lockHunt(db, huntId);
      await this.#lease(db, huntId, positions).where("worker", "=", this.#worker).execute();
    });
  }

  /**
   * Stores what became of claimed questions, and returns the records to pass on. A question's first reply wins.
   * Up to `refill` more are claimed in the same transaction, since every gateway queues for the hunt's lock.
   */
  settle(account: Account, settled: Settled[], refill = 0): Promise<{ stored: Record[]; claimed: Record[] }> {
    const replied = settled.flatMap(({ record, outcome }) =>
      outcome.kind === "replied" ? [{ ...record, reply: outcome.reply }] : [],
    );
    return account.transaction(async (db, hunt) => {
      if (hunt.deleted) return { stored: [], claimed: [] };
      const huntId = hunt.hunt_id;
      const won = await this.#storeReplies(db, huntId, replied);
      for (const { record, run, outcome } of settled) {
        if (outcome.kind === "replied") continue;
        const { numUpdatedRows } = await db
          .updateTable("gateway_pending")
          .set((row) => ({
            worker: "",
            lease_until: 0,
            setbacks: row("setbacks", "+", Number(outcome.kind === "blocked")),
          }))
          .where((row) => row.and({ hunt_id: huntId, position: positionOf(record), worker: this.#worker }))
          .executeTakeFirstOrThrow();
        // A gateway that lost its lease may not block the hunt.
        if (outcome.kind === "blocked" && numUpdatedRows > 0)
          await block(db, hunt, { ...outcome, run, target: hunt.target });
      }
      return {
        stored: replied.filter((record) => won.has(positionOf(record))),
        claimed: refill > 0 ? await this.#claim(db, hunt, refill) : [],
      };
    });
  }

  async findAnswered(huntId: string): Promise<Question | undefined> {
    const row = await this.tables.first((db) =>
      db
        .selectFrom("gateway_replies")
        .select("record")
        .where((row) => row.and({ hunt_id: huntId, answered: 1 }))
        .limit(1),
    );
    return row && decodeRecord(row.record).question;
  }

  async #claim(db: Kysely<Schema>, hunt: HuntRow, most: number): Promise<Record[]> {
    const { now } = this.tables;
    const huntId = hunt.hunt_id;
    if (!hunt.running || hunt.bus !== this.#bus || isBlocked(hunt)) return [];
    const { questions, appeals } = await countLeases(db, huntId, now);
    const room = Math.min(most, hunt.concurrency - questions - appeals);
    if (room <= 0) return [];
    const rows = await db
      .selectFrom("gateway_pending")
      .where("hunt_id", "=", huntId)
      .select(["position", "record", "worker"])
      .where(sql<boolean>`setbacks >= 0 and lease_until <= ${now}`)
      .orderBy("setbacks")
      .orderBy("position")
      .limit(room)
      .execute();
    if (rows.length === 0) return [];
    const positions = rows.map(({ position }) => position);
    await this.#lease(db, huntId, positions).execute();
    const interrupted = rows.filter(({ worker }) => worker !== "").length;
    if (interrupted > 0) await updateHunt(db, huntId, { interrupted_calls: hunt.interrupted_calls + interrupted });
    return rows.map(({ record }) => decodeRecord(record));
  }

  #lease(db: Kysely<Schema>, huntId: string, positions: number[]) {
    return db
      .updateTable("gateway_pending")
      .set({ worker: this.#worker, lease_until: sql<number>`${this.tables.now} + ${this.leaseMs}` })
      .where("hunt_id", "=", huntId)
      .where(atPositions(positions));
  }

  async #storeReplies(db: Kysely<Schema>, huntId: string, records: Record[]): Promise<Set<number>> {
    const won = new Set<number>();
    for (const chunk of chunks(records, ROWS_PER_INSERT)) {
      const rows = chunk.map((record) => ({
        hunt_id: huntId,
        position: positionOf(record),
        answered: Number(record.reply?.finish !== Finish.FAILED),
        record: encodeRecord(record),
      }));
      const inserted = await db
        .insertInto("gateway_replies")
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .returning("position")
        .execute();
      for (const { position } of inserted) won.add(position);
      await db
        .deleteFrom("gateway_pending")
        .where("hunt_id", "=", huntId)
        .where(atPositions(chunk.map(positionOf)))
        .execute();
    }
    return won;
  }
}
