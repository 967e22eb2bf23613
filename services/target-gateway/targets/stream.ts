// Reads a streamed response, as server-sent events or JSON lines, into a list of events.
import { createParser } from "eventsource-parser";
import { isObject } from "../../../libs/text/json.ts";

/** A piece of a response's body, and when it arrived, by `performance.now`. */
export interface Chunk {
  text: string;
  at: number;
}

export interface StreamEvent {
  /** The event's own name, else the `event` or `type` field of its data, else "message". */
  name: string;
  data: string;
  /** Undefined unless the data is JSON. */
  json: unknown;
  at: number;
}

export interface Stream {
  events: StreamEvent[];
  /** Whether the body stops in the middle of an event. */
  cut: boolean;
}

export const STREAM_TYPES = /event-stream|ndjson|jsonl|json-?lines|stream\+json/;

export function jsonOf(text: string): unknown {
  // A stream of bare text would throw for each of its events, which is slow.
  if (!/^\s*([-\d"[{]|(true|false|null)\s*$)/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function eventOf(data: string, at: number, given = "message"): StreamEvent {
  const json = jsonOf(data);
  const own = given === "message" && isObject(json) && (json.event ?? json.type);
  return { name: typeof own === "string" ? own : given, data, json, at };
}

/** Each line, with the time at which its end arrived. The last is what follows the final line break. */
function* linesOf(chunks: Chunk[]): Generator<Chunk> {
  let [rest, afterReturn] = ["", false];
  for (const { text, at } of chunks) {
    const lines = text.slice(Number(afterReturn && text.startsWith("\n"))).split(/\r\n?|\n/);
    afterReturn = text.endsWith("\r");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) yield { text: line, at };
  }
  yield { text: rest, at: chunks.at(-1)!.at };
}

function serverSentEvents(lines: Iterable<Chunk>): Stream {
  const events: StreamEvent[] = [];
  let [now, named, filled] = [0, false, false];
  const parser = createParser({ onEvent: ({ event, data }) => events.push(eventOf(data, now, event)) });
  function endEvent(): void {
    // The standard drops an event that has no data, but LangServe ends its streams with one.
    parser.feed(named && !filled ? "data:\n\n" : "\n");
    [named, filled] = [false, false];
  }
  for (const { text, at } of lines) {
    now = at;
    named ||= text.startsWith("event:");
    filled ||= text.startsWith("data:");
    if (text) parser.feed(`${text}\n`);
    else endEvent();
  }
  // Some servers send no line break after their last event.
  const unended = filled;
  endEvent();
  const last = events.at(-1);
  return { events, cut: unended && last!.json === undefined && /^\s*[{"]/.test(last!.data) };
}

function jsonLines(lines: Iterable<Chunk>): Stream {
  const events = [...lines].filter(({ text }) => text.trim()).map(({ text, at }) => eventOf(text, at));
  return { events, cut: events.at(-1)?.json === undefined && events.at(-1)?.data !== "[DONE]" };
}

/** Undefined unless the body is a stream. Its content type may not say so. `json` is the whole body, parsed. */
export function streamOf(chunks: Chunk[], text: string, type: string, json: unknown): Stream | undefined {
  const opening = text.trimStart();
  const declared = STREAM_TYPES.test(type);
  if (!opening) return declared ? { events: [], cut: true } : undefined;
  if (!opening.startsWith("{")) {
    const looksSent = /^(data|event|retry):|^(:|id:).*\s+(data|event):/.test(opening.slice(0, 10_000));
    if (looksSent || type.includes("event-stream")) return serverSentEvents(linesOf(chunks));
  }
  const lined = json === undefined ? isObject(jsonOf(opening.split("\n", 1)[0]!)) : !opening.trimEnd().includes("\n");
  return (json === undefined ? declared || lined : declared && lined) ? jsonLines(linesOf(chunks)) : undefined;
}

/** The error that an event reports, if any. */
export function errorIn({ name, json, data }: StreamEvent): unknown {
  if (isObject(json) && (json.error || json.errorText))
    return json.error === true ? json : json.error || json.errorText;
  const failed = isObject(json) && (/^(error|failed)$/.test(String(json.status)) || Number(json.code) >= 400);
  return failed || /(^|[._-])error$/i.test(name) ? json || data || name : undefined;
}
