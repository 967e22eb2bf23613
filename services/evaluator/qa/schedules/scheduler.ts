// Every replica of a server runs one. A firing is first claimed, then carried out by any of them, so no crash loses it.

import { hash } from "node:crypto";
import { sleep } from "../../../../libs/async.ts";
import { minuteStamp } from "../../../../libs/domain/hunt-id.ts";
import { projectOf } from "../../../../libs/domain/project.ts";
import { isOutage, messageOf } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { HuntService } from "../../../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import { FiringOutcome, type Schedule } from "../../../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import type { Client } from "../../../../libs/rpc/route.ts";
import type { Context } from "../../hunt/context.ts";
import { noteFailedSchedule } from "../webhooks/events.ts";
import type { Outbox } from "../webhooks/outbox.ts";
import { type Firing, type ScheduleRow, Schedules, scheduleOf } from "./store.ts";

const POLL_MS = 1000;

type Starter = Pick<Client<typeof HuntService>, "startHunt">;

/** Such as nightly-20260131-0230, in UTC. */
const huntIdOf = ({ name, firing_at }: ScheduleRow): string => `${name}-${minuteStamp(new Date(firing_at))}`;

export class Scheduler {
  readonly #context: Context;
  readonly #outbox: Outbox;
  readonly #starter: Starter;
  readonly #schedules: Schedules;
  #undeclared: readonly Schedule[] | undefined;

  constructor(context: Context, outbox: Outbox, starter: Starter, declared: readonly Schedule[]) {
    this.#context = context;
    this.#outbox = outbox;
    this.#starter = starter;
    this.#schedules = new Schedules(context.tables);
    this.#undeclared = declared;
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.tick(Date.now(), signal).catch((error: unknown) => this.#context.log.warn({}, messageOf(error)));
      await sleep(POLL_MS, signal);
    }
  }

  async tick(now: number, signal: AbortSignal): Promise<void> {
    if (this.#undeclared) await this.#schedules.declare(this.#undeclared, now);
    this.#undeclared = undefined;
    for (const due of await this.#schedules.due(now)) {
      const row = due.firing_at > 0 ? due : await this.#schedules.claim(due, now, await this.#overlap(due));
      if (!row?.firing_at) continue;
      const firing = await this.#fire(row, signal);
      if (firing) await this.#schedules.settle(row, firing);
    }
  }

  /** Only a running hunt blocks the next firing. If a paused one did, one outage would stop the schedule for good. */
  async #overlap({ last_hunt_id }: ScheduleRow): Promise<Firing | undefined> {
    const last = await this.#context.hunts.find("id", last_hunt_id);
    if (last?.state !== HuntState.RUNNING) return undefined;
    return { outcome: FiringOutcome.SKIPPED, reason: `Hunt ${last.id} was still running.` };
  }

  /** Undefined when it must be tried again. */
  async #fire(row: ScheduleRow, signal: AbortSignal): Promise<Firing | undefined> {
    const { name, settings, concurrency, budget } = scheduleOf(row);
    const id = huntIdOf(row);
    const { log } = this.#context;
    try {
      const requestId = `schedule ${hash("sha256", id)}`;
      await this.#starter.startHunt(
        { id, requestId, settings, concurrency, budget },
        { signal, caller: `schedule ${name}`, project: projectOf(name) },
      );
      log.info({ schedule: name, hunt: id }, "A schedule started a hunt");
      return { outcome: FiringOutcome.STARTED, huntId: id };
    } catch (error) {
      if (signal.aborted) return undefined;
      const reason = messageOf(error);
      log[isOutage(error) ? "warn" : "error"]({ schedule: name }, reason);
      if (isOutage(error)) return undefined;
      await noteFailedSchedule(this.#outbox, name, row.firing_at, reason);
      return { outcome: FiringOutcome.FAILED, reason };
    }
  }
}
