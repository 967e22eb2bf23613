// Claims pending questions, asks them, and stores the replies. No call ever holds up the bus.

import { setMaxListeners } from "node:events";
import { sleep, Wakeup, yieldToEventLoop } from "../../libs/async.ts";
import { getOrAdd, groupBy, sum } from "../../libs/collections.ts";
import { projectOf } from "../../libs/domain/project.ts";
import { positionOf } from "../../libs/domain/record.ts";
import { isOutage, messageOf } from "../../libs/errors.ts";
import { Finish, type Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { forQuestion, logFieldsOf } from "../../libs/telemetry/tracing.ts";
import { Asker, outcomeOfError } from "./asker.ts";
import type { Ledger, RunningHunt, Settled } from "./ledger.ts";
import { Account } from "./spending/account.ts";
import type { Months } from "./spending/months.ts";
import { asSent } from "./targets/definition.ts";
import type { Registry } from "./targets/registry.ts";

/** How soon work that another replica stored, or left, is noticed. */
const BUSY_POLL_MS = 50;
const IDLE_POLL_MS = 500;
/** How long a gateway that is stopping tries to store its last replies. */
const LAST_STORE_MS = 10_000;

/** One run of one hunt, at this gateway. */
interface Lane extends Omit<RunningHunt, "waiting"> {
  account: Account;
  asker?: Asker;
  warnedOfBlock?: boolean;
  /** Positions that this gateway has claimed, and whose results are not stored yet. */
  held: Set<number>;
  finished: Settled[];
  stopping: AbortController;
  servedAt: number;
}

export interface DispatcherDependencies {
  ledger: Ledger;
  registry: Registry;
  months: Months;
  /** Calls in flight for each target, so that a slow target takes no room from another. */
  maxCalls: number;
  passOn(records: Record[]): void;
  log: Log;
}

const laneKey = ({ huntId, run }: RunningHunt): string => `${huntId}/${run}`;

export class Dispatcher {
  readonly wakeup = new Wakeup();
  readonly #deps: DispatcherDependencies;
  readonly #lanes = new Map<string, Lane>();
  #renewedAt = 0;
  #draining = false;

  constructor(deps: DispatcherDependencies) {
    this.#deps = deps;
  }

  /** Ends after `drain`, once every call in flight is stored, or the store has kept refusing them. */
  async run(): Promise<void> {
    let giveUpAt: number | undefined;
    while (!this.#draining || this.#lanes.size > 0) {
      try {
        await this.#renew();
        await this.#settle();
        await this.#claim();
        giveUpAt = undefined;
      } catch (error) {
        this.#deps.log[isOutage(error) ? "warn" : "error"]({}, messageOf(error));
        const lanes = [...this.#lanes.values()];
        if (this.#draining && lanes.every(({ held, finished }) => held.size === finished.length)) {
          // Their questions stay open, and are asked again.
          giveUpAt ??= Date.now() + LAST_STORE_MS;
          if (Date.now() > giveUpAt) return;
        }
        await sleep(IDLE_POLL_MS);
      }
      if (this.#draining && this.#lanes.size === 0) return;
      await this.wakeup.wait(this.#lanes.size > 0 ? BUSY_POLL_MS : IDLE_POLL_MS);
      // Replies that arrive in the same turn are stored together.
      await yieldToEventLoop();
    }
  }

  drain(): void {
    this.#draining = true;
    // Aborted here, because the main loop cannot do it while the store is down.
    for (const lane of this.#lanes.values()) lane.stopping.abort();
    this.wakeup.notify();
  }

  async #renew(): Promise<void> {
    const { ledger } = this.#deps;
    if (Date.now() - this.#renewedAt < ledger.leaseMs / 3) return;
    for (const { huntId, held } of this.#lanes.values()) if (held.size > 0) await ledger.renew(huntId, [...held]);
    this.#renewedAt = Date.now();
  }

  async #settle(): Promise<void> {
    for (const lane of this.#lanes.values()) {
      const batch = [...lane.finished];
      if (batch.length === 0) continue;
      // If other hunts use the same target, leave free capacity to #claim, which shares it fairly.
      const shared = [...this.#lanes.values()].some((other) => other !== lane && other.target === lane.target);
      const stopping = this.#draining || lane.stopping.signal.aborted;
      const refill = shared || stopping ? 0 : batch.length;
      const { stored, claimed } = await this.#deps.ledger.settle(lane.account, batch, refill);
      lane.finished.splice(0, batch.length);
      for (const { record } of batch) lane.held.delete(positionOf(record));
      for (const record of claimed) this.#start(lane, record);
      this.#deps.passOn(stored);
    }
  }

  async #claim(): Promise<void> {
    const { ledger, maxCalls } = this.#deps;
    const running = this.#draining ? [] : await ledger.runningHunts();
    const keys = new Set(running.map(laneKey));
    for (const [key, lane] of this.#lanes) {
      if (keys.has(key)) continue;
      lane.stopping.abort();
      if (lane.held.size === 0) this.#lanes.delete(key);
    }

    const waiting = running
      .flatMap((hunt) => (hunt.waiting ? this.#lane(hunt) : []))
      .filter(({ held, concurrency }) => held.size < concurrency);
    for (const [target, lanes] of groupBy(waiting, (lane) => lane.target)) {
      let room = maxCalls - sum([...this.#lanes.values()].map((lane) => (lane.target === target ? lane.held.size : 0)));
      // The hunt with the fewest calls in flight goes first, so a large one does not starve a small one.
      lanes.sort((a, b) => a.held.size - b.held.size || a.servedAt - b.servedAt);
      for (const [turn, lane] of lanes.entries()) {
        if (room <= 0) break;
        const records = await ledger.claim(lane.huntId, Math.ceil(room / (lanes.length - turn)));
        room -= records.length;
        for (const record of records) this.#start(lane, record);
        if (records.length > 0 && room > 0 && lanes.length > 1) this.wakeup.notify();
      }
    }
  }

  #lane(hunt: RunningHunt): Lane {
    return getOrAdd(this.#lanes, laneKey(hunt), () => {
      const stopping = new AbortController();
      setMaxListeners(0, stopping.signal);
      const account = new Account(
        this.#deps.ledger.tables,
        { hunt_id: hunt.huntId, budget: hunt.budget },
        Purpose.TARGET,
      );
      return { ...hunt, account, held: new Set(), finished: [], stopping, servedAt: 0 };
    });
  }

  #start(lane: Lane, record: Record): void {
    // If a lease expired during a store outage, this gateway can reclaim a question that it is still asking.
    if (lane.held.has(positionOf(record))) return;
    lane.held.add(positionOf(record));
    lane.servedAt = performance.now();
    void forQuestion(record, () => this.#ask(lane, record)).then((settled) => {
      this.#warn(lane, settled);
      lane.finished.push(settled);
      this.wakeup.notify();
    });
  }

  #warn(lane: Lane, { record, outcome }: Settled): void {
    const warn = (message: string, more?: object): void =>
      this.#deps.log.warn({ ...logFieldsOf(record), target: lane.target, ...more }, message);
    if (outcome.kind === "replied" && outcome.reply.finish === Finish.FAILED) {
      warn(`A question failed. ${outcome.reply.error}`);
    } else if (outcome.kind === "blocked" && !lane.warnedOfBlock) {
      lane.warnedOfBlock = true;
      warn(`The hunt must pause. ${outcome.reason}`, { cause: outcome.cause });
    }
  }

  async #ask(lane: Lane, claimed: Record): Promise<Settled> {
    const { registry, ledger, months } = this.#deps;
    const { huntId, run, account, stopping } = lane;
    try {
      const open = await registry.open(lane.target);
      await open.target.prepare?.();
      lane.asker ??= new Asker({
        open,
        meter: months.meter({ project: projectOf(huntId), target: lane.target }, account),
        stopping: stopping.signal,
        findAnswered: () => ledger.findAnswered(huntId),
      });
      const question = asSent(open.definition, claimed.question!);
      const outcome = await lane.asker.ask(question);
      return { record: { ...claimed, question }, run, outcome };
    } catch (error) {
      return { record: claimed, run, outcome: outcomeOfError(error) };
    }
  }
}
