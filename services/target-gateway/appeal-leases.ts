// An appeal's calls to the hunt's target run under a lease, as its questions do. So all gateways together buy each reply
// once, and keep to the hunt's concurrency.
import { randomUUID } from "node:crypto";
import { type Expression, type Kysely, sql } from "kysely";
import { batched, batchedBy, sleep } from "../../libs/async.ts";
import type { Tables } from "../../libs/db/database.ts";
import type { Reply } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { CallResult } from "./asker.ts";
import { stored } from "./completion-store.ts";
import { type HuntRow, lockHunt } from "./hunts.ts";
import type { Schema } from "./schema.ts";

const [FIRST_POLL_MS, LAST_POLL_MS] = [2, 100];
/** A round is near its end when its unsent questions would fill the hunt's slots no more than this many times. */
const LAST_WAVES = 5;

/** Counts the live leases of `gateway_hunts.hunt_id`: on questions, or on appeal calls, started or not. */
export const liveLeases = (table: "pending" | "appeal_leases", now: Expression<number>) =>
  sql<number>`(select count(*) from ${sql.table(`gateway_${table}`)} as leased
    where leased.hunt_id = gateway_hunts.hunt_id and lease_until > 0 and lease_until > ${now})`;

interface Waiting {
  huntId: string;
  key: string;
  /** A result that makes the call needless, given the hunt's row and any reply that is stored under the key. */
  instead(hunt: HuntRow, reply: Reply | undefined): CallResult | undefined;
}

type Turn = CallResult | "start" | "wait";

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
  readonly #take = batchedBy(
    ({ huntId }: Waiting) => huntId,
    (calls) => this.#tables.transaction((db) => this.#takeAll(db, calls)),
  );
  readonly #release = batchedBy(
    ({ huntId }: Omit<Waiting, "instead">) => huntId,
    (calls) =>
      this.#tables.execute((db) =>
        db
          .deleteFrom("gateway_appeal_leases")
          .where((row) => row.and({ hunt_id: calls[0]!.huntId, worker: this.#worker }))
          .where(
            "key",
            "in",
            calls.map(({ key }) => key),
          ),
      ),
  );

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
  async run(
    huntId: string,
    key: string,
    instead: Waiting["instead"],
    call: () => Promise<CallResult>,
  ): Promise<CallResult> {
    const own = { hunt_id: huntId, key, worker: this.#worker };
    let renewing: NodeJS.Timeout | undefined;
    // A lease that cannot be renewed or released runs out by itself.
    const ignore = (): void => {};
    try {
      for (let wait = FIRST_POLL_MS; ; wait = Math.min(2 * wait, LAST_POLL_MS)) {
        const turn = await this.#take({ huntId, key, instead });
        if (turn === "start") break;
        if (turn !== "wait") return turn;
        // On a shared beat, so that calls which wait try again together.
        await sleep(wait - (Date.now() % wait));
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
      await this.#release({ huntId, key }).catch(ignore);
      this.#onRelease();
    }
  }

  /** Each call is replaced, may start, or must wait. One that waits holds its place, so no new question gets ahead of it. */
  async #takeAll(db: Kysely<Schema>, calls: Waiting[]): Promise<Turn[]> {
    const hunt = await lockHunt(db, calls[0]!.huntId);
    const replies = await stored(
      db,
      hunt.hunt_id,
      calls.map(({ key }) => key),
    );
    const results = calls.map(({ key, instead }) => instead(hunt, replies.get(key)));
    const keys = calls.flatMap(({ key }, i) => (results[i] ? [] : key));
    const started = new Set(keys.length > 0 ? await this.#lease(db, hunt, keys) : []);
    return calls.map(({ key }, i) => results[i] ?? (started.has(key) ? "start" : "wait"));
  }

  /** Leases the keys that no other gateway holds. Resolves to those whose calls may start. */
  async #lease(db: Kysely<Schema>, { hunt_id, concurrency }: HuntRow, keys: string[]): Promise<string[]> {
    const { now } = this.#tables;
    const leases = await db
      .selectFrom("gateway_appeal_leases")
      .select(["key", "worker", "started"])
      .where("hunt_id", "=", hunt_id)
      .where("lease_until", ">", now)
      .execute();
    const { questions } = await db
      .selectFrom("gateway_hunts")
      .select(liveLeases("pending", now).as("questions"))
      .where("hunt_id", "=", hunt_id)
      .executeTakeFirstOrThrow();
    const room = concurrency - questions - leases.filter(({ started }) => started).length;
    const theirs = new Set(leases.flatMap(({ key, worker }) => (worker === this.#worker ? [] : key)));
    const rows = keys
      .filter((key) => !theirs.has(key))
      .map((key, i) => ({ hunt_id, key, worker: this.#worker, lease_until: this.#end(), started: Number(i < room) }));
    if (rows.length === 0) return [];
    const taken = await db
      .insertInto("gateway_appeal_leases")
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .columns(["hunt_id", "key"])
          .doUpdateSet((row) => ({
            worker: row.ref("excluded.worker"),
            lease_until: row.ref("excluded.lease_until"),
            started: row.ref("excluded.started"),
          }))
          // A gateway renews a lease without the hunt's lock.
          .where((row) =>
            row("gateway_appeal_leases.worker", "=", this.#worker).or("gateway_appeal_leases.lease_until", "<=", now),
          ),
      )
      .returning(["key", "started"])
      .execute();
    return taken.flatMap(({ key, started }) => (started ? key : []));
  }

  #end(): Expression<number> {
    return sql<number>`${this.#tables.now} + ${this.#leaseMs}`;
  }
}
