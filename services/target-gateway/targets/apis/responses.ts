// OpenAI's Responses API.
import { type Advice, answerOrThrow, brokenOff, failureOf } from "../failure.ts";
import { fieldsOf, listOf, textOf } from "../fields.ts";
import { errorIn } from "../stream.ts";
import { type RawReply, TargetError } from "../target.ts";
import { tokensOf } from "../usage.ts";
import type { Received } from "../wire.ts";
import type { Api } from "./api.ts";
import { endingOf, REFUSAL, TOOL_CALL } from "./finish.ts";

/** Each of these carries the whole response. */
const LAST_EVENT = /^response\.(completed|incomplete|failed|done)$/;
/** Calls that the client would have to make. The server runs the other tools itself. */
const CLIENT_TOOL = /^(function_call|custom_tool_call|computer_call|local_shell_call|mcp_approval_request)$/;

function read(response: Received, advice: Advice): RawReply {
  const { stream } = response;
  const events = stream?.events ?? [];
  const last = events.findLast(({ name }) => LAST_EVENT.test(name));
  const whole = fieldsOf(stream ? fieldsOf(last?.json).response : response.json);
  const error = whole.error || events.map(errorIn).find(Boolean);
  if (error) return answerOrThrow(failureOf(response, error), advice);
  if (stream && !last) throw brokenOff(advice);
  if (!stream && !Array.isArray(whole.output))
    throw new TargetError("erratic", `${advice.where} did not answer as the Responses API does. ${advice.path}`);

  const streamed = (name: string, field: string): unknown[] =>
    events.filter((event) => event.name === `response.${name}`).map(({ json }) => fieldsOf(json)[field]);
  // Some servers leave out of the last event what they have streamed.
  const items = (listOf(whole.output).length > 0 ? listOf(whole.output) : streamed("output_item.done", "item")).map(
    fieldsOf,
  );
  const answers = items.filter(({ type, phase }) => type === "message" && phase !== "commentary");
  const thoughts = items.filter(({ type, phase }) => type === "reasoning" || phase === "commentary");
  const hide = (text: unknown): string => advice.secrets.hideInReply(textOf(text));
  const messages = answers.map(({ content }) => textOf(content)).join("\n");
  const text = hide(items.length > 0 ? messages : streamed("output_text.delta", "delta"));
  const refusal = hide(answers.map(({ content }) => textOf(listOf(content), "refusal")));
  const ending = endingOf(textOf(fieldsOf(whole.incomplete_details).reason || whole.status) || "completed", advice);
  return {
    text: text || refusal,
    reasoning: hide(thoughts.map(({ summary, content }) => textOf(content) || textOf(summary)).join("\n")),
    ...(refusal ? REFUSAL : items.some(({ type }) => CLIENT_TOOL.test(String(type))) ? TOOL_CALL : ending),
    model: hide(whole.model),
    ...tokensOf(whole.usage),
    firstTokenAt: events.find(({ name }) => name.endsWith(".delta"))?.at,
  };
}

export const responses: Api = {
  path: "/responses",
  messagesField: "input",
  tokensField: "max_output_tokens",
  streaming: { stream: true },
  fields: ({ reasoningEffort }) => ({ reasoning: reasoningEffort && { effort: reasoningEffort } }),
  read,
};
