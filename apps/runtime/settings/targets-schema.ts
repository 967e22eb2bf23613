import * as z from "zod";
import type { Json } from "../../../services/target-gateway/targets/target.ts";
import { VARIABLE } from "../../../services/target-gateway/targets/template.ts";
import { credentialsSchema } from "./credentials.ts";
import { written } from "./options/form.ts";
import { shapeOf } from "./options/index.ts";
import {
  baseUrl,
  byName,
  choice,
  decimal,
  flag,
  many,
  projectName,
  section,
  text,
  variable,
} from "./options/option.ts";
import { CALL_OPTIONS, price, TARGET_OPTIONS } from "./options/target.ts";
import { monthlySchema } from "./projects.ts";

const SECRET_NAME =
  /authorization|cookie|secret|password|^(key|token|code|sig)$|(api|access|auth|subscription|functions)[-_]?(key|token)/i;

type Path = (string | number)[];

/** Deep in a body, "key" and "code" are mostly data, as in `filters: [{ key: lang }]`. */
export function namesSecret(path: Path): boolean {
  const [name = "", ...parents] = path.filter((step) => typeof step === "string").reverse();
  const vague = parents.length > 0 && /^(key|code)$/i.test(name);
  return vague ? parents.some((parent) => /auth(?!ors?$)|credential|secret|api/i.test(parent)) : SECRET_NAME.test(name);
}

function literalSecrets(value: Json, path: Path): Path[] {
  if (typeof value === "string") return namesSecret(path) && !VARIABLE.test(value) ? [path] : [];
  if (typeof value !== "object" || value === null) return [];
  const children: [string | number, Json][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return children.flatMap(([step, child]) => literalSecrets(child, [...path, step]));
}

/** A definition is saved to disk for `resume`, so it may name a secret's variable but never hold the secret. */
function withoutSecrets<T extends Json>(schema: z.ZodType<Record<string, T>>): z.ZodType<Record<string, T>> {
  return schema.superRefine((fields, context) => {
    for (const path of literalSecrets(fields, [])) {
      context.addIssue({ code: "custom", path, message: `must take its secret from a variable, as \${NAME}` });
    }
  });
}

const field = written(
  { kind: "either", of: [text, flag] },
  z.union(
    [z.string(), z.number().transform(String), z.boolean().transform(String)],
    "must be text, in quotes if it starts with {",
  ),
);
const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/);

const method = choice("get", "post", "put");
const query = withoutSecrets(byName(field));
const body = withoutSecrets(byName(written({ kind: "anything" }, z.json())));

const targetSchema = section({
  ...shapeOf([...TARGET_OPTIONS, ...CALL_OPTIONS]),
  projects: many(projectName).describe("the projects that may use it (default: all)"),
  "monthly-budget": monthlySchema.describe("what all projects together may spend on it in a calendar month"),
  owner: text.describe("the team that alerts about this target are routed to"),
  url: baseUrl.describe("the address of a chatbot or another HTTP application"),
  method: method.describe("for a url (default: post with a body, else get)"),
  "answer-path": text.describe(
    "for a url: where the response, or each event of its stream, holds the answer, such as choices[0].text (default: the response is plain text)",
  ),
  "passages-path": text.describe("for a url: where the response holds the passages that were retrieved"),
  "trace-path": text.describe("for a url: where the response holds its own id for the call"),
  "usage-path": text.describe("for a url: where the response holds its token counts (default: usage)"),
  "conversation-path": text.describe(
    "for a url: where the response holds the id to send as {conversation} (default: a new UUID is sent)",
  ),
  "open-conversation": section({
    url: baseUrl.describe("the address"),
    method: method.describe("the method (default: post)").optional(),
    query: query.describe("parameters for the address").optional(),
    body: body.describe("the request").optional(),
  }).describe("for a url: a call that opens each conversation"),
  "stream-text": choice("deltas", "cumulative").describe(
    "for a url: whether an event holds the next piece of the text, or all of it so far (default: as the stream shows)",
  ),
  "stream-end": text.describe(
    "for a url: the name, the data or a path=value of a stream's last event, or close if it has none (default: any usual one)",
  ),
  api: choice("chat", "responses").describe(
    "chat completions or the Responses API (default: chat, unless base-url ends in /responses)",
  ),
  headers: withoutSecrets(z.record(headerName, field, "must be a map of header names and values")).describe(
    `more headers; a value may name a variable, as \${NAME}`,
  ),
  query: query.describe("parameters for the address"),
  body: body.describe(
    "more fields for a chat request; for a url, the whole request, with {question} or {messages} in it",
  ),
  credentials: credentialsSchema.describe("credentials that expire, in place of a key"),
  "proxy-env": variable.describe("the variable that holds a proxy's address, if it has a password"),
  "api-version": text.describe("for Azure: chooses the older route, through /openai/deployments"),
  "top-p": decimal(0, 1).describe("for nucleus sampling (default: none is sent)"),
  "reasoning-effort": text.describe("for a reasoning model, such as low (default: none is sent)"),
  "max-tokens-field": choice("max_tokens", "max_completion_tokens").describe(
    "the request's field for max-tokens (default: the one that the server takes)",
  ),
  "call-price": price.describe("the price of one call"),
  "plain-questions": flag.describe("send a question's text and options with no instruction (default: only to a url)"),
}).partial();

export const targetsSchema = byName(targetSchema);

/** Without `projects`, which at the top level of the config is a section of its own. */
export type TargetSettings = Omit<z.output<typeof targetSchema>, "projects">;
