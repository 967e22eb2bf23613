// Any server that speaks OpenAI's chat completions or its Responses API.
import { messagesOf } from "../../../libs/domain/question.ts";
import type { Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { chat } from "./apis/chat.ts";
import { responses } from "./apis/responses.ts";
import { chatClient } from "./chat-client.ts";
import { type Advice, answerOrThrow, cutOff, type Failure, failureOf } from "./failure.ts";
import { credentialsOf, keyOf } from "./key.ts";
import { presetOf } from "./presets.ts";
import { type Call, type EndpointDefinition, type Json, type RawReply, type Target, TargetError } from "./target.ts";
import { fill } from "./template.ts";
import { checkedHeaders, Wire } from "./wire.ts";

/** Servers give this refusal no code of its own. */
const STREAMS_ONLY = /only supports? stream|non-stream|stream.{0,20}must be.{0,10}true|does not support http call/i;

function addressOf({ provider, baseUrl, model, apiVersion, api }: EndpointDefinition): string {
  const base = baseUrl.replace(/\/+$/, "").replace(/\/(chat\/completions|responses)$/, "");
  if (provider !== "azure" || /\/openai\/./.test(base)) return base;
  const root = `${base.replace(/\/openai$/, "")}/openai`;
  if (!apiVersion) return `${root}/v1`;
  return api === "responses" ? root : `${root}/deployments/${encodeURIComponent(model)}`;
}

export function endpointTarget(declared: EndpointDefinition): Target {
  const definition = { ...declared, credentials: credentialsOf(declared) };
  const { model, systemPrompt, apiVersion } = definition;
  const api = definition.api === "responses" ? responses : chat;
  const preset = presetOf(definition);
  const where = addressOf(definition);
  const wire = new Wire(where, definition);
  const { secrets } = wire;

  const own = checkedHeaders(fill(definition.headers ?? {}, secrets));
  const key = keyOf(definition, own, secrets);
  const headers = checkedHeaders({ ...key.headers, ...own });
  const query = { ...(apiVersion && { "api-version": apiVersion }), ...fill(definition.query ?? {}, secrets) };
  const post = chatClient(wire, where, headers, query);

  const sampling = { temperature: definition.temperature, top_p: definition.topP, ...api.fields(definition) };
  const fields: Record<string, Json> = {
    ...Object.fromEntries(
      Object.entries(sampling).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
    ),
    ...fill(definition.body ?? {}, secrets),
  };
  const system = systemPrompt ? [{ role: "system", content: systemPrompt }] : [];

  // These two change when the server says that it wants otherwise.
  const namedField = api.tokensField ?? definition.maxTokensField;
  let tokensField = namedField ?? (preset?.completionTokens ? "max_completion_tokens" : "max_tokens");
  let streaming = (definition.stream ?? preset?.streams) ? api.streaming : {};

  const set = Object.keys(fields);
  const advice: Advice = {
    ...{ where, secrets, preset },
    key: key.advice,
    path: "Check the model's name, and the path (often /v1).",
    request: set.length > 0 ? `The target sets ${set.join(", ")}: check that the model takes that.` : "",
  };

  /** Adjusts later requests to a refusal of `sent`, if it can, and says how. */
  function adjust(
    { status, codes, param = null, message }: Failure,
    sent: Record<string, unknown>,
  ): string | undefined {
    const renamed = codes.includes("unsupported_parameter") && (param === null || param === "max_tokens");
    if (renamed && sent.max_tokens && !namedField) {
      tokensField = "max_completion_tokens";
      return "takes max_completion_tokens";
    }
    if (status !== 400 && status !== 422) return undefined;
    if (sent.stream_options && !fields.stream_options && `${param} ${message}`.includes("stream_options")) {
      streaming = { stream: true };
      return "takes no stream_options";
    }
    if (sent.stream || definition.stream === false || !STREAMS_ONLY.test(message)) return undefined;
    streaming = api.streaming;
    return "only streams";
  }

  async function ask(question: Question, call: Call): Promise<RawReply> {
    const { maxTokens = definition.maxTokens } = call;
    const body = {
      ...{ model, [api.messagesField]: [...system, ...messagesOf(question)] },
      ...{ ...streaming, ...fields, ...(maxTokens && { [tokensField]: maxTokens }) },
    };
    const response = await post(api.path, body, call.signal);
    call.onHeaders(response.headers);
    if (response.status < 300) return api.read(response, advice);

    const failure = failureOf(response);
    const adjusted = adjust(failure, body);
    if (adjusted) throw new TargetError("mended", `${where} ${adjusted}.`);
    const unwanted = set.find((name) => name === failure.param);
    return answerOrThrow(
      failure,
      unwanted ? { ...advice, request: `The model refuses this ${unwanted}: take it out of the target.` } : advice,
    );
  }
  return { lengthens: true, ask: (question, call) => ask(question, call).catch(cutOff), close: () => wire.close() };
}
