// Converts the flags, or one entry of "targets", to the gateway's target definition.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { invalid } from "../../../libs/errors.ts";
import { PRESETS } from "../../../services/target-gateway/targets/presets.ts";
import type {
  EndpointDefinition,
  HttpDefinition,
  RequestTemplate,
  TargetDefinition,
} from "../../../services/target-gateway/targets/target.ts";
import { credentialsOf } from "./credentials.ts";
import { ROUTE } from "./options/target.ts";
import type { TargetSettings } from "./targets-schema.ts";

type Key = keyof TargetSettings;
type Kind = TargetDefinition["kind"];

const CONNECTION: Key[] = [
  "model",
  "api-key-env",
  "headers",
  "query",
  "body",
  "proxy",
  "proxy-env",
  "ca-file",
  "client-cert",
  "client-key",
  "credentials",
];
const CHAT: Key[] = [
  "api",
  "stream",
  "api-version",
  "system-prompt",
  "temperature",
  "top-p",
  "reasoning-effort",
  "max-tokens-field",
];
const TEMPLATE: Key[] = [
  "method",
  "answer-path",
  "passages-path",
  "trace-path",
  "usage-path",
  "conversation-path",
  "open-conversation",
  "stream-text",
  "stream-end",
];
const TAKES: Record<Kind, Key[]> = {
  endpoint: [...CONNECTION, ...CHAT],
  http: [...CONNECTION, ...TEMPLATE],
  module: [],
  local: [],
};
const CALLED: Record<Kind, string> = {
  endpoint: "a chat endpoint",
  http: "a url",
  module: "a module",
  local: "the local model",
};

/** Fields that the gateway sets, and the keys to use instead. */
const RESERVED = {
  model: "model",
  messages: "system-prompt",
  input: "system-prompt",
  max_output_tokens: "max-tokens",
  max_tokens: "max-tokens",
  max_completion_tokens: "max-tokens",
};

/** Rejects settings that this kind of target would ignore, since the hunt would then measure the wrong thing. */
export function checkApplies(kind: Kind, settings: TargetSettings, prefix: string): void {
  const stray = [...CONNECTION, ...CHAT, ...TEMPLATE].find(
    (key) =>
      settings[key] !== undefined &&
      !TAKES[kind].includes(key) &&
      (prefix.startsWith("targets") || !ROUTE.includes(key)),
  );
  if (stray) throw invalid(`${prefix}${stray} does not apply to ${CALLED[kind]}. Remove it.`);
}

function withoutUnset<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

/** The part of a definition that flags may override. */
export type Overrides = Omit<Partial<EndpointDefinition>, "kind" | "baseUrl" | "model">;

export const overridesOf = (settings: TargetSettings): Overrides =>
  withoutUnset({
    concurrency: settings.concurrency,
    timeout: settings["timeout-seconds"],
    retries: settings.retries,
    maxTokens: settings["max-tokens"],
    temperature: settings.temperature,
    stream: settings.stream,
    systemPrompt: settings["system-prompt"],
    requestsPerMinute: settings["requests-per-minute"],
    tokensPerMinute: settings["tokens-per-minute"],
    inputPrice: settings["input-price"],
    outputPrice: settings["output-price"],
    proxy: settings.proxy,
    caFile: settings["ca-file"] && resolve(settings["ca-file"]),
    clientCert: settings["client-cert"] && resolve(settings["client-cert"]),
    clientKey: settings["client-key"] && resolve(settings["client-key"]),
  });

