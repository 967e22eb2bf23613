// The "targets" section of the config.
import { z } from "zod";
import type { Json } from "../../../services/target-gateway/targets/target.ts";
import { VARIABLE } from "../../../services/target-gateway/targets/template.ts";
import { shapeOf } from "./options/index.ts";
import { baseUrl, choice, decimal, flag, text, variable } from "./options/option.ts";
import { CALL_OPTIONS, price, TARGET_OPTIONS } from "./options/target.ts";

const A_MAP = "must be a map of keys and values";
const SECRET_NAME =
  /authorization|cookie|secret|password|^(key|token|code|sig)$|(api|access|auth|subscription|functions)[-_]?(key|token)/i;

type Path = (string | number)[];

/** Deep in a body, "key" and "code" are mostly data, as in `filters: [{ key: lang }]`. */
function namesSecret(path: Path): boolean {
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

/** A definition is written to disk for `resume`, so a secret may stand in it only by its variable's name. */
function withoutSecrets<T extends Json>(schema: z.ZodType<Record<string, T>>): z.ZodType<Record<string, T>> {
  return schema.superRefine((fields, context) => {
    for (const path of literalSecrets(fields, [])) {
      context.addIssue({ code: "custom", path, message: `must take its secret from a variable, as \${NAME}` });
    }
  });
}

const field = z.union(
  [z.string(), z.number().transform(String), z.boolean().transform(String)],
  "must be text, in quotes if it starts with {",
);
const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/);

const targetSchema = z.strictObject(
  {
    ...shapeOf([...TARGET_OPTIONS, ...CALL_OPTIONS]),
    ...z
      .object({
        owner: text,
        url: baseUrl,
        method: choice("get", "post", "put"),
        "answer-path": text,
        headers: withoutSecrets(z.record(headerName, field, "must be a map of header names and values")),
        query: withoutSecrets(z.record(z.string(), field, A_MAP)),
        body: withoutSecrets(z.record(z.string(), z.json(), A_MAP)),
        "proxy-env": variable,
        "api-version": text,
        "top-p": decimal(0, 1),
        "reasoning-effort": text,
        "max-tokens-field": choice("max_tokens", "max_completion_tokens"),
        "call-price": price,
        "plain-questions": flag,
      })
      .partial().shape,
  },
  A_MAP,
);

export const targetsSchema = z.record(z.string(), targetSchema, A_MAP);

export type TargetSettings = z.output<typeof targetSchema>;
