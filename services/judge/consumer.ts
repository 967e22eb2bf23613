// Judges the replies on the bus.
import { setMaxListeners } from "node:events";
import { retryOnOutage } from "../../libs/async.ts";
import type { Bus } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { chunks, groupBy } from "../../libs/collections.ts";
import { checkRecord, recordKey, withPart } from "../../libs/domain/record.ts";
import { hasCode, messageOf, unavailable } from "../../libs/errors.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import type { Judge, Progress } from "./judge.ts";
import { readSettings } from "./settings.ts";

/** The most replies that wait for a model in one process. */
const MAX_WAITING = 20_000;
const CASES_PER_CALL = 16;
/** For each batch of replies. The gateway holds a target to its own concurrency. */
const CALLS_AT_ONCE = 8;
/** A resumed hunt's replies can get here before the gateway knows that it runs again. So they wait this long for that. */
const RESUME_MS = 10_000;

interface Waiting {
  record: Record;
  progress: Progress;
}

/**
 * Replies that need a model call wait here and not on the bus, so that a slow model holds up no other hunt. One that
 * is lost, to a crash or a spent budget, is still an open question: it comes again, and its grade is not bought twice.
 */
export class Consumer {
  readonly #bus: Bus;
  readonly #judge: Judge;
  readonly #log: Log;
  /** When each reply last came, by its key. */
  readonly #waiting = new Map<string, number>();
  readonly #stopping = new AbortController();

  constructor(bus: Bus, judge: Judge, log: Log) {
    this.#bus = bus;
    this.#judge = judge;
    this.#log = log;
    setMaxListeners(0, this.#stopping.signal);
  }

  async take(batch: Record[]): Promise<void> {
    for (const record of batch) checkRecord(record, "reply");
    const judged: Record[] = [];
    for (const records of groupBy(batch, ({ huntId, judge }) => JSON.stringify([huntId, judge])).values()) {
      const settings = readSettings(records[0]!.judge);
      const cases = records.map(({ question, reply, round, slot }) => ({
        question: question!,
        reply: reply!,
        place: `${round}/${slot}`,
      }));
      const started = (await this.#judge.start(cases, settings)).map((progress, i) => ({
        record: records[i]!,
        progress,
      }));
      for (const { record, progress } of started)
        if (!progress.call) judged.push(withPart(record, { verdict: progress.verdict! }));
      const waiting = started.filter(({ record, progress }) => progress.call && this.#admit(record));
      if (waiting.length > 0) void this.#finish(waiting);
    }
    if (judged.length > 0) await this.#bus.publish(topics.verdicts, judged);
  }

  stop(): void {
    this.#stopping.abort();
  }

  #admit(record: Record): boolean {
    const known = this.#waiting.has(recordKey(record));
    const fresh = !known && this.#waiting.size < MAX_WAITING;
    if (known || fresh) this.#waiting.set(recordKey(record), Date.now());
    return fresh;
  }

  /** After a failure the rest are let go too. They come again when the hunt is resumed, or has stalled. */
  async #finish(waiting: Waiting[]): Promise<void> {
    const queue = [...chunks(waiting, CASES_PER_CALL)].values();
    let failure: unknown;
    const work = async (): Promise<void> => {
      for (const some of queue) {
        try {
          if (!failure) await retryOnOutage(() => this.#settle(some), this.#stopping.signal);
        } catch (error) {
          failure ??= error;
        }
        for (const { record } of some) this.#waiting.delete(recordKey(record));
      }
    };
    await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
    // A spent budget or a bad key pauses the hunt, which gives the reason itself.
    if (!failure || this.#stopping.signal.aborted || hasCode(failure, "failed_precondition", "aborted")) return;
    this.#log.warn({ hunt: waiting[0]!.record.huntId }, `Replies wait for a model: ${messageOf(failure)}`);
  }

  async #settle(some: Waiting[]): Promise<void> {
    const progress = some.map((each) => each.progress);
    const verdicts = await this.#judge
      .finish(progress, some[0]!.record.huntId, { signal: this.#stopping.signal })
      .catch((error: unknown) => {
        const recent = some.some(({ record }) => Date.now() - this.#waiting.get(recordKey(record))! < RESUME_MS);
        throw hasCode(error, "aborted") && recent ? unavailable("The hunt", error) : error;
      });
    await this.#bus.publish(
      topics.verdicts,
      some.map(({ record }, i) => {
        const { reply } = progress[i]!.given;
        return withPart(reply === record.reply ? record : { ...record, reply }, { verdict: verdicts[i]! });
      }),
    );
  }
}
