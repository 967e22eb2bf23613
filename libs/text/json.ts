import { invalid, messageOf } from "../errors.ts";

export const MAX_DEPTH = 100;

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Where the text first nests too deeply, or -1. */
function tooDeepAt(text: string): number {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === "\\") at++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = true;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > MAX_DEPTH) return at;
  }
  return -1;
}

/** Parses JSON that starts on `line` of the file `name`. `mend` ends the message when it is not valid. */
export function parseJson(text: string, name: string, line: number, mend: string): unknown {
  const where = (offset: number): string => `${name}, line ${line + text.slice(0, offset).split("\n").length - 1}`;
  const deep = tooDeepAt(text);
  if (deep >= 0) throw invalid(`${where(deep)}: nested more than ${MAX_DEPTH} levels deep. Flatten it.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(`${where(failsAt(text, messageOf(error)))}: not valid JSON. ${mend}`);
  }
}

/** V8 gives a position, or else quotes ten characters on either side of the fault. */
function failsAt(text: string, message: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position) return Number(position);
  const [, cut, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  return excerpt ? text.indexOf(excerpt) + (cut ? 10 : 0) : text.trimEnd().length;
}
