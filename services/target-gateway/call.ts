import { messageOf, quote } from "../../libs/errors.ts";
import type { Question, Reply } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Finish } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { inChatSpan, replyAttributes } from "../../libs/telemetry/gen-ai.ts";
import { count, observe } from "../../libs/telemetry/metrics.ts";
import { markFailed } from "../../libs/telemetry/tracing.ts";
import { isErrorText } from "../../libs/text/error-text.ts";
import type { Turn } from "./limits/pacer.ts";
import { replyOf } from "./reply.ts";
import type { Meter } from "./spending/account.ts";
import { costOf, promptTokens, tokensIn } from "./spending/price.ts";
import { timed } from "./spending/spend.ts";
import type { OpenTarget } from "./targets/registry.ts";
import { type Call, type RawReply, TargetError } from "./targets/target.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;

function askInTime(
  { target, definition }: OpenTarget,
  question: Question,
  call: Omit<Call, "signal">,
): Promise<RawReply> {
  const { timeout = DEFAULT_TIMEOUT_SECONDS } = definition;
  const abort = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      const message = `No reply came within ${timeout} s. Raise --timeout-seconds if the target is slow.`;
      reject(new TargetError("erratic", message, { billed: true }));
      abort.abort();
    }, timeout * 1000);
    target
      .ask(question, { ...call, signal: abort.signal })
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

export interface CallPermit {
  turn: Turn;
  meter: Meter;
  maxTokens: number | undefined;
}

/** Creates a target's series at 0, so that Prometheus's rate() sees their first increase. */
export function startCounting(target: string): void {
  for (const outcome of ["replied", "throttled", "failed"]) count("target_calls_total", { target, outcome }, 0);
  for (const type of ["input", "output"]) count("target_tokens_total", { target, type }, 0);
  count("target_cost_total", { target }, 0);
}

export const callTarget = (open: OpenTarget, question: Question, permit: CallPermit): Promise<Reply | TargetError> =>
  inChatSpan({ ...open.chat, maxTokens: permit.maxTokens ?? open.definition.maxTokens }, async (span) => {
    const result = await meteredCall(open, question, permit);
    const kind = result instanceof TargetError ? result.kind : undefined;
    const outcome = !kind ? "replied" : kind === "throttled" ? kind : "failed";
    count("target_calls_total", { target: open.name, outcome });
    if (span && result instanceof TargetError) markFailed(span, result.kind);
    else span?.setAttributes(replyAttributes(result as Reply));
    return result;
  });

async function meteredCall(open: OpenTarget, question: Question, permit: CallPermit): Promise<Reply | TargetError> {
  const { turn, meter, maxTokens } = permit;
  const started = performance.now();
  let answer: RawReply;
  try {
    answer = await askInTime(open, question, { maxTokens, onHeaders: turn.onHeaders });
  } catch (error) {
    if (!(error instanceof TargetError)) return new TargetError("erratic", messageOf(error));
    if (error.kind === "throttled") {
      turn.refused(error.retryAfterMs);
      meter.add({ throttledCalls: 1 });
    }
    if (error.billed) {
      charge(
        open,
        permit,
        promptTokens(open.definition, question.prompt, question.turns),
        maxTokens ?? open.definition.maxTokens ?? 0,
      );
      meter.add({ estimatedCalls: 1 });
    }
    return error;
  }
  const reply = replyOf(answer, started);
  // Estimate the tokens if the provider reports none, so that a budget still applies.
  const counted = reply.inputTokens + reply.outputTokens > 0;
  const inputTokens = counted ? reply.inputTokens : promptTokens(open.definition, question.prompt, question.turns);
  const outputTokens = counted ? reply.outputTokens : tokensIn(reply.text) + tokensIn(reply.reasoning);
  reply.cost = charge(open, permit, inputTokens, outputTokens);
  meter.add({
    ...{ reasoningTokens: reply.reasoningTokens, estimatedCalls: Number(!counted) },
    ...timed(reply.latencyMs),
    ...(reply.firstTokenMs !== undefined && { firstToken: timed(reply.firstTokenMs) }),
    models: reply.model ? [reply.model] : [],
  });
  observe("target_call_duration_seconds", { target: open.name }, reply.latencyMs / 1000);
  if (reply.firstTokenMs !== undefined)
    observe("target_first_token_seconds", { target: open.name }, reply.firstTokenMs / 1000);
  // An application may report its own outage with status 200, in place of the answer.
  if (reply.finish !== Finish.FILTERED && isErrorText(reply.text, question))
    return new TargetError("erratic", `The target answered with an error message: ${quote(reply.text)}.`);
  return reply;
}

function charge(
  { name: target, definition }: OpenTarget,
  { turn, meter }: CallPermit,
  inputTokens: number,
  outputTokens: number,
): number | undefined {
  const cost = costOf(definition, 1, inputTokens, outputTokens);
  turn.used(inputTokens + outputTokens);
  meter.add({ inputTokens, outputTokens, ...(cost === undefined ? { unpricedCalls: 1 } : { pricedCalls: 1, cost }) });
  count("target_tokens_total", { target, type: "input" }, inputTokens);
  count("target_tokens_total", { target, type: "output" }, outputTokens);
  if (cost !== undefined) count("target_cost_total", { target }, cost);
  return cost;
}
