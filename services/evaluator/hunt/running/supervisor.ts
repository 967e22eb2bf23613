import { setMaxListeners } from "node:events";
import { atMost, sleep, Wakeup } from "../../../../libs/async.ts";
import { messageOf } from "../../../../libs/errors.ts";
import type { Context } from "../context.ts";
import type { Unfinished } from "../store/hunts.ts";
import { Balancer } from "./balancer.ts";
import { GatewayWatch } from "./gateway-watch.ts";
import { isGone } from "./owner.ts";
import { Runner } from "./runner.ts";

/** How soon a change that another process made is noticed: while hunts are making progress, and otherwise. */
const [BUSY_POLL_MS, IDLE_POLL_MS] = [100, 500];
const BUSY_FOR_MS = 1000;
/** Reading the list of hunts takes longer as it grows, so it is read less often. */
const POLL_MS_PER_HUNT = 0.5;
/** A runner's step can be left unfinished: its hunt's next owner takes it again. */
const STOP_WAIT_MS = 5000;

/** Adopts hunts that have no owner, and keeps their leases. Its one query for all hunts wakes runners and watchers. */
export class Supervisor {
  readonly #context: Context;
  readonly #adoptsAll: boolean;
  readonly #wanted = new Set<string>();
  readonly #running = new Map<string, { runner: Runner; done: Promise<void> }>();
  readonly #stopping = new AbortController();
  readonly #wakeup = new Wakeup();
  readonly #gateway: GatewayWatch;
  readonly #balancer: Balancer | undefined;
  /** The unfinished hunts, as last read. */
  #known = new Map<string, Unfinished>();
  #changedAt = 0;
  #renewedAt = 0;
  #attended = 0;

  /** A command adopts only the hunts that it names; a server adopts all. */
  constructor(context: Context, adoptsAll: boolean) {
    this.#context = context;
    this.#adoptsAll = adoptsAll;
    this.#gateway = new GatewayWatch(context);
    this.#balancer = adoptsAll ? new Balancer(context) : undefined;
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Notifies the supervisor that a hunt was started or changed in this process. */
  attend(id: string): void {
    if (!this.#adoptsAll) this.#wanted.add(id);
    this.#attended++;
    this.#context.changes.tell(id);
    this.#wakeup.notify();
  }

  async run(): Promise<void> {
    const { signal } = this.#stopping;
    const watching = this.#gateway.run(() => [...this.#running.keys()], signal);
    while (!signal.aborted) {
      await this.#tick().catch((error: unknown) => this.#context.log.warn({}, messageOf(error)));
      await sleep(this.#known.size * POLL_MS_PER_HUNT, signal);
      await this.#wakeup.wait(Date.now() - this.#changedAt < BUSY_FOR_MS ? BUSY_POLL_MS : IDLE_POLL_MS);
    }
    for (const id of this.#running.keys()) this.#context.changes.tell(id);
    const runners = [...this.#running.values()].map(({ done }) => done);
    await atMost(STOP_WAIT_MS, Promise.allSettled([watching, this.#balancer?.leave(), ...runners]));
  }

  stop(): void {
    this.#stopping.abort();
    this.#wakeup.notify();
  }

  async #tick(): Promise<void> {
    const { hunts, owner, leaseMs, changes } = this.#context;
    if (this.#running.size > 0 && Date.now() - this.#renewedAt > leaseMs / 3) {
      await hunts.renew([...this.#running.keys()], owner, leaseMs);
      this.#renewedAt = Date.now();
    }
    const { followed } = changes;
    if (!this.#adoptsAll && this.#wanted.size + followed.length === 0) return;
    const attended = this.#attended;
    const unfinished = await hunts.unfinished();
    this.#tellChanges(followed, unfinished);
    // Release hunts that have stopped, so that the process that resumes one can run it.
    for (const id of attended === this.#attended ? this.#wanted : []) {
      if (!this.#known.has(id)) this.#wanted.delete(id);
    }
    for (const hunt of unfinished) {
      if (this.#stopping.signal.aborted) return;
      if (this.#running.has(hunt.id) || !(this.#adoptsAll || this.#wanted.has(hunt.id))) continue;
      const free = hunt.lapsed || hunt.owner === owner || isGone(hunt.owner);
      if (free && (await hunts.adopt(hunt.id, hunt.owner, owner, leaseMs))) this.#start(hunt.id);
    }
    await this.#balancer?.balance(unfinished, (id) => this.#running.get(id)?.runner.isIdle === true);
  }

  /** `followed` was taken before the hunts were read, so one that is missing from them has stopped since. */
  #tellChanges(followed: string[], unfinished: Unfinished[]): void {
    const { changes } = this.#context;
    const before = this.#known;
    this.#known = new Map(unfinished.map((hunt) => [hunt.id, hunt]));
    for (const id of followed) if (!this.#known.has(id)) changes.tell(id);
    for (const { id, judged, sequence, round, reason } of unfinished) {
      const old = before.get(id);
      if (old?.judged === judged && old.sequence === sequence && old.round === round && old.reason === reason) continue;
      this.#changedAt = Date.now();
      changes.tell(id, { judged, sequence });
    }
  }

  #start(id: string): void {
    const { hunts, owner, log } = this.#context;
    const runner = new Runner(this.#context, this.#gateway, id, this.#stopping.signal);
    const done = runner
      .run()
      .then(() => hunts.release(id, owner))
      // Tick at once, to release the stopped hunt before another process resumes it.
      .then(() => this.#wakeup.notify())
      .catch((error: unknown) => log.warn({ hunt: id }, messageOf(error)))
      .finally(() => this.#running.delete(id));
    this.#running.set(id, { runner, done });
  }
}
