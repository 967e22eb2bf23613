// Reads JSON whose shape is not certain.
import { isObject } from "../../../libs/text/json.ts";

export const fieldsOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Some servers send content in parts, with thinking as parts of their own type. */
export function textOf(content: unknown, field = "text"): string {
  if (!Array.isArray(content)) return typeof content === "string" || typeof content === "number" ? String(content) : "";
  return content
    .map((part) => textOf(typeof part === "string" && field === "text" ? part : fieldsOf(part)[field]))
    .join("");
}
