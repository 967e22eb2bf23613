import { atMost, Wakeup } from "../../../../libs/async.ts";
import { messageOf } from "../../../../libs/errors.ts";
import type { Context } from "../context.ts";
import { isGone } from "./owner.ts";
import { Runner } from "./runner.ts";

const POLL_MS = 500;
/** A runner's step can be left unfinished: its hunt's next owner takes it again. */
const STOP_WAIT_MS = 5000;

/** Adopts hunts that have no owner, and keeps the leases of those that it runs. */
export class Supervisor {
  readonly #context: Context;
  readonly #adoptsAll: boolean;
  readonly #wanted = new Set<string>();
  readonly #running = new Map<string, { runner: Runner; done: Promise<void> }>();
  readonly #stopping = new AbortController();
  readonly #wakeup = new Wakeup();
  #renewedAt = 0;
  #attended = 0;

  /** A command adopts only the hunts that it names; a server adopts all. */
  constructor(context: Context, adoptsAll: boolean) {
    this.#context = context;
    this.#adoptsAll = adoptsAll;
  }

  /** Notifies the supervisor that a hunt was started or changed in this process. */
  attend(id: string): void {
    if (!this.#adoptsAll) this.#wanted.add(id);
    this.#attended++;
    this.wake(id);
    this.#wakeup.notify();
  }

  wake(id: string): void {
    this.#running.get(id)?.runner.wakeup.notify();
  }

  async run(): Promise<void> {
    while (!this.#stopping.signal.aborted) {
      await this.#tick().catch((error: unknown) => this.#context.log.warn({}, messageOf(error)));
      await this.#wakeup.wait(POLL_MS);
    }
    for (const id of this.#running.keys()) this.wake(id);
    await atMost(STOP_WAIT_MS, Promise.all([...this.#running.values()].map(({ done }) => done)));
  }

  stop(): void {
    this.#stopping.abort();
    this.#wakeup.notify();
  }

  async #tick(): Promise<void> {
    const { hunts, owner, leaseMs } = this.#context;
    if (this.#running.size > 0 && Date.now() - this.#renewedAt > leaseMs / 3) {
      await hunts.renew([...this.#running.keys()], owner, leaseMs);
      this.#renewedAt = Date.now();
    }
    if (!this.#adoptsAll && this.#wanted.size === 0) return;
    const attended = this.#attended;
    const unfinished = await hunts.unfinished();
    // Release hunts that have stopped, so that the process that resumes one can run it.
    for (const id of attended === this.#attended ? this.#wanted : []) {
      if (!unfinished.some((hunt) => hunt.id === id)) this.#wanted.delete(id);
    }
    for (const hunt of unfinished) {
      if (this.#running.has(hunt.id) || !(this.#adoptsAll || this.#wanted.has(hunt.id))) continue;
      const free = hunt.lapsed || hunt.owner === owner || isGone(hunt.owner);
      if (free && (await hunts.adopt(hunt.id, hunt.owner, owner, leaseMs))) this.#start(hunt.id);
    }
  }

  #start(id: string): void {
    const { hunts, owner, log } = this.#context;
    const runner = new Runner(this.#context, id, this.#stopping.signal);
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
