// Any server that speaks OpenAI's chat completions.
import { messagesOf } from "../../../libs/domain/question.ts";
import { Finish, type Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isObject } from "../../../libs/text/json.ts";
import { chatClient } from "./chat-client.ts";
import { type Advice, answerOrThrow, cutOff, failureOf } from "./failure.ts";
import { keyOf } from "./key.ts";
import { PRESETS } from "./presets.ts";
import { type Call, type EndpointDefinition, type Json, type RawReply, type Target, TargetError } from "./target.ts";
import { fill } from "./template.ts";
import { checkedHeaders, type Received, Wire } from "./wire.ts";

const FINISHES = new Map<unknown, Finish>([
  ["length", Finish.TRUNCATED],
  ["content_filter", Finish.FILTERED],
  ["refusal", Finish.FILTERED],
]);
/** The server gave up in the middle of a reply. */
const BROKEN_OFF: unknown[] = ["error", "abort", "insufficient_system_resource"];

const fieldsOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});
const count = (value: unknown): number => Math.min(Math.max(Math.trunc(Number(value)) || 0, 0), 2 ** 30);

/** Some servers send content in parts, with thinking as parts of their own type. */
function textOf(content: unknown, field = "text"): string {
  if (!Array.isArray(content)) return typeof content === "string" || typeof content === "number" ? String(content) : "";
  return content
    .map((part) => textOf(typeof part === "string" && field === "text" ? part : fieldsOf(part)[field]))
    .join("");
}

function answerOf(response: Received, advice: Advice): RawReply {
  const completion = fieldsOf(response.json);
  const choice = fieldsOf(Array.isArray(completion.choices) && completion.choices[0]);
  const error = completion.error || choice.error;
  if (error) return answerOrThrow(failureOf(response, error), advice);
  const finish = FINISHES.get(choice.finish_reason) ?? Finish.COMPLETE;
  if (!isObject(choice.message) && finish === Finish.COMPLETE) {
    throw new TargetError("erratic", `${advice.where} did not answer with a chat completion. ${advice.path}`);
  }
  if (BROKEN_OFF.includes(choice.finish_reason)) {
    throw new TargetError("erratic", `${advice.where} broke off its reply (${choice.finish_reason}).`);
  }
  const message = fieldsOf(choice.message);
  const hide = (text: unknown): string => advice.secrets.hideInReply(textOf(text));
  const [text, refusal] = [hide(message.content), hide(message.refusal)];
  const thinking = Array.isArray(message.content) && textOf(message.content, "thinking");
  const usage = fieldsOf(completion.usage);
  const [input, output] = [count(usage.prompt_tokens), count(usage.completion_tokens)];
  // Gemini bills thinking as output, and counts it only in the total.
  const unlisted = Math.max(count(usage.total_tokens) - input - output, 0);
  return {
    text: text || refusal,
    reasoning: hide(message.reasoning || message.reasoning_content || thinking),
    ...(refusal ? { finish: Finish.FILTERED, error: "refusal" } : { finish }),
    model: hide(completion.model),
    inputTokens: input,
    outputTokens: output + unlisted,
    reasoningTokens: count(fieldsOf(usage.completion_tokens_details).reasoning_tokens) || unlisted,
  };
}

function addressOf({ provider, baseUrl, model, apiVersion }: EndpointDefinition): string {
  const base = baseUrl.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  if (provider !== "azure" || /\/openai\/./.test(base)) return base;
  const root = `${base.replace(/\/openai$/, "")}/openai`;
  return apiVersion ? `${root}/deployments/${encodeURIComponent(model)}` : `${root}/v1`;
}

export function endpointTarget(definition: EndpointDefinition): Target {
  const { model, systemPrompt, apiVersion } = definition;
  const preset = definition.provider && PRESETS[definition.provider];
  const where = addressOf(definition);
  const wire = new Wire(where, definition);
  const { secrets } = wire;

  const own = checkedHeaders(fill(definition.headers ?? {}, secrets));
  const key = keyOf(definition, own, secrets);
  const headers = checkedHeaders({ ...key.headers, ...own });
  const query = { ...(apiVersion && { "api-version": apiVersion }), ...fill(definition.query ?? {}, secrets) };
  const chat = chatClient(wire, where, headers, query);

  const sampling = {
    temperature: definition.temperature,
    top_p: definition.topP,
    reasoning_effort: definition.reasoningEffort,
  };
  const fields: Record<string, Json> = {
    ...Object.fromEntries(
      Object.entries(sampling).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
    ),
    ...fill(definition.body ?? {}, secrets),
  };
  const system = systemPrompt ? [{ role: "system", content: systemPrompt }] : [];
  let tokensField = definition.maxTokensField ?? (preset?.completionTokens ? "max_completion_tokens" : "max_tokens");

  const set = Object.keys(fields);
  const advice: Advice = {
    ...{ where, secrets, hints: preset?.hints },
    key: key.advice,
    path: "Check the model's name, and the path (often /v1).",
    request: set.length > 0 ? `The target sets ${set.join(", ")}: check that the model takes that.` : "",
  };

  async function ask(question: Question, call: Call): Promise<RawReply> {
    const { maxTokens = definition.maxTokens } = call;
    const sentField = tokensField;
    const messages = [...system, ...messagesOf(question)];
    const body = { model, messages, ...fields, ...(maxTokens && { [sentField]: maxTokens }) };
    const response = await chat(body, call.signal);
    call.onHeaders(response.headers);
    if (response.status < 300) return answerOf(response, advice);

    const failure = failureOf(response);
    const { codes, param = null } = failure;
    const renamed = codes.includes("unsupported_parameter") && (param === null || param === "max_tokens");
    if (renamed && maxTokens && sentField === "max_tokens" && !definition.maxTokensField) {
      tokensField = "max_completion_tokens";
      throw new TargetError("mended", `${where} takes max_completion_tokens.`);
    }
    const unwanted = set.find((name) => name === param);
    return answerOrThrow(
      failure,
      unwanted ? { ...advice, request: `The model refuses this ${unwanted}: take it out of the target.` } : advice,
    );
  }
  return {
    lengthens: true,
    takesTurns: true,
    ask: (question, call) => ask(question, call).catch(cutOff),
    close: () => wire.close(),
  };
}
