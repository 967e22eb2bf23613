import { invalid } from "../errors.ts";

export const MAX_DEPTH = 100;

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function isTooDeep(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === "\\") at++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = true;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > MAX_DEPTH) return true;
  }
  return false;
}

/** `where` prefixes the error message, and `mend` is the advice at its end. */
export function parseJson(text: string, where: string, mend: string): unknown {
  if (isTooDeep(text)) throw invalid(`${where}: nested more than ${MAX_DEPTH} levels deep. Flatten it.`);
  try {
    return JSON.parse(text);
  } catch {
    throw invalid(`${where}: not valid JSON. ${mend}`);
  }
}
