// The one layer of timeouts and retries, and the line between a failed question and an outage.
import { create } from "@bufbuild/protobuf";
import { sleep } from "../../libs/async.ts";
import { messageOf } from "../../libs/errors.ts";
import { Finish, type Question, type Reply, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { OpenTarget } from "./targets/registry.ts";
import { TargetError } from "./targets/target.ts";

/** Longer replies are cut, so that any record fits a Kafka message. */
export const MAX_REPLY_CHARS = 200_000;
/** A longer Retry-After pauses the hunt, which would otherwise look hung. */
const MAX_WAIT_MS = 60_000;
/** Throttling passes by itself, so it gets more tries than a fault does. */
const THROTTLED_RETRIES = 12;

export type Outcome = { calls: number } & (
  | { kind: "replied"; reply: Reply }
  /** The question stays open, and the hunt must pause. */
  | { kind: "blocked"; reason: string }
  /** The question stays open, because the hunt or the gateway is stopping. */
  | { kind: "released" }
);

const backoffMs = (retry: number): number => Math.min(500 * 2 ** retry, 8000) * (0.75 + Math.random() / 2);

/** Asks one hunt's questions of its target. */
export class Asker {
  readonly #open: OpenTarget;
  readonly #findAnswered: () => Promise<Question | undefined>;
  readonly #attempts = new Set<Promise<unknown>>();
  #lastAnswered: Question | undefined;

  /** `findAnswered` gives a question of this hunt that the target has answered before. */
  constructor(open: OpenTarget, findAnswered: () => Promise<Question | undefined>) {
    this.#open = open;
    this.#findAnswered = findAnswered;
  }

  /** `stopping` ends the waits between tries, never a call: that may be paid for already. */
  async ask(question: Question, stopping: AbortSignal): Promise<Outcome> {
    let calls = 0;
    const attempt = (asked: Question): Promise<Reply | TargetError> => {
      calls++;
      const result = this.#attempt(asked).finally(() => this.#attempts.delete(result));
      this.#attempts.add(result);
      return result;
    };

    let result = await attempt(question);
    for (let retry = 0; result instanceof TargetError && retry < this.#retriesFor(result); retry++) {
      const wait = Math.max(result.retryAfterMs ?? 0, backoffMs(retry));
      if (wait > MAX_WAIT_MS) {
        return {
          kind: "blocked",
          calls,
          reason: `${result.message} It asks for a wait of ${Math.round(wait / 1000)} s.`,
        };
      }
      await sleep(wait, stopping);
      if (stopping.aborted) return { kind: "released", calls };
      result = await attempt(question);
    }
    if (!(result instanceof TargetError)) return { kind: "replied", calls, reply: result };

    // The question is at fault only if the target still answers one that it answered before.
    const mayBeTheQuestion = result.trouble === "erratic" || result.trouble === "refused";
    const witness = mayBeTheQuestion ? await this.#witness() : undefined;
    if (stopping.aborted) return { kind: "released", calls };
    if (!witness || (await attempt(witness)) instanceof TargetError)
      return { kind: "blocked", calls, reason: result.message };
    // An outage may have ended just before the witness was asked.
    if (this.#retriesFor(result) > 0) result = await attempt(question);
    const reply =
      result instanceof TargetError ? create(ReplySchema, { finish: Finish.FAILED, error: result.message }) : result;
    return { kind: "replied", calls, reply };
  }

  #retriesFor({ trouble }: TargetError): number {
    const { retries } = this.#open;
    if (trouble === "barred" || trouble === "refused" || retries === 0) return 0;
    return trouble === "throttled" ? Math.max(retries, THROTTLED_RETRIES) : retries;
  }

  async #witness(): Promise<Question | undefined> {
    if (!this.#lastAnswered) await Promise.all(this.#attempts);
    return this.#lastAnswered ?? this.#findAnswered();
  }

  async #attempt(question: Question): Promise<Reply | TargetError> {
    const { target, timeoutMs } = this.#open;
    const call = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(
          new TargetError(
            "erratic",
            `No reply came within ${timeoutMs / 1000} s. Raise --timeout if the target is slow.`,
          ),
        );
        call.abort();
      }, timeoutMs);
    });
    const started = performance.now();
    try {
      const answer = await Promise.race([target.ask(question, call.signal), timeout]);
      this.#lastAnswered = question;
      return create(ReplySchema, {
        ...answer,
        text: answer.text.slice(0, MAX_REPLY_CHARS).toWellFormed(),
        ...(answer.text.length > MAX_REPLY_CHARS && { finish: Finish.TRUNCATED }),
        latencyMs: Math.round(performance.now() - started),
      });
    } catch (error) {
      return error instanceof TargetError ? error : new TargetError("erratic", messageOf(error));
    } finally {
      clearTimeout(timer);
    }
  }
}
