// OpenAI's chat completions, which most servers speak.
import { Finish } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isObject } from "../../../../libs/text/json.ts";
import { type Advice, answerOrThrow, brokenOff, failureOf } from "../failure.ts";
import { fieldsOf, listOf, textOf } from "../fields.ts";
import { errorIn } from "../stream.ts";
import { type RawReply, TargetError } from "../target.ts";
import { mostTokens } from "../usage.ts";
import type { Received } from "../wire.ts";
import type { Api } from "./api.ts";
import { endingOf, REFUSAL, TOOL_CALL } from "./finish.ts";

/** What a whole completion, or one chunk of a streamed one, says in its first choice. */
function partOf(json: unknown, at: number) {
  const { choices, error, model, usage, x_groq } = fieldsOf(json);
  const choice = fieldsOf(listOf(choices).find((each) => !fieldsOf(each).index));
  const message = choice.delta ?? choice.message;
  const { content, refusal, reasoning, reasoning_content, function_call, tool_calls } = fieldsOf(message);
  return {
    ...{ at, model, error: error || choice.error, usage: usage ?? choice.usage ?? fieldsOf(x_groq).usage },
    ...{ hasMessage: isObject(message), isWhole: !choice.delta && isObject(message) },
    ...{ text: textOf(content), refusal: textOf(refusal), reason: textOf(choice.finish_reason) },
    reasoning: textOf(reasoning || reasoning_content) || (Array.isArray(content) ? textOf(content, "thinking") : ""),
    callsTool: Boolean(function_call) || listOf(tool_calls).length > 0,
  };
}

function read(response: Received, advice: Advice): RawReply {
  const { stream, json } = response;
  const parts = stream?.events.map((event) => partOf(event.json, event.at)) ?? [partOf(json, 0)];
  const error = parts.find((part) => part.error)?.error ?? stream?.events.map(errorIn).find(Boolean);
  if (error) return answerOrThrow(failureOf(response, error), advice);

  const reason = parts.findLast((part) => part.reason)?.reason;
  const whole = parts.findLast((part) => part.isWhole && part.text);
  const ended = reason || stream?.events.some(({ data }) => data.trim() === "[DONE]") || (whole && parts.length === 1);
  if (stream && !ended) throw brokenOff(advice);
  const ending = endingOf(reason ?? "stop", advice);
  if (!parts.some((part) => part.hasMessage) && ending.finish !== Finish.FILTERED && ending.finish !== Finish.TRUNCATED)
    throw new TargetError("erratic", `${advice.where} did not answer with a chat completion. ${advice.path}`);

  const hide = (text: unknown): string => advice.secrets.hideInReply(textOf(text));
  const joined = (field: "text" | "refusal" | "reasoning"): string => hide(parts.map((part) => part[field]));
  const refusal = joined("refusal");
  // A stream may end with the whole message, after its deltas.
  const deltas = parts.filter((part) => !part.isWhole).map((part) => part.text);
  const text = whole && deltas.some(Boolean) ? hide(whole.text) : joined("text");
  return {
    text: text || refusal,
    reasoning: joined("reasoning"),
    ...(refusal ? REFUSAL : parts.some((part) => part.callsTool) ? TOOL_CALL : ending),
    model: hide(parts.find((part) => part.model)?.model),
    ...mostTokens(parts.map((part) => part.usage)),
    firstTokenAt: stream && parts.find((part) => part.text || part.reasoning || part.refusal)?.at,
  };
}

export const chat: Api = {
  path: "/chat/completions",
  messagesField: "messages",
  streaming: { stream: true, stream_options: { include_usage: true } },
  fields: ({ reasoningEffort }) => ({ reasoning_effort: reasoningEffort }),
  read,
};