function endpointOf(settings: TargetSettings, prefix: string): EndpointDefinition {
  const { provider, model, "base-url": baseUrl = provider && PRESETS[provider].baseUrl, body = {} } = settings;
  if (!baseUrl)
    throw invalid(
      `${prefix}provider ${provider} needs ${prefix}base-url, the address of your own account or region there.`,
    );
  if (!model)
    throw invalid(`${prefix}${provider ? "provider" : "base-url"} needs ${prefix}model, the model to ask there.`);
  for (const [field, key] of Object.entries(RESERVED)) {
    if (field in body) throw invalid(`${prefix}body may not set ${field}. Use ${key}.`);
  }
  return {
    ...{ kind: "endpoint", provider, baseUrl, model },
    api: settings.api ?? (/\/responses\/*$/.test(baseUrl) ? "responses" : undefined),
    stream: typeof body.stream === "boolean" ? body.stream : undefined,
    apiVersion: settings["api-version"],
    topP: settings["top-p"],
    reasoningEffort: settings["reasoning-effort"],
    maxTokensField: settings["max-tokens-field"],
  };
}

function requestOf({ url, method, query, body }: TargetSettings, prefix: string): RequestTemplate {
  if (method === "get" && body) throw invalid(`${prefix}method is GET, which takes no body. Use query.`);
  return withoutUnset({ url: url!, method: method?.toUpperCase() as RequestTemplate["method"], query, body });
}

function httpOf(settings: TargetSettings, prefix: string): HttpDefinition {
  const { url, body, query, headers, "open-conversation": opening, "conversation-path": conversationPath } = settings;
  if (!/\{question\}|"\{messages\}"/.test(JSON.stringify([url, body, query]))) {
    throw invalid(`${prefix}url needs a body or a query that holds "{question}", in quotes, or "{messages}".`);
  }
  if ((opening || conversationPath) && !JSON.stringify([url, body, query, headers]).includes("{conversation}")) {
    const key = opening ? "open-conversation" : "conversation-path";
    throw invalid(`${prefix}${key} needs "{conversation}" in the url, the body, the query or a header.`);
  }
  if (opening && !conversationPath && !JSON.stringify(opening).includes("{conversation}")) {
    throw invalid(`${prefix}open-conversation needs conversation-path, the place of the id in its response.`);
  }
  return {
    ...{ kind: "http", model: settings.model, ...requestOf(settings, prefix), conversationPath },
    openConversation: opening && requestOf(opening, `${prefix}open-conversation.`),
    answerPath: settings["answer-path"],
    passagesPath: settings["passages-path"],
    tracePath: settings["trace-path"],
    usagePath: settings["usage-path"],
    streamText: settings["stream-text"],
    streamEnd: settings["stream-end"],
  };
}

function kindOf(
  settings: TargetSettings & { target?: string | undefined },
  prefix: string,
): TargetDefinition | undefined {
  const { url, "target-module": path, "local-model": local } = settings;
  const endpoint = settings["base-url"] ? "base-url" : "provider";
  const given = (["target", endpoint, "url", "target-module", "local-model"] as const).filter((key) => settings[key]);
  if (given.length > 1)
    throw invalid(`${given.map((key) => prefix + key).join(" and ")} each name a target. Keep one.`);
  if (settings[endpoint]) return endpointOf(settings, prefix);
  if (url) return httpOf(settings, prefix);
  const orphan = (["model", "api-key-env"] as const).find((key) => settings[key]);
  if (orphan)
    throw invalid(
      `${prefix}${orphan} needs ${prefix}provider, or ${prefix}base-url such as https://api.openai.com/v1.`,
    );
  if (path) return { kind: "module", path: resolve(path) };
  return local ? { kind: "local", model: existsSync(local) ? resolve(local) : local } : undefined;
}

/** The target that these settings define, if any. `prefix` goes before setting names in error messages. */
export function definitionOf(
  settings: TargetSettings & { target?: string | undefined },
  prefix: string,
): TargetDefinition | undefined {
  const core = kindOf(settings, prefix);
  if (!core) return undefined;
  checkApplies(core.kind, settings, prefix);
  const { headers, query, body, "api-key-env": apiKeyEnv, "proxy-env": proxyEnv } = settings;
  const credentials = settings.credentials && credentialsOf(settings.credentials);
  if (credentials && apiKeyEnv)
    throw invalid(`${prefix}credentials and ${prefix}api-key-env each give a key. Keep one.`);
  return withoutUnset({
    ...core,
    ...overridesOf(settings),
    ...{ headers, query, body, apiKeyEnv, proxyEnv, credentials },
    owner: settings.owner,
    callPrice: settings["call-price"],
    plainQuestions: settings["plain-questions"],
  });
}
