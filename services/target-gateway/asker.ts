// Retries calls to a target (no other layer does), and decides whether a failure is the question's or an outage.
import { create } from "@bufbuild/protobuf";
import { sleep } from "../../libs/async.ts";
import { isOutage, messageOf } from "../../libs/errors.ts";
import { Finish, type Question, type Reply, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { callTarget } from "./call.ts";
import { MAX_WAIT_MS } from "./limits/allowance.ts";
import type { Sharer } from "./limits/fairness.ts";
import type { Meter } from "./spending/account.ts";
import { whyUncounted, whyUnpriced } from "./spending/known-cost.ts";
import { promptTokens } from "./spending/price.ts";
import type { OpenTarget } from "./targets/registry.ts";
import { type Cause, TargetError } from "./targets/target.ts";

const DEFAULT_RETRIES = 3;
/** Rate limiting ends by itself, so it gets more retries than other errors. */
const THROTTLED_RETRIES = 30;
/** A per-minute rate limit cannot block every call for longer than this. */
const THROTTLED_MS = 65_000;
/** A reply that ran out of tokens is retried with its limit multiplied by the first, and at least the second. */
const [LONGER_TIMES, LONGER_TOKENS] = [4, 1024];

export type CallResult =
  | { kind: "replied"; reply: Reply }
  /** The question stays open, and the hunt must pause. */
  | { kind: "blocked"; reason: string; cause: Cause }
  /** The question stays open, because the hunt or the gateway is stopping, or the store is down. */
  | { kind: "released" };

class Released extends Error {}

export function outcomeOfError(error: unknown): CallResult {
  if (error instanceof Released || isOutage(error)) return { kind: "released" };
  return { kind: "blocked", reason: messageOf(error), cause: error instanceof TargetError ? error.pause : "other" };
}

const backoffMs = (retry: number): number => Math.min(500 * 2 ** retry, 8000) * (0.75 + Math.random() / 2);

/** The later reply, with the earlier one's tokens and cost added. */
const withUseOf = (earlier: Reply, later: Reply): Reply => ({
  ...later,
  inputTokens: earlier.inputTokens + later.inputTokens,
  outputTokens: earlier.outputTokens + later.outputTokens,
  reasoningTokens: earlier.reasoningTokens + later.reasoningTokens,
  ...(later.cost !== undefined && { cost: earlier.cost! + later.cost }),
});

export interface AskerDependencies {
  open: OpenTarget;
  sharer: Sharer;
  meter: Meter;
  /** Aborts the waits between retries, but never a call in flight, which may be paid for already. */
  stopping: AbortSignal;
  /** Gives a question that the target has answered before. */
  findAnswered(): Promise<Question | undefined>;
}

export class Asker {
  readonly #deps: AskerDependencies;
  readonly #retries: number;
  readonly #calls = new Set<Promise<unknown>>();
  #lastAnswered: Question | undefined;
  #answeredAt = 0;
  /** Why the cost is unknown, while no reply has reported its tokens. Empty once one has. */
  #uncounted: string | undefined;

  constructor(deps: AskerDependencies) {
    this.#deps = deps;
    this.#retries = deps.open.definition.retries ?? DEFAULT_RETRIES;
  }

  async ask(question: Question): Promise<CallResult> {
    try {
      return { kind: "replied", reply: await this.#reply(question) };
    } catch (error) {
      // Wait for calls in flight: a command exits soon after its hunt pauses, and would lose paid replies.
      await Promise.all(this.#calls);
      return outcomeOfError(error);
    }
  }

  async #reply(question: Question): Promise<Reply> {
    const { target, definition } = this.#deps.open;
    const first = await this.#persist(question);
    if (first instanceof TargetError) return this.#blame(question, first);
    const unanswered = first.finish === Finish.TRUNCATED && !first.text.trim() && !first.error;
    if (!unanswered || !target.lengthens || this.#retries === 0) return first;
    const maxTokens = Math.max(LONGER_TIMES * (definition.maxTokens ?? first.outputTokens), LONGER_TOKENS);
    const second = await this.#persist(question, maxTokens);
    if (!(second instanceof TargetError)) return withUseOf(first, second);
    // The longer reply may be more than the model allows, or than fits the timeout.
    if (second.kind !== "refused") await this.#ruleOutOutage(second);
    return first;
  }

  /** Tries until a reply comes, or until more tries would not help. */
  async #persist(question: Question, maxTokens?: number): Promise<Reply | TargetError> {
    const tries = { throttled: 0, failed: 0 };
    let throttledSince = Number.POSITIVE_INFINITY;
    for (;;) {
      const result = await this.#attempt(question, maxTokens);
      if (!(result instanceof TargetError)) return result;
      const { kind, retryAfterMs = 0, message } = result;
      if (kind === "mended") continue;
      if (kind === "barred" || kind === "refused") return result;
      if (retryAfterMs > MAX_WAIT_MS)
        throw new TargetError("barred", `${message} It asks for a wait of ${Math.round(retryAfterMs / 1000)} s.`, {
          pause: result.pause,
        });
      if (kind === "throttled") {
        throttledSince = Math.min(throttledSince, performance.now());
        const hopeless = performance.now() - Math.max(throttledSince, this.#answeredAt) > THROTTLED_MS;
        if (hopeless || this.#retries === 0 || tries.throttled >= THROTTLED_RETRIES) return result;
        await sleep(retryAfterMs || backoffMs(tries.throttled), this.#deps.stopping);
        tries.throttled++;
      } else {
        if (tries.failed >= this.#retries) return result;
        await sleep(Math.max(retryAfterMs, backoffMs(tries.failed++)), this.#deps.stopping);
      }
    }
  }

  async #blame(question: Question, error: TargetError): Promise<Reply> {
    await this.#ruleOutOutage(error);
    // Try once more: an outage may have ended just before the known-good question was sent.
    const last = error.kind === "erratic" && this.#retries > 0 ? await this.#patiently(question) : error;
    if (!(last instanceof TargetError)) return last;
    if (last.kind !== "erratic" && last.kind !== "refused") throw last;
    return create(ReplySchema, { finish: Finish.FAILED, error: last.message });
  }

  /** To tell an outage from one bad question, sends one that worked before. Throws `error` if that fails too. */
  async #ruleOutOutage(error: TargetError): Promise<void> {
    if (error.kind !== "erratic" && error.kind !== "refused") throw error;
    if (!this.#lastAnswered) await Promise.all(this.#calls);
    const knownGood = this.#lastAnswered ?? (await this.#deps.findAnswered());
    if (!knownGood || (await this.#patiently(knownGood)) instanceof TargetError) throw error;
  }

  /** One attempt, not counting any that are rate limited. */
  async #patiently(question: Question): Promise<Reply | TargetError> {
    const result = await this.#attempt(question);
    const passing = result instanceof TargetError && (result.kind === "throttled" || result.kind === "mended");
    return passing ? this.#persist(question) : result;
  }

  async #attempt(question: Question, maxTokens?: number): Promise<Reply | TargetError> {
    const { open, sharer, meter, stopping } = this.#deps;
    const unpriced = meter.budget?.cost !== undefined && (whyUnpriced(open.name, open.definition) ?? this.#uncounted);
    if (unpriced) throw new TargetError("barred", unpriced);
    const turn = await open.pacer.turn(
      promptTokens(open.definition, question.prompt, question.turns),
      stopping,
      sharer,
    );
    if (!turn) throw new Released();
    const spent = await meter.admit();
    if (spent) throw new TargetError("barred", spent, { pause: "budget" });
    const call = callTarget(open, question, { turn, meter, maxTokens });
    this.#calls.add(call);
    const result = await call;
    this.#calls.delete(call);
    if (result instanceof TargetError) return result;
    [this.#lastAnswered, this.#answeredAt] = [question, performance.now()];
    if (result.inputTokens + result.outputTokens > 0) this.#uncounted = "";
    this.#uncounted ??= whyUncounted(open.name, open.definition, result);
    return result;
  }
}
