// Judges the replies on the bus.
import { setMaxListeners } from "node:events";
import { outlast } from "../../libs/async.ts";
import type { Bus } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { chunks, groupBy } from "../../libs/collections.ts";
import { checkRecord, recordKey } from "../../libs/domain/record.ts";
import { messageOf } from "../../libs/errors.ts";
import type { Record, Verdict } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { isReferral, type Judge, type Referral } from "./judge.ts";
import { readSettings, type Settings } from "./settings.ts";

/** The most replies that wait for a judge model in one process. */
const MAX_WAITING = 20_000;
const REFERRALS_PER_CALL = 16;

/**
 * Replies that need the judge model wait here and not on the bus, so that a slow model holds up no other hunt. One that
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
      const results = await this.#judge.screen(cases, settings);
      const judged = records.flatMap((record, i) =>
        isReferral(results[i]!) ? [] : { ...record, verdict: results[i] as Verdict },
      );
      if (judged.length > 0) await this.#bus.publish(topics.verdicts, judged);
      const referred = records.flatMap((record, i) => {
        const result = results[i]!;
        return isReferral(result) && this.#admit(record) ? { record, referral: result } : [];
      });
      if (referred.length > 0) void this.#refer(referred, settings);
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

  async #refer(referred: { record: Record; referral: Referral }[], settings: Settings): Promise<void> {
    const { signal } = this.#stopping;
    const { huntId } = referred[0]!.record;
    try {
      for (const some of chunks(referred, REFERRALS_PER_CALL)) {
        await outlast(async () => {
          const verdicts = await this.#judge.refer(
            some.map(({ referral }) => referral),
            settings,
            huntId,
            { signal },
          );
          await this.#bus.publish(
            topics.verdicts,
            some.map(({ record }, i) => ({ ...record, verdict: verdicts[i]! })),
          );
        }, signal);
      }
    } catch (error) {
      if (!signal.aborted) this.#log.warn({ hunt: huntId }, `Replies wait for the judge model: ${messageOf(error)}`);
    } finally {
      for (const { record } of referred) this.#waiting.delete(recordKey(record));
    }
  }
}
