import { isOutage, messageOf } from "../../../../libs/errors.ts";
import type { Context } from "../context.ts";
import type { HuntRow } from "../store/hunts.ts";

/** The services that a question passes through on its way to a verdict. The judge looks answers up in kg. */
const ON_THE_WAY = ["judge", "kg", "target-gateway"];
const NONE_DOWN =
  "Waiting for the judge service, or for Kafka. Every service is up, but no verdict has come for a while.";

/** Tells a hunt's watchers, on any replica, what it is waiting for: an embedding in training, or a service that is down. */
export class Waiting {
  readonly #context: Context;
  readonly #id: string;
  #logged = "";
  /** The hunt's count of verdicts when it stalled. Its reason stands until there is another. */
  #stalledAt: number | undefined;

  constructor(context: Context, id: string) {
    this.#context = context;
    this.#id = id;
  }

  /** `hunt` is missing when it could not be read. */
  async on(outage: unknown, hunt: HuntRow | undefined): Promise<void> {
    this.#stalledAt = undefined;
    const message = messageOf(outage);
    // Log each cause once, ignoring changes in its progress percentage.
    const cause = message.replace(/\d+%/, "");
    if (cause !== this.#logged) this.#context.log.warn({ hunt: this.#id }, message);
    this.#logged = cause;
    try {
      if (hunt) await this.#explain(hunt, message);
    } catch (error) {
      if (!isOutage(error)) throw error;
    }
  }

  /** For a hunt whose verdicts have stopped coming, though the gateway does not hold all its open questions. */
  async onVerdicts(): Promise<void> {
    const { outages, hunts } = this.#context;
    if (!outages) return;
    const hunt = await hunts.get(this.#id);
    await this.on((await outages(ON_THE_WAY)).join(" ") || NONE_DOWN, hunt);
    this.#stalledAt = hunt.judged;
  }

  async end(hunt: HuntRow): Promise<void> {
    if (hunt.judged === this.#stalledAt) return;
    this.#logged = "";
    await this.#explain(hunt, "");
  }

  async #explain(hunt: HuntRow, reason: string): Promise<void> {
    if (hunt.reason !== reason) await this.#context.hunts.explain(this.#id, this.#context.owner, reason);
  }
}
