// An appeal's calls to the hunt's target run under a lease, as its questions do. So all gateways together buy each reply
// once, and keep to the hunt's concurrency.
import { randomUUID } from "node:crypto";
import { type Expression, type Kysely, sql } from "kysely";
import { batched, sleep } from "../../libs/async.ts";
import type { Tables } from "../../libs/db/database.ts";
import { type HuntRow, lockHunt } from "./hunts.ts";
import type { Schema } from "./schema.ts";

const [FIRST_POLL_MS, LAST_POLL_MS] = [2, 100];
/** A round is near its end when its unsent questions would fill the hunt's slots no more than this many times. */
const LAST_WAVES = 5;

/** Counts the live leases of `gateway_hunts.hunt_id`: on questions, or on appeal calls, started or not. */
export const liveLeases = (table: "pending" | "appeal_leases", now: Expression<number>, also = sql`true`) =>
  sql<number>`(select count(*) from ${sql.table(`gateway_${table}`)} as leased
    where leased.hunt_id = gateway_hunts.hunt_id and lease_until > 0 and lease_until > ${now} and ${also})`;

export class AppealLeases {
  readonly #tables: Tables<Schema>;
  readonly #leaseMs: number;
  readonly #onRelease: () => void;
  readonly #worker = randomUUID();
  /** A hunt that may stop at its budget is left out, and so is round 0: waiting errors would flatter its accuracy. */
  readonly #isNearEnd = batched(async (huntIds: string[]) => {
    const unsent = sql<number>`(select count(*) from gateway_pending as p
      where p.hunt_id = gateway_hunts.hunt_id and lease_until <= ${this.#tables.now})`;
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom("gateway_hunts")
        .select(["hunt_id", "concurrency", unsent.as("unsent")])
        .where("hunt_id", "in", huntIds)
        .where((row) => row.and({ running: 1, budget: "" }))
        .where("closed_before", ">", 0)
        .whereRef("blocked_run", "<>", "run"),
    );
    return new Map(rows.map((row) => [row.hunt_id, row.unsent > 0 && row.unsent <= LAST_WAVES * row.concurrency]));
  });

  constructor(tables: Tables<Schema>, leaseMs: number, onRelease: () => void) {
    this.#tables = tables;
    this.#leaseMs = leaseMs;
    this.#onRelease = onRelease;
  }

  /**
   * Lets a round's last questions go first. Each may need an appeal of its own, and the appeals that waited then fill
   * the slots that would stand idle meanwhile. All that wait ask on the same beat, and so share one query.
   */
  async yieldToQuestions(huntId: string, stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted && (await this.#isNearEnd(huntId)))
      await sleep(LAST_POLL_MS - (Date.now() % LAST_POLL_MS), stopping);
  }

  /**
   * Makes `call` once no other gateway holds `key` and the hunt has room. Until then it keeps trying `instead`, under the
   * hunt's lock, and a result from that replaces the call.
   */
  async run<T>(
    huntId: string,
    key: string,
    instead: (db: Kysely<Schema>, hunt: HuntRow) => Promise<T | undefined>,
    call: () => Promise<T>,
  ): Promise<T> {
    const own = { hunt_id: huntId, key, worker: this.#worker };
    let renewing: NodeJS.Timeout | undefined;
    // A lease that cannot be renewed or released runs out by itself.
    const ignore = (): void => {};
    try {
      for (let wait = FIRST_POLL_MS; ; wait = Math.min(2 * wait, LAST_POLL_MS)) {
        const { result, started } = await this.#tables.transaction(async (db) => {
          const hunt = await lockHunt(db, huntId);
          const result = await instead(db, hunt);
          return { result, started: !result && (await this.#take(db, hunt, key)) };
        });
        if (result) return result;
        if (started) break;
        await sleep(wait);
      }
      const renew = (db: Kysely<Schema>) =>
        db
          .updateTable("gateway_appeal_leases")
          .set({ lease_until: this.#end() })
          .where((row) => row.and(own));
      renewing = setInterval(() => this.#tables.execute(renew).catch(ignore), this.#leaseMs / 3);
      return await call();
    } finally {
      clearInterval(renewing);
      await this.#tables
        .execute((db) => db.deleteFrom("gateway_appeal_leases").where((row) => row.and(own)))
        .catch(ignore);
      this.#onRelease();
    }
  }

  /** Resolves to whether the call may start. One that may not still holds its place, so no new question gets ahead of it. */
  async #take(db: Kysely<Schema>, hunt: HuntRow, key: string): Promise<boolean> {
    const { now } = this.#tables;
    const inFlight = sql<number>`${liveLeases("pending", now)} + ${liveLeases("appeal_leases", now, sql`started = 1`)}`;
    const { calls } = await db
      .selectFrom("gateway_hunts")
      .select(inFlight.as("calls"))
      .where("hunt_id", "=", hunt.hunt_id)
      .executeTakeFirstOrThrow();
    const started = Number(calls < hunt.concurrency);
    const lease = { worker: this.#worker, lease_until: this.#end(), started };
    const taken = await db
      .insertInto("gateway_appeal_leases")
      .values({ hunt_id: hunt.hunt_id, key, ...lease })
      .onConflict((conflict) =>
        conflict
          .columns(["hunt_id", "key"])
          .doUpdateSet(lease)
          .where((row) =>
            row("gateway_appeal_leases.worker", "=", this.#worker).or("gateway_appeal_leases.lease_until", "<=", now),
          ),
      )
      .returning("started")
      .executeTakeFirst();
    return taken?.started === 1;
  }

  #end(): Expression<number> {
    return sql<number>`${this.#tables.now} + ${this.#leaseMs}`;
  }
}
