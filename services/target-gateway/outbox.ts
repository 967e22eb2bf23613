import { sleep } from "../../libs/async.ts";
import type { Bus } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { messageOf } from "../../libs/errors.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Log } from "../../libs/telemetry/log.ts";

/** Replies gather for this long, so that they travel in batches. */
const LINGER_MS = 25;

/** Publishes stored replies. A failure loses nothing: the evaluator sends their questions again. */
export class Outbox {
  readonly #bus: Bus;
  readonly #log: Log;
  #waiting: Record[] = [];
  #sending: Promise<void> | undefined;

  constructor(bus: Bus, log: Log) {
    this.#bus = bus;
    this.#log = log;
  }

  add(records: Record[]): void {
    this.#waiting = this.#waiting.concat(records);
    this.#sending ??= this.#send();
  }

  async flushed(): Promise<void> {
    await this.#sending;
  }

  async #send(): Promise<void> {
    do {
      await sleep(LINGER_MS);
      await this.#bus
        .publish(topics.replies, this.#waiting.splice(0))
        .catch((error: unknown) => this.#log.warn({}, messageOf(error)));
    } while (this.#waiting.length > 0);
    this.#sending = undefined;
  }
}
