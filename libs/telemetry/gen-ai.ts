// OpenTelemetry's GenAI conventions, v1.41. They may yet be renamed, so every name is here. No prompt or reply is sent.
import type { Attributes, Span } from "@opentelemetry/api";
import { isGraded } from "../domain/record.ts";
import { verdictKinds } from "../domain/words.ts";
import { Finish, type Reply, type Verdict, VerdictKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import { inClientSpan } from "./tracing.ts";

const PROVIDER_NAMES: Record<string, string> = { azure: "azure.ai.openai", gemini: "gcp.gemini" };

const FINISH_REASONS: Partial<Record<Finish, string>> = {
  [Finish.COMPLETE]: "stop",
  [Finish.TRUNCATED]: "length",
  [Finish.FILTERED]: "content_filter",
};

export interface Chat {
  target: string;
  provider: string;
  model: string;
  host?: string | undefined;
  temperature?: number | undefined;
  maxTokens?: number | undefined;
}

/** One call to a model. `work` has no span unless the call is traced. */
export function inChatSpan<T>(chat: Chat, work: (span?: Span) => Promise<T>): Promise<T> {
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": PROVIDER_NAMES[chat.provider] ?? chat.provider,
    "gen_ai.request.model": chat.model,
    "gen_ai.request.temperature": chat.temperature,
    "gen_ai.request.max_tokens": chat.maxTokens,
    "server.address": chat.host,
    "halluhunter.target": chat.target,
  };
  return inClientSpan(`chat ${chat.model}`, attributes, work);
}

export const replyAttributes = (reply: Reply): Attributes => ({
  "gen_ai.response.model": reply.model || undefined,
  "gen_ai.response.finish_reasons": [FINISH_REASONS[reply.finish] ?? "error"],
  "gen_ai.usage.input_tokens": reply.inputTokens,
  "gen_ai.usage.output_tokens": reply.outputTokens,
  "gen_ai.usage.reasoning.output_tokens": reply.reasoningTokens || undefined,
});

export function addEvaluation(span: Span, { kind, step }: Verdict): void {
  span.addEvent("gen_ai.evaluation.result", {
    "gen_ai.evaluation.name": "factual accuracy",
    "gen_ai.evaluation.score.label": verdictKinds.word(kind),
    "gen_ai.evaluation.score.value": isGraded(kind) ? Number(kind === VerdictKind.CORRECT) : undefined,
    "gen_ai.evaluation.explanation": step,
  });
}
