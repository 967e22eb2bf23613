// The gateway's work queue: questions are stored as pending, claimed under a lease, and completed with a reply.
import { randomUUID } from "node:crypto";
import { type Kysely, type RawBuilder, sql } from "kysely";
import { chunks, groupBy } from "../../libs/collections.ts";
import { atKeys, keyText, ROWS_PER_INSERT, type RowKey, type Tables } from "../../libs/db/database.ts";
import { decodeRecord, keyOf, passing, positionOf, withPart } from "../../libs/domain/record.ts";
import { Finish, type Question, type Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { liveLeases } from "./appeal-leases.ts";
import type { CallResult } from "./asker.ts";
import { block, type HuntRow, lockHunts, updateHunt } from "./hunts.ts";
import type { Schema } from "./schema.ts";
import { Account } from "./spending/account.ts";

export interface RunningHunt {
  huntId: string;
  run: number;
  target: string;
  concurrency: number;
  /** The budget in its stored form: JSON, or empty. */
  budget: string;
  /** Whether a question is waiting to be claimed, and the hunt has room for it. */
  waiting: boolean;
}

export interface Settled {
  record: Record;
  /** The run of the hunt in which it was claimed. */
  run: number;
  outcome: CallResult;
}

/** One hunt's part in an exchange: what became of its claimed questions, and how many more to claim. */
export interface Order {
  huntId: string;
  account: Account;
  settled: Settled[];
  wanted: number;
}

type HuntRows = Map<string, HuntRow>;

/** A late message about a closed round, or about a deleted hunt, stores nothing. */
function isOpen(hunts: HuntRows, record: Record): boolean {
  const hunt = hunts.get(record.huntId)!;
  return !hunt.deleted && positionOf(record) >= hunt.closed_before;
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

  /** Stores a batch of questions as pending. For questions that were answered already, returns the stored replies. */
  accept(batch: Record[]): Promise<Record[]> {
    return this.tables.transaction(async (db) => {
      const hunts = await lockHunts(
        db,
        batch.map(({ huntId }) => huntId),
      );
      const records = batch.filter((record) => isOpen(hunts, record));
      if (records.length === 0) return [];
      const replied = await db
        .selectFrom("gateway_replies")
        .selectAll()
        .where(atKeys(records.map(keyOf)))
        .execute();
      const done = new Set(replied.map(keyText));
      const rows = records
        .map((record) => ({ ...keyOf(record), record: passing.encode(record) }))
        .filter((row) => !done.has(keyText(row)));
      for (const chunk of chunks(rows, ROWS_PER_INSERT)) {
        await db
          .insertInto("gateway_pending")
          .values(chunk)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
      return replied.map(({ record }) => passing.decode(record));
    });
  }

  async runningHunts(): Promise<RunningHunt[]> {
    const waiting = sql<number | null>`case when ${this.#room()} > 0 then (select 1 from gateway_pending as p
      where p.hunt_id = gateway_hunts.hunt_id and setbacks >= 0 and lease_until <= ${this.tables.now}
      order by setbacks, position limit 1) end`;
    const rows = await this.tables.transaction((db) =>
      this.#running(db)
        .select(["hunt_id as huntId", "run", "target", "concurrency", "budget", waiting.as("waiting")])
        .execute(),
    );
    return rows.map((row) => ({ ...row, waiting: row.waiting === 1 }));
  }

  /** For those of these hunts that run here: how many of their questions are still to be answered. */
  countPending(huntIds: string[]): Promise<{ huntId: string; run: number; questions: number }[]> {
    const questions = sql<number>`(select count(*) from gateway_pending as p where p.hunt_id = gateway_hunts.hunt_id)`;
    return this.tables.execute((db) =>
      this.#running(db)
        .select(["hunt_id as huntId", "run", questions.as("questions")])
        .where("hunt_id", "in", huntIds),
    );
  }

  async renew(keys: RowKey[]): Promise<void> {
    for (const some of chunks(keys, ROWS_PER_INSERT)) {
      await this.tables.transaction(async (db) => {
        await lockHunts(
          db,
          some.map((key) => key.hunt_id),
        );
        await this.#lease(db, some).where("worker", "=", this.#worker).execute();
      });
    }
  }

  /**
   * In one transaction for many hunts: stores what became of claimed questions, and leases more, within each hunt's
   * concurrency over all gateways. `stored` are the records to pass on. A question's first reply wins.
   */
  exchange(orders: Order[]): Promise<{ stored: Record[]; claimed: Record[] }> {
    return Account.transaction(
      this.tables,
      orders.map(({ account }) => account),
      async (db, hunts) => {
        const replied: Record[] = [];
        for (const settled of orders.flatMap((order) => order.settled)) {
          const { record, outcome } = settled;
          if (!isOpen(hunts, record)) continue;
          if (outcome.kind === "replied") replied.push(withPart(record, { reply: outcome.reply }));
          else await this.#release(db, hunts.get(record.huntId)!, settled);
        }
        return { stored: await this.#storeReplies(db, replied), claimed: await this.#claim(db, hunts, orders) };
      },
    );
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

  #running(db: Kysely<Schema>) {
    return db
      .selectFrom("gateway_hunts")
      .where((row) => row.and({ running: 1, bus: this.#bus }))
      .whereRef("blocked_run", "<>", "run");
  }

  /** How many more calls a row of `gateway_hunts` may have in flight. */
  #room(): RawBuilder<number> {
    const { now } = this.tables;
    return sql<number>`concurrency - ${liveLeases("pending", now)} - ${liveLeases("appeal_leases", now)}`;
  }

  async #release(db: Kysely<Schema>, hunt: HuntRow, { record, run, outcome }: Settled): Promise<void> {
    const { numUpdatedRows } = await db
      .updateTable("gateway_pending")
      .set((row) => ({
        worker: "",
        lease_until: 0,
        setbacks: row("setbacks", "+", Number(outcome.kind === "blocked")),
      }))
      .where((row) => row.and({ ...keyOf(record), worker: this.#worker }))
      .executeTakeFirstOrThrow();
    // A gateway that lost its lease may not block the hunt.
    if (outcome.kind === "blocked" && numUpdatedRows > 0)
      await block(db, hunt, { ...outcome, run, target: hunt.target });
  }

  async #claim(db: Kysely<Schema>, hunts: HuntRows, orders: Order[]): Promise<Record[]> {
    const wanted = new Map(orders.flatMap(({ huntId, wanted }) => (wanted > 0 ? [[huntId, wanted] as const] : [])));
    if (wanted.size === 0) return [];
    const rooms = await this.#running(db)
      .select(["hunt_id", this.#room().as("room")])
      .where("hunt_id", "in", [...wanted.keys()])
      .execute();
    const queues = rooms
      .filter(({ room }) => room > 0)
      .map(
        ({ hunt_id, room }) => sql`select * from (select hunt_id, position, record, worker from gateway_pending
          where hunt_id = ${hunt_id} and setbacks >= 0 and lease_until <= ${this.tables.now}
          order by setbacks, position limit ${Math.min(room, wanted.get(hunt_id)!)}) as queue`,
      );
    if (queues.length === 0) return [];
    const { rows } = await sql<
      RowKey & { record: Uint8Array; worker: string }
    >`${sql.join(queues, sql` union all `)}`.execute(db);
    if (rows.length === 0) return [];
    await this.#lease(db, rows).execute();
    for (const [huntId, { length }] of groupBy(
      rows.filter(({ worker }) => worker),
      (row) => row.hunt_id,
    ))
      await updateHunt(db, huntId, { interrupted_calls: hunts.get(huntId)!.interrupted_calls + length });
    return rows.map(({ record }) => passing.decode(record));
  }

  #lease(db: Kysely<Schema>, keys: RowKey[]) {
    return db
      .updateTable("gateway_pending")
      .set({ worker: this.#worker, lease_until: sql<number>`${this.tables.now} + ${this.leaseMs}` })
      .where(atKeys(keys));
  }

  /** Returns those that were the first reply to their question. */
  async #storeReplies(db: Kysely<Schema>, records: Record[]): Promise<Record[]> {
    const won = new Set<string>();
    for (const chunk of chunks(records, ROWS_PER_INSERT)) {
      const rows = chunk.map((record) => ({
        ...keyOf(record),
        answered: Number(record.reply?.finish !== Finish.FAILED),
        record: passing.encode(record),
      }));
      const inserted = await db
        .insertInto("gateway_replies")
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .returning(["hunt_id", "position"])
        .execute();
      for (const key of inserted) won.add(keyText(key));
      await db.deleteFrom("gateway_pending").where(atKeys(rows)).execute();
    }
    return records.filter((record) => won.delete(keyText(keyOf(record))));
  }
}
