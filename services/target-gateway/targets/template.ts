// Texts in a target's address, headers, query and body, with ${VARIABLE} and {placeholder} filled in.
import type { Secrets } from "./secrets.ts";
import type { Json } from "./target.ts";

export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/;
const SLOT = new RegExp(`${VARIABLE.source}|\\{(question|conversation|uuid)\\}`, "g");

export interface Placeholders {
  question?: string;
  /** New for each call. */
  uuid?: string;
  /** While this is empty, a field that holds it and nothing else is left out. */
  conversation?: string | undefined;
  /** These two stand for a whole value. In a list, they stand for as many items as they have. */
  messages?: Json[];
  history?: Json[];
}

/** In one pass, so that nothing in a question is taken for a variable. `encode` is applied to each text put in. */
export function fill<T extends Json>(
  template: T,
  secrets: Secrets,
  placeholders: Placeholders = {},
  encode = (text: string): string => text,
): T {
  const listFor = (value: Json): Json[] | undefined =>
    value === "{messages}" ? placeholders.messages : value === "{history}" ? placeholders.history : undefined;
  const fillSlot = (slot: string, variable: string | undefined, name: "question" | "conversation" | "uuid"): string =>
    encode(variable ? secrets.read(variable, "A secret") : (placeholders[name] ?? slot));
  const visit = (value: Json): Json => {
    if (typeof value === "string") return listFor(value) ?? value.replace(SLOT, fillSlot);
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.flatMap((each) => listFor(each) ?? [visit(each)]);
    const kept = Object.entries(value).filter(
      ([, each]) => each !== "{conversation}" || placeholders.conversation !== "",
    );
    return Object.fromEntries(kept.map(([key, each]) => [key, visit(each)]));
  };
  return visit(template) as T;
}
