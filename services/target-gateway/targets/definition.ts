// Facts about a target that need only its definition, with no key and no call.
import { hash } from "node:crypto";
import { basename } from "node:path";
import type { Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Chat } from "../../../libs/telemetry/gen-ai.ts";
import { DEFAULT_LOCAL_MODEL } from "./local/chat-model.ts";
import type { EndpointDefinition, TargetDefinition } from "./target.ts";

const DEFAULT_CONCURRENCY = 8;

export function modelOf(definition: TargetDefinition): string {
  if (definition.kind === "endpoint") return definition.model;
  if (definition.kind === "module") return definition.model ?? basename(definition.path);
  return definition.model ?? (definition.kind === "http" ? "http" : DEFAULT_LOCAL_MODEL);
}

/** The preset's name, or else the kind of target. */
export const providerOf = (definition: TargetDefinition): string =>
  (definition.kind === "endpoint" && definition.provider) || definition.kind;

export function chatOf(target: string, definition: TargetDefinition): Chat {
  const {
    baseUrl,
    url = baseUrl,
    temperature,
  } = definition as Partial<Omit<EndpointDefinition, "kind"> & { url: string }>;
  const host = url && new URL(url).hostname;
  return { target, provider: providerOf(definition), model: modelOf(definition), host, temperature };
}

export const isApplication = ({ kind }: TargetDefinition): boolean => kind === "module" || kind === "http";

export const concurrencyOf = ({ concurrency }: TargetDefinition): number => concurrency ?? DEFAULT_CONCURRENCY;

/** Providers count by key and model, so targets that differ in nothing else share their limits. */
export function limitsKey(definition: TargetDefinition): string {
  const { baseUrl, url, path, apiKeyEnv } = definition as Partial<
    Record<"baseUrl" | "url" | "path" | "apiKeyEnv", string>
  >;
  return hash("sha256", JSON.stringify([baseUrl ?? url ?? path, apiKeyEnv, modelOf(definition)]));
}

/** A hunt's question with the prompt that this target is sent. */
export function asSent({ kind, plainQuestions = kind === "http" }: TargetDefinition, question: Question): Question {
  // A later turn has no instruction to leave out.
  if (!plainQuestions || question.turns.length > 0) return question;
  const options = question.options.map((option, i) => `${"ABCD"[i]}. ${option}`);
  return { ...question, prompt: [question.text, ...options].join("\n") };
}
