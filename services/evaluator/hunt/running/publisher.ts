import { topics } from "../../../../libs/bus/topics.ts";
import { positionOf } from "../../../../libs/domain/record.ts";
import type { Context } from "../context.ts";

/** Questions published and not yet judged. A bound keeps a large hunt from filling the bus ahead of a small one. */
const MIN_WINDOW = 2000;
const PAGE = 500;
const MAX_PATIENCE_LEASES = 4;
/** How many questions are sent again to find out whether a hunt that has stalled can go on. */
const PROBE = 10;

/** Publishes a round's open questions, and publishes them again when verdicts stop coming. */
export class Publisher {
  /** Feeding has nothing to do until the hunt has this many verdicts. */
  feedAt = 0;
  readonly #context: Context;
  readonly #huntId: string;
  /** Open questions before this position have been published. */
  #cursor = 0;
  #exhausted = false;
  /** The hunt's count of verdicts once all that is published has been judged. */
  #judgedAtEnd = 0;
  #judged = -1;
  #quietSince = Date.now();
  #patienceMs = 0;
  /** Whether a probe is out. */
  #probing = false;

  constructor(context: Context, huntId: string) {
    this.#context = context;
    this.#huntId = huntId;
  }

  /** Questions that are published and have no verdict. */
  get out(): number {
    return this.#judgedAtEnd - this.#judged;
  }

  /** How long until nothing has been judged for so long that messages may be lost. */
  get patienceLeftMs(): number {
    return this.#quietSince + this.#patienceMs - Date.now();
  }

  /** Takes the hunt's count of verdicts. The first verdict after a probe starts the feeding over. */
  note(judged: number): void {
    if (judged <= this.#judged) return;
    [this.#judged, this.#quietSince, this.#patienceMs] = [judged, Date.now(), this.#context.leaseMs / 2];
    if (this.#probing) [this.#probing, this.#cursor, this.#exhausted, this.feedAt] = [false, 0, false, 0];
  }

  backOff(): void {
    this.#quietSince = Date.now();
    this.#patienceMs = Math.min(this.#patienceMs * 2, this.#context.leaseMs * MAX_PATIENCE_LEASES);
  }

  /** Sends only a few questions again, since more would pile up in front of a service that is down. */
  async probe(): Promise<void> {
    const { rounds, bus } = this.#context;
    [this.#probing, this.feedAt] = [true, this.#judged + 1];
    await bus.publish(topics.questions, await rounds.openRecords(this.#huntId, 0, PROBE));
  }

  /** Resolves to false once the round has no open question. */
  async feed(concurrency: number): Promise<boolean> {
    const { rounds, bus } = this.#context;
    const most = Math.max(MIN_WINDOW, 4 * concurrency) - PAGE;
    let out = this.#cursor > 0 ? await rounds.countOpenBefore(this.#huntId, this.#cursor) : 0;
    while (!this.#exhausted && out <= most) {
      const records = await rounds.openRecords(this.#huntId, this.#cursor, PAGE);
      if (records.length > 0) {
        await bus.publish(topics.questions, records);
        this.#cursor = positionOf(records.at(-1)!) + 1;
      }
      this.#exhausted = records.length < PAGE;
      out += records.length;
    }
    // Verdicts that came during the count make both figures too low, never too high, so the runner never oversleeps.
    this.#judgedAtEnd = this.#judged + out;
    this.feedAt = this.#probing ? this.#judged + 1 : this.#judgedAtEnd - (this.#exhausted ? 0 : most);
    return out > 0;
  }
}
