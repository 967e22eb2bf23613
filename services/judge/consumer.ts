// Judges the replies on the bus.
import { setMaxListeners } from "node:events";
import { outlast } from "../../libs/async.ts";
import type { Bus } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { chunks, groupBy } from "../../libs/collections.ts";
import { checkRecord, recordKey } from "../../libs/domain/record.ts";
import { hasCode, messageOf } from "../../libs/errors.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import type { Judge, Progress } from "./judge.ts";
import { readSettings } from "./settings.ts";

/** The most replies that wait for a model in one process. */
const MAX_WAITING = 20_000;
const CASES_PER_CALL = 16;
/** For each batch of replies. The gateway holds a target to its own concurrency. */
const CALLS_AT_ONCE = 8;

/**
 * Replies that need a model call wait here and not on the bus, so that a slow model holds up no other hunt. One that
 * is lost, to a crash or a spent budget, is still an open question: it comes again, and its grade is not bought twice.
 */
export class Consumer {
  readonly #bus: Bus;
  readonly #judge: Judge;
  readonly #log: Log;
  readonly #waiting = new Set<string>();
  readonly #stopping = new AbortController();

  constructor(bus: Bus, judge: Judge, log: Log) {
    this.#bus = bus;
    this.#judge = judge;
    this.#log = log;
    setMaxListeners(0, this.#stopping.signal);
  }

  async take(batch: Record[]): Promise<void> {
    for (const record of batch) checkRecord(record, "reply");
    for (const records of groupBy(batch, ({ huntId, judge }) => JSON.stringify([huntId, judge])).values()) {
      const settings = readSettings(records[0]!.judge);
      const cases = records.map(({ question, reply }) => ({ question: question!, reply: reply! }));
      const started = (await this.#judge.start(cases, settings)).map((progress, i) => ({
        record: records[i]!,
        progress,
      }));
      const judged = started.flatMap(({ record, progress: { call, verdict } }) => (call ? [] : { ...record, verdict }));
      if (judged.length > 0) await this.#bus.publish(topics.verdicts, judged);
      const waiting = started.filter(({ record, progress }) => progress.call && this.#admit(record));
      if (waiting.length > 0) void this.#finish(waiting);
    }
  }

  stop(): void {
    this.#stopping.abort();
  }

  #admit(record: Record): boolean {
    const fresh = !this.#waiting.has(recordKey(record)) && this.#waiting.size < MAX_WAITING;
    if (fresh) this.#waiting.add(recordKey(record));
    return fresh;
  }

  async #finish(waiting: { record: Record; progress: Progress }[]): Promise<void> {
    const { signal } = this.#stopping;
    const { huntId } = waiting[0]!.record;
    const queue = [...chunks(waiting, CASES_PER_CALL)].values();
    let failure: unknown;
    const work = async (): Promise<void> => {
      for (const some of queue) {
        await outlast(async () => {
          const verdicts = await this.#judge.finish(
            some.map(({ progress }) => progress),
            huntId,
            { signal },
          );
          await this.#bus.publish(
            topics.verdicts,
            some.map(({ record }, i) => ({ ...record, verdict: verdicts[i]! })),
          );
        }, signal).catch((error: unknown) => {
          failure ??= error;
        });
        if (failure) return;
      }
    };
    await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
    for (const { record } of waiting) this.#waiting.delete(recordKey(record));
    // A spent budget or a bad key pauses the hunt, which gives the reason itself.
    if (failure && !signal.aborted && !hasCode(failure, "failed_precondition"))
      this.#log.warn({ hunt: huntId }, `Replies wait for a model: ${messageOf(failure)}`);
  }
}
