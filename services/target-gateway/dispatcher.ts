// Claims pending questions, asks them, and stores the replies. No call ever holds up the bus.

import { setMaxListeners } from "node:events";
import { sleep, Wakeup, yieldToEventLoop } from "../../libs/async.ts";
import { chunks, getOrAdd, groupBy, sum } from "../../libs/collections.ts";
import { projectOf } from "../../libs/domain/project.ts";
import { positionOf } from "../../libs/domain/record.ts";
import { isOutage, messageOf } from "../../libs/errors.ts";
import { Finish, type Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { forQuestion, logFieldsOf } from "../../libs/telemetry/tracing.ts";
import { Asker, outcomeOfError } from "./asker.ts";
import type { Ledger, Order, RunningHunt, Settled } from "./ledger.ts";
import { shareSlots } from "./limits/fairness.ts";
import { Account } from "./spending/account.ts";
import type { Months } from "./spending/months.ts";
import { asSent } from "./targets/definition.ts";
import type { OpenTarget, Registry } from "./targets/registry.ts";

/** How soon work that another replica stored, or left, is noticed. */
const BUSY_POLL_MS = 100;
const IDLE_POLL_MS = 500;
/** Reading the list of hunts takes longer as it grows, so it is read less often. */
const POLL_MS_PER_HUNT = 0.5;
/** Turns of the event loop in which replies that are on their way can arrive, so that one transaction stores them all. */
const GATHERING_TURNS = 3;
const HUNTS_PER_EXCHANGE = 200;
/** How long a gateway that is stopping tries to store its last replies. */
const LAST_STORE_MS = 10_000;

/** One run of one hunt, at this gateway. */
interface Lane extends RunningHunt {
  project: string;
  account: Account;
  /** The asker is replaced when its target is reloaded. */
  asking?: { open: OpenTarget; asker: Asker };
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
  readonly #wakeup = new Wakeup();
  readonly #deps: DispatcherDependencies;
  readonly #lanes = new Map<string, Lane>();
  #renewedAt = 0;
  #listedAt = 0;
  #busyAt = 0;
  /** Whether the list of hunts is known to be out of date. */
  #stale = false;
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
        if (this.#draining || this.#untilListing() <= 0) await this.#list();
        await this.#exchange();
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
      for (const [key, { held, stopping }] of this.#lanes)
        if (stopping.signal.aborted && held.size === 0) this.#lanes.delete(key);
      if (this.#draining && this.#lanes.size === 0) return;
      await this.#wakeup.wait(
        Math.min(this.#draining ? BUSY_POLL_MS : this.#untilListing(), this.#deps.ledger.leaseMs / 3),
      );
      for (let turn = 0; turn < GATHERING_TURNS; turn++) await yieldToEventLoop();
    }
  }

  /** Says that a hunt may have new questions, more room or another state. */
  wake(): void {
    this.#stale = true;
    this.#wakeup.notify();
  }

  drain(): void {
    this.#draining = true;
    // Aborted here, because the main loop cannot do it while the store is down.
    for (const lane of this.#lanes.values()) lane.stopping.abort();
    this.#wakeup.notify();
  }

  async #renew(): Promise<void> {
    const { ledger } = this.#deps;
    if (Date.now() - this.#renewedAt < ledger.leaseMs / 3) return;
    const lanes = [...this.#lanes.values()];
    await ledger.renew(
      lanes.flatMap(({ huntId, held }) => [...held].map((position) => ({ hunt_id: huntId, position }))),
    );
    this.#renewedAt = Date.now();
  }

  #untilListing(): number {
    const usual = this.#listedAt - this.#busyAt < IDLE_POLL_MS ? BUSY_POLL_MS : IDLE_POLL_MS;
    return this.#listedAt + Math.max(this.#stale ? 0 : usual, this.#lanes.size * POLL_MS_PER_HUNT) - Date.now();
  }

  /** Reads which hunts run, and which of them have a question to claim. */
  async #list(): Promise<void> {
    this.#stale = false;
    const running = this.#draining ? [] : await this.#deps.ledger.runningHunts();
    this.#listedAt = Date.now();
    for (const hunt of this.#draining ? [] : running) this.#lane(hunt).waiting = hunt.waiting;
    const keys = new Set(running.map(laneKey));
    for (const [key, lane] of this.#lanes) if (!keys.has(key)) lane.stopping.abort();
  }

  /** Stores the replies that have come, and fills the slots that are then free. */
  async #exchange(): Promise<void> {
    const { ledger, maxCalls, passOn } = this.#deps;
    const orders = new Map<Lane, Order>();
    const orderOf = (lane: Lane): Order =>
      getOrAdd(orders, lane, () => ({
        huntId: lane.huntId,
        account: lane.account,
        settled: [...lane.finished],
        wanted: 0,
      }));
    const inFlight = ({ held, finished }: Lane): number => held.size - finished.length;
    for (const lane of this.#lanes.values()) {
      if (lane.finished.length === 0) continue;
      orderOf(lane);
      lane.waiting = true;
    }
    for (const lanes of groupBy(this.#lanes.values(), (lane) => lane.target).values()) {
      const free = maxCalls - sum(lanes.map(inFlight));
      const needOf = (lane: Lane): number =>
        lane.waiting && !lane.stopping.signal.aborted ? lane.concurrency - inFlight(lane) : 0;
      for (const [lane, slots] of shareSlots(free, lanes, inFlight, needOf)) orderOf(lane).wanted = slots;
    }

    for (const some of chunks([...orders], HUNTS_PER_EXCHANGE)) {
      const { stored, claimed } = await ledger.exchange(some.map(([, order]) => order));
      const byHunt = groupBy(claimed, (record) => record.huntId);
      for (const [lane, { settled, wanted }] of some) {
        lane.finished.splice(0, settled.length);
        for (const { record } of settled) lane.held.delete(positionOf(record));
        const records = (wanted > 0 && byHunt.get(lane.huntId)) || [];
        for (const record of records) this.#start(lane, record);
        if (records.length >= wanted) continue;
        // It has no more questions, or no more room, so its slots go to the others.
        lane.waiting = false;
        this.#wakeup.notify();
      }
      if (stored.length > 0) passOn(stored);
      if (stored.length + claimed.length > 0) this.#busyAt = Date.now();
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
      return {
        ...hunt,
        project: projectOf(hunt.huntId),
        account,
        held: new Set(),
        finished: [],
        stopping,
        servedAt: 0,
      };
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
      this.#wakeup.notify();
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
      const asker =
        lane.asking?.open === open
          ? lane.asking.asker
          : new Asker({
              open,
              sharer: { project: lane.project, job: huntId },
              meter: months.meter({ project: lane.project, target: lane.target }, account),
              stopping: stopping.signal,
              findAnswered: () => ledger.findAnswered(huntId),
            });
      lane.asking = { open, asker };
      const question = asSent(open.definition, claimed.question!);
      const outcome = await asker.ask(question);
      return { record: question === claimed.question ? claimed : { ...claimed, question }, run, outcome };
    } catch (error) {
      return { record: claimed, run, outcome: outcomeOfError(error) };
    }
  }
}
