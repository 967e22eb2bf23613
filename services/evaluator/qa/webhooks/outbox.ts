// Events wait here until their webhook has taken them: at least once, and always under the same id.

import { hash } from "node:crypto";
import type { JsonObject } from "@bufbuild/protobuf";
import { type RawBuilder, type Selectable, sql } from "kysely";
import { Wakeup } from "../../../../libs/async.ts";
import { DAY_MS } from "../../../../libs/days.ts";
import type { Tables } from "../../../../libs/db/database.ts";
import { projectOf } from "../../../../libs/domain/project.ts";
import type { WebhookEvent } from "../../../../libs/domain/regression.ts";
import { messageOf } from "../../../../libs/errors.ts";
import { DeliveryState } from "../../../../libs/proto/halluhunter/evaluator/v1/webhook_pb.ts";
import type { Log } from "../../../../libs/telemetry/log.ts";
import type { Schema } from "../../hunt/store/schema.ts";
import { post, TIMEOUT_MS, type Webhook } from "./webhook.ts";

const POLL_MS = 1000;
const AT_ONCE = 10;
/** The wait after each failed attempt: ten attempts in about two days. */
const RETRY_SECONDS = [5, 30, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000];
/** Deliveries are deleted with their hunt. Pending ones, and those with no hunt, are kept at most this long. */
const KEPT_MS = 30 * DAY_MS;

const { PENDING, DELIVERED, FAILED } = DeliveryState;

type DeliveryRow = Selectable<Schema["evaluator_deliveries"]>;

export interface OutboxEvent {
  event: WebhookEvent;
  /** The deduplication key: an event with the same kind and key is sent only once. */
  key: string;
  huntId: string;
  data: JsonObject;
}

export class Outbox {
  readonly #tables: Tables<Schema>;
  readonly #wakeups: Map<Webhook, Wakeup>;
  readonly #log: Log;
  #stopping = false;

  constructor(tables: Tables<Schema>, webhooks: readonly Webhook[], log: Log) {
    this.#tables = tables;
    this.#wakeups = new Map(webhooks.map((webhook) => [webhook, new Wakeup()]));
    this.#log = log;
  }

  async add({ event, key, huntId, data }: OutboxEvent): Promise<void> {
    const now = Date.now();
    const body = JSON.stringify({ type: event, timestamp: new Date(now).toISOString(), data });
    for (const [{ name, events, projects }, wakeup] of this.#wakeups) {
      if (!events.includes(event) || (projects && !projects.includes(projectOf(huntId)))) continue;
      const id = `msg_${hash("sha256", JSON.stringify([name, event, key])).slice(0, 32)}`;
      await this.#tables.transaction(async (db) => {
        await db
          .insertInto("evaluator_deliveries")
          .values({ id, webhook: name, event, hunt_id: huntId, body, state: PENDING, created_at: now })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        await db
          .deleteFrom("evaluator_deliveries")
          .where("hunt_id", "=", "")
          .where("created_at", "<", now - KEPT_MS)
          .execute();
      });
      wakeup.notify();
    }
  }

  /** Each webhook has a loop of its own, so that a slow one holds up no other. */
  async run(): Promise<void> {
    const loops = [...this.#wakeups].map(async ([webhook, wakeup]) => {
      for (let last = false; !last; ) {
        // One more pass after a stop, so that a command sends its own hunt's events before it exits.
        last = this.#stopping;
        await this.#sendDue(webhook).catch((error: unknown) => this.#log.warn({}, messageOf(error)));
        if (!this.#stopping) await wakeup.wait(POLL_MS);
      }
    });
    await Promise.all(loops);
  }

  stop(): void {
    this.#stopping = true;
    for (const wakeup of this.#wakeups.values()) wakeup.notify();
  }

  async #sendDue(webhook: Webhook): Promise<void> {
    const due = await this.#tables.execute((db) =>
      db
        .selectFrom("evaluator_deliveries")
        .selectAll()
        .where((row) => row.and({ webhook: webhook.name, state: PENDING }))
        .where("due_at", "<=", this.#tables.now)
        .orderBy("created_at")
        .limit(AT_ONCE),
    );
    await Promise.all(due.map((delivery) => this.#attempt(webhook, delivery)));
    if (due.length === AT_ONCE) this.#wakeups.get(webhook)!.notify();
    if (due.length > 0) await this.#dropOutlived();
  }

  /** Removes the finished deliveries of deleted hunts. */
  async #dropOutlived(): Promise<void> {
    await this.#tables.execute((db) =>
      db
        .deleteFrom("evaluator_deliveries")
        .where("hunt_id", "in", db.selectFrom("evaluator_deletions").select("id"))
        .where((row) => row.or([row("state", "!=", PENDING), row("created_at", "<", Date.now() - KEPT_MS)])),
    );
  }

  async #attempt(webhook: Webhook, { id, body, event, attempts: before }: DeliveryRow): Promise<void> {
    const attempts = before + 1;
    // A lease: if this replica dies, the delivery becomes due again after this attempt would have timed out.
    if (!(await this.#change(id, before, { attempts }, 2 * TIMEOUT_MS))) return;
    const error = await post(webhook, id, body);
    const wait = RETRY_SECONDS[before];
    const state = !error ? DELIVERED : wait === undefined ? FAILED : PENDING;
    await this.#change(id, attempts, { state, error: error ?? "" }, 1000 * (wait ?? 0));
    if (!error) return;
    const next = state === PENDING ? "It is kept, to be sent again." : "That was the last attempt.";
    this.#log.error(
      { webhook: webhook.name, id },
      `The webhook ${webhook.name} did not take ${event}. ${error} ${next}`,
    );
  }

  /** False when another replica has made an attempt since. */
  async #change(id: string, attempts: number, change: Partial<DeliveryRow>, dueInMs: number): Promise<boolean> {
    const dueAt: RawBuilder<number> = sql`${this.#tables.now} + ${dueInMs}`;
    const { numUpdatedRows } = await this.#tables.query((db) =>
      db
        .updateTable("evaluator_deliveries")
        .set({ ...change, due_at: dueAt })
        .where((row) => row.and({ id, attempts, state: PENDING }))
        .executeTakeFirstOrThrow(),
    );
    return numUpdatedRows > 0;
  }
}
