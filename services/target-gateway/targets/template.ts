// Texts in a target's headers, query and body, with ${VARIABLE} and {placeholder} filled in.
import type { Secrets } from "./secrets.ts";
import type { Json } from "./target.ts";

export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/;
const SLOT = new RegExp(`${VARIABLE.source}|\\{(question|conversation)\\}`, "g");

type Placeholders = Partial<Record<"question" | "conversation", string>>;

/** In one pass, so that nothing in a question is taken for a variable. */
export function fill<T extends Json>(template: T, secrets: Secrets, placeholders: Placeholders = {}): T {
  const visit = (value: Json): Json => {
    if (typeof value === "string") {
      return value.replace(SLOT, (slot, variable: string | undefined, name: keyof Placeholders) =>
        variable ? secrets.read(variable, "A secret") : (placeholders[name] ?? slot),
      );
    }
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(visit);
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, visit(each)]));
  };
  return visit(template) as T;
}
