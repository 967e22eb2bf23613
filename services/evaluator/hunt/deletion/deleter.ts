import { rm } from "node:fs/promises";
import { join } from "node:path";
import { sleep } from "../../../../libs/async.ts";
import { topics } from "../../../../libs/bus/topics.ts";
import { DAY_MS } from "../../../../libs/days.ts";
import { Fault, hasCode, isOutage, messageOf } from "../../../../libs/errors.ts";
import type { HuntEvent } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { checkName, inRange } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../context.ts";
import type { DeleteRequest, Deletions } from "./store.ts";

const MAX_DAYS = 36_500;
const MAX_NOTE_CHARS = 2000;
export const PURGE_WAIT_MS = 300_000;
const GATEWAY_WAIT_MS = 30_000;
const GATEWAY_POLL_MS = 20;

export class Deleter {
  readonly #context: Context;
  readonly #deletions: Deletions;
  readonly #huntsFolder: string | undefined;

  constructor(context: Context, deletions: Deletions, huntsFolder: string | undefined) {
    this.#context = context;
    this.#deletions = deletions;
    this.#huntsFolder = huntsFolder;
  }

  async delete(order: DeleteRequest, dryRun: boolean): Promise<void> {
    const id = checkName("The hunt's id", order.id);
    inRange("The length of note", order.note.length, 0, MAX_NOTE_CHARS);
    const hunt = await this.#context.hunts.get(id).catch(async (error: unknown) => {
      if (!hasCode(error, "not_found") || !(await this.#deletions.has(id))) throw error;
    });
    if (hunt) await this.#deletions.check(hunt);
    if (dryRun) return;
    if (hunt) await this.#deletions.markDeleted(hunt, order);
    await this.finish().catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      throw new Fault("unavailable", `Hunt ${id} is deleted, but not purged everywhere yet. ${messageOf(error)}`);
    });
  }

  /** Deletes the hunts that ended more than `days` ago, and says of each why it was kept, if it was. */
  async *deleteOld(
    days: number,
    order: Omit<DeleteRequest, "id">,
    dryRun: boolean,
    project?: string,
  ): AsyncGenerator<{ id: string; kept: string }> {
    inRange("older_than_days", days, 1, MAX_DAYS);
    const note = order.note || `It ended more than ${days} ${days === 1 ? "day" : "days"} ago.`;
    if (!dryRun) await this.finish();
    for (const id of await this.#deletions.endedBefore(Date.now() - days * DAY_MS, project)) {
      let kept = "";
      try {
        await this.delete({ ...order, id, note }, dryRun);
      } catch (error) {
        if (!hasCode(error, "failed_precondition")) throw error;
        kept = error.message;
      }
      yield { id, kept };
    }
  }

  /** Completes every deletion that a crash or an outage interrupted. Each step is idempotent. */
  async finish(): Promise<void> {
    for (const event of await this.#deletions.unfinished()) {
      const { huntId } = event;
      await this.#context.peers.seals.takeEvent({ event }, { timeoutMs: PURGE_WAIT_MS });
      if (this.#huntsFolder) await rm(join(this.#huntsFolder, huntId), { recursive: true, force: true });
      await this.#tellGateway(event);
      await this.#deletions.markFinished(huntId);
    }
  }

  /** The bus may lose the event, so this checks that the gateway has really deleted the hunt's calls. */
  async #tellGateway(event: HuntEvent): Promise<void> {
    const { bus, peers } = this.#context;
    await bus.publish(topics.huntEvents, [event]);
    for (let waited = 0, wait = GATEWAY_POLL_MS; waited < GATEWAY_WAIT_MS; waited += wait, wait *= 1.5) {
      await sleep(wait);
      if (!(await peers.ledger.getUsage({ huntId: event.huntId })).usage?.calls) return;
    }
    throw new Fault("unavailable", "The gateway has not heard of the deletion.");
  }
}
