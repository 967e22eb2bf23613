// Converts the flags, or one entry of "targets", to the gateway's target definition.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { invalid } from "../../../libs/errors.ts";
import { PRESETS } from "../../../services/target-gateway/targets/presets.ts";
import type {
  EndpointDefinition,
  HttpDefinition,
  TargetDefinition,
} from "../../../services/target-gateway/targets/target.ts";
import type { TargetSettings } from "./targets-schema.ts";

type Key = keyof TargetSettings;
type Kind = TargetDefinition["kind"];

const CONNECTION: Key[] = ["model", "api-key-env", "headers", "query", "body", "proxy", "proxy-env", "ca-file"];
const CHAT: Key[] = ["api-version", "system-prompt", "temperature", "top-p", "reasoning-effort", "max-tokens-field"];
const TEMPLATE: Key[] = ["method", "answer-path"];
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
  max_tokens: "max-tokens",
  max_completion_tokens: "max-tokens",
};

/** Rejects settings that this kind of target would ignore, since the hunt would then measure the wrong thing. */
export function checkApplies(kind: Kind, settings: TargetSettings, prefix: string): void {
  const stray = [...CONNECTION, ...CHAT, ...TEMPLATE].find(
    (key) => settings[key] !== undefined && !TAKES[kind].includes(key),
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
    systemPrompt: settings["system-prompt"],
    requestsPerMinute: settings["requests-per-minute"],
    tokensPerMinute: settings["tokens-per-minute"],
    inputPrice: settings["input-price"],
    outputPrice: settings["output-price"],
    proxy: settings.proxy,
    caFile: settings["ca-file"] && resolve(settings["ca-file"]),
  });

function endpointOf(settings: TargetSettings, prefix: string): EndpointDefinition {
  const { provider, model, "base-url": baseUrl = provider && PRESETS[provider].baseUrl, body = {} } = settings;
  if (!baseUrl)
    throw invalid(`${prefix}provider ${provider} needs ${prefix}base-url, such as https://NAME.openai.azure.com.`);
  if (!model)
    throw invalid(`${prefix}${provider ? "provider" : "base-url"} needs ${prefix}model, the model to ask there.`);
  for (const [field, key] of Object.entries(RESERVED)) {
    if (field in body) throw invalid(`${prefix}body may not set ${field}. Use ${key}.`);
  }
  if (body.stream) throw invalid(`${prefix}body may not set stream: replies are read whole.`);
  return {
    ...{ kind: "endpoint", provider, baseUrl, model },
    apiVersion: settings["api-version"],
    topP: settings["top-p"],
    reasoningEffort: settings["reasoning-effort"],
    maxTokensField: settings["max-tokens-field"],
  };
}

function httpOf({ url, model, method, body, query, ...settings }: TargetSettings, prefix: string): HttpDefinition {
  if (!JSON.stringify([body, query]).includes("{question}")) {
    throw invalid(`${prefix}url needs a body or a query that holds "{question}", in quotes.`);
  }
  if (method === "get" && body) throw invalid(`${prefix}method is GET, which takes no body. Use query.`);
  const verb = method?.toUpperCase() as HttpDefinition["method"];
  return { kind: "http", url: url!, model, method: verb, answerPath: settings["answer-path"] };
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
  return withoutUnset({
    ...core,
    ...overridesOf(settings),
    ...{ headers, query, body, apiKeyEnv, proxyEnv },
    owner: settings.owner,
    callPrice: settings["call-price"],
    plainQuestions: settings["plain-questions"],
  });
}
