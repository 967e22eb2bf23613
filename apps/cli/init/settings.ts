// Works out a target's settings from a request template, and for an application from its response.
import { randomUUID } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { QuestionSchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Requests } from "../../../services/target-gateway/targets/http/request.ts";
import { suggestSettings } from "../../../services/target-gateway/targets/http/suggest.ts";
import { type HttpDefinition, TargetError } from "../../../services/target-gateway/targets/target.ts";
import { definitionOf } from "../../runtime/settings/target-definition.ts";
import type { TargetSettings } from "../../runtime/settings/targets-schema.ts";
import type { CurlRequest } from "./curl.ts";
import type { Template } from "./template.ts";

const TIMEOUT_MS = 120_000;

const unlessEmpty = <T extends object>(fields: T | undefined): T | undefined =>
  Object.keys(fields ?? {}).length > 0 ? fields : undefined;

const connectionOf = ({ headers, query, caFile }: CurlRequest): TargetSettings => ({
  ...{ headers: unlessEmpty(headers), query: unlessEmpty(query), "ca-file": caFile },
});

export const requestSettings = (request: CurlRequest): TargetSettings => ({
  url: request.url,
  method: request.method === (request.body ? "post" : "get") ? undefined : (request.method as TargetSettings["method"]),
  ...connectionOf(request),
  body: request.body,
});

/** The settings of a model's own API, if that is what the request calls. */
export function endpointSettings(request: CurlRequest): TargetSettings | undefined {
  const { model, messages, input, stream, stream_options, temperature, top_p, ...rest } = request.body ?? {};
  const { max_tokens, max_completion_tokens = max_tokens, max_output_tokens = max_completion_tokens, ...body } = rest;
  const [, base, path] = /^([^{]*\/v1)\/(chat\/completions|responses)$/.exec(request.url) ?? [];
  const others = JSON.stringify([body, request.headers, request.query]);
  if (!base || typeof model !== "string" || /\{(question|conversation|uuid)\}/.test(others)) return undefined;
  const system = Array.isArray(messages) && (messages[0] as { role?: string; content?: unknown });
  return {
    ...{ "base-url": base, model, api: path === "responses" ? path : undefined, stream: stream === true || undefined },
    "system-prompt":
      system && system.role !== "user" && typeof system.content === "string" ? system.content : undefined,
    temperature: typeof temperature === "number" ? temperature : undefined,
    "top-p": typeof top_p === "number" ? top_p : undefined,
    "max-tokens": Number(max_output_tokens) > 0 ? Number(max_output_tokens) : undefined,
    ...connectionOf(request),
    body: unlessEmpty(body),
  };
}

/** RAGFlow answers a call that has no session with its greeting, and marks thinking in its streams by flags alone. */
export function ragflowSettings(request: CurlRequest): TargetSettings | undefined {
  if (!/\/api\/v1\/chats\/\w+\/completions$/.test(request.url) || !request.body?.question) return undefined;
  return {
    ...requestSettings(request),
    body: { ...request.body, session_id: "{conversation}", stream: false },
    "open-conversation": { url: request.url.replace(/completions$/, "sessions"), body: { name: "halluhunter" } },
    ...{ "conversation-path": "data.id", "answer-path": "data.answer", "passages-path": "data.reference.chunks" },
  };
}

/** Sends the captured question, and adds the paths that its response shows. Unchanged if no call brings an answer. */
export async function withPaths(settings: TargetSettings, { question, capturedId }: Template): Promise<TargetSettings> {
  const requests = new Requests(definitionOf(settings, "the command's ") as HttpDefinition);
  const asked = create(QuestionSchema, { prompt: question });
  // Either the application takes any new id, or it gives one when it is sent none.
  const ids = !requests.hasId ? [""] : capturedId ? [randomUUID(), ""] : ["", randomUUID()];
  try {
    for (const id of ids) {
      const response = await requests.ask(asked, id, AbortSignal.timeout(TIMEOUT_MS));
      const found = response.status < 300 && suggestSettings(response, question, id);
      if (!found) continue;
      if (requests.hasId) return { ...settings, ...found };
      return { ...settings, ...found, "conversation-path": undefined };
    }
  } catch (error) {
    // The check that follows explains it.
    if (!(error instanceof TargetError)) throw error;
  } finally {
    await requests.wire.close();
  }
  return settings;
}
