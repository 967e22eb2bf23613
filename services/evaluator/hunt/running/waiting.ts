import { isOutage, messageOf } from "../../../../libs/errors.ts";
import type { Context } from "../context.ts";
import type { HuntRow } from "../store/hunts.ts";

/** Tells a hunt's watchers, on any replica, what it is waiting for: an embedding in training, or a service that is down. */
export class Waiting {
  readonly #context: Context;
  readonly #id: string;
  #logged = "";

  constructor(context: Context, id: string) {
    this.#context = context;
    this.#id = id;
  }

  /** `hunt` is missing when it could not be read. */
  async on(outage: unknown, hunt: HuntRow | undefined): Promise<void> {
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

  async end(hunt: HuntRow): Promise<void> {
    this.#logged = "";
    await this.#explain(hunt, "");
  }

  async #explain(hunt: HuntRow, reason: string): Promise<void> {
    if (hunt.reason !== reason) await this.#context.hunts.explain(this.#id, this.#context.owner, reason);
  }
}
