// Paths into a response, such as "messages[-1].text", "event(sources)[*].body" or "header(x-request-id)".
import { isObject } from "../../../../libs/text/json.ts";
import { fieldsOf } from "../fields.ts";
import type { StreamEvent } from "../stream.ts";
import type { Received } from "../wire.ts";

export interface Path {
  header?: string | undefined;
  /** In a stream, the names of the events to read. Unset for all of them. */
  events?: string[] | undefined;
  steps: string[];
}

export function parsePath(path: string): Path {
  const [, source, names, rest] = /^(?:(header|event)\(([^)]+)\))?\$?(.*)$/s.exec(path)!;
  const steps = [...rest!.matchAll(/\["([^"]*)"\]|\[([^\]]+)\]|([^.[\]]+)/g)].map(([, a, b, c]) => a ?? b ?? c!);
  if (source === "header") return { header: names!.toLowerCase(), steps };
  return { events: names?.split(",").map((name) => name.trim()), steps };
}

/** A step is a field, an index, "*" for every item, or "field=value" for the items that have it. */
function stepInto(value: unknown, step: string): unknown[] {
  if (isObject(value) && Object.hasOwn(value, step)) return [value[step]];
  if (step === "*") return typeof value === "object" && value ? Object.values(value) : [];
  if (Array.isArray(value) && /^-?\d+$/.test(step)) return [value.at(Number(step))];
  const [field, wanted] = step.split("=");
  return wanted === undefined ? [] : [value].flat().filter((item) => String(fieldsOf(item)[field!]) === wanted);
}

/** The values that the steps lead to, nulls left out. */
export const follow = (json: unknown, steps: string[]): unknown[] =>
  steps
    .reduce((values, step) => values.flatMap((value) => stepInto(value, step)), [json])
    .filter((value) => value !== undefined && value !== null);

export const eventsAt = (events: StreamEvent[], { events: names }: Path): StreamEvent[] =>
  names ? events.filter(({ name }) => names.includes(name)) : events;

/** What a response holds at a path: in a header, in its JSON, or in each event of its stream. */
export function valuesAt({ headers, json, stream }: Received, text: string | undefined): unknown[] {
  if (!text) return [];
  const path = parsePath(text);
  if (path.header === "set-cookie") {
    return follow(
      headers
        .getSetCookie()
        .map((cookie) => cookie.split(";")[0])
        .join("; ") || undefined,
      [],
    );
  }
  if (path.header) return follow(headers.get(path.header), []);
  if (!stream) return follow(json, path.steps);
  return eventsAt(stream.events, path).flatMap((event) => follow(event.json ?? event.data, path.steps));
}
