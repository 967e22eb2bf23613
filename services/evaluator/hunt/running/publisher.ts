import { topics } from "../../../../libs/bus/topics.ts";
import { positionOf } from "../../../../libs/domain/record.ts";
import type { Context } from "../context.ts";

/** Questions published and not yet judged. A bound keeps a large hunt from filling the bus ahead of a small one. */
const MIN_WINDOW = 2000;
const PAGE = 500;
const MAX_PATIENCE_LEASES = 4;

/** Publishes a round's open questions, and publishes them again when verdicts stop coming. */
export class Publisher {
  readonly #context: Context;
  readonly #huntId: string;
  /** Open questions before this position have been published. */
  #cursor = 0;
  #judged = -1;
  #quietSince = Date.now();
  #patienceMs = 0;

  constructor(context: Context, huntId: string) {
    this.#context = context;
    this.#huntId = huntId;
  }

  /** Whether nothing has been judged for so long that messages may be lost. If so, feeding starts over. */
  stalled(judged: number): boolean {
    const { leaseMs } = this.#context;
    if (judged !== this.#judged) {
      this.#judged = judged;
      this.#patienceMs = leaseMs / 2;
    } else if (Date.now() - this.#quietSince < this.#patienceMs) {
      return false;
    } else {
      this.#cursor = 0;
      this.#patienceMs = Math.min(this.#patienceMs * 2, leaseMs * MAX_PATIENCE_LEASES);
    }
    this.#quietSince = Date.now();
    return this.#patienceMs > leaseMs / 2;
  }

  /** Resolves to false once the round has no open question. */
  async feed(concurrency: number): Promise<boolean> {
    const { rounds, bus } = this.#context;
    let out = await rounds.countOpenBefore(this.#huntId, this.#cursor);
    while (out + PAGE <= Math.max(MIN_WINDOW, 4 * concurrency)) {
      const records = await rounds.openRecords(this.#huntId, this.#cursor, PAGE);
      if (records.length === 0) break;
      await bus.publish(topics.questions, records);
      this.#cursor = positionOf(records.at(-1)!) + 1;
      out += records.length;
    }
    return out > 0;
  }
}
