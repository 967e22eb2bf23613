// Describes a response that could not be read, and works out the paths that would read it.
import { getOrAdd } from "../../../../libs/collections.ts";
import { isObject } from "../../../../libs/text/json.ts";
import { fieldsOf, textOf } from "../fields.ts";
import { errorIn } from "../stream.ts";
import { tokensOf } from "../usage.ts";
import type { Received } from "../wire.ts";
import { parsePath, valuesAt } from "./path.ts";
import { streamEndOf } from "./stream-end.ts";
import { piecesAt, streamTextOf } from "./stream-text.ts";

const [MAX_DEPTH, MAX_FIELDS, MAX_EVENTS] = [7, 40, 500];

/** Field names and types, with no values. */
function shapeOfJson(value: unknown, depth = 0): string {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value === "string" ? "text" : typeof value;
  if (depth === 4) return "…";
  if (Array.isArray(value)) return `[${value.length > 0 ? shapeOfJson(value.at(-1), depth + 1) : ""}]`;
  const fields = Object.entries(value).slice(0, 12);
  return `{${fields.map(([name, each]) => `${name}: ${shapeOfJson(each, depth + 1)}`).join(", ")}}`;
}

export function shapeOf({ json, stream, headers }: Received): string {
  const type = (headers.get("content-type") ?? "no content type").split(";")[0]!;
  if (!stream) return json === undefined ? `${type} that is no JSON` : shapeOfJson(json);
  const shapes = stream.events.slice(0, MAX_EVENTS).map(({ name, json }) => `${name} ${shapeOfJson(json ?? "")}`);
  return `a stream of events: ${[...new Set(shapes)].slice(0, 5).join("; ") || "none"}`;
}

/** The message of a fault that is reported with status 200 and a code, as RAGFlow and many others do. */
export function faultIn(json: unknown): string {
  const { code, message, error } = fieldsOf(json);
  return textOf(error) || (Number(code) && code !== 200 ? textOf(message) : "");
}

interface Place {
  path: string;
  value: unknown;
}

/** Every value inside `value`. Of a list, only the first and last items are entered. */
function* placesIn(value: unknown, path = "", depth = 0): Generator<Place> {
  yield { path, value };
  if (depth === MAX_DEPTH) return;
  if (Array.isArray(value) && value.length > 0) {
    // A conversation grows, and its last item is the answer.
    const grows = /(messages|history|turns|output)$/i.test(path);
    if (grows || value.length > 1) yield* placesIn(value.at(-1), `${path}[-1]`, depth + 1);
    if (!grows) yield* placesIn(value[0], `${path}[0]`, depth + 1);
  }
  for (const [name, each] of Object.entries(isObject(value) ? value : {}).slice(0, MAX_FIELDS)) {
    yield* placesIn(each, /^[^.[\]$]+$/.test(name) ? `${path}${path && "."}${name}` : `${path}["${name}"]`, depth + 1);
  }
}

const inEvent = (name: string, path: string): string => `event(${name})${/^\[|^$/.test(path) ? "" : "."}${path}`;

function placesOf({ json, stream }: Received): (Place & { event?: string })[] {
  if (!stream) return [...placesIn(json)];
  const { events } = stream;
  return [...events.slice(0, MAX_EVENTS), ...events.slice(MAX_EVENTS).slice(-20)].flatMap(({ name, json, data }) =>
    [...placesIn(typeof json === "object" ? json : data)].map((place) => ({ ...place, event: name })),
  );
}

const ANSWER = /(answer|reply|response|text|content|message|output|result|completion|delta|token|chunk)[^.]*$/i;
const PASSAGES = /source|passage|citation|reference|document|chunks|context|retriev|docs|evidence/i;
const NOT_ANSWER =
  /reason|think|thought|prompt|question|query|input|error|suggest|title|metadata|status|model|role|type|event|object|(id|url|_at|time)\b/i;

function answerScore(path: string, text: string, prompt: string): number {
  if (text.trim() === prompt.trim() || !text.trim()) return -10;
  const lastName = /[^.]*$/.exec(path)![0];
  const signs: [boolean, number][] = [
    [ANSWER.test(path), 2],
    [/answer|reply/i.test(lastName), 2],
    [/^\W*(yes|no)\b|paris/i.test(text), 2],
    [/\S \S/.test(text), 1],
    [/^(ok|success|done)$/i.test(text), -3],
    [PASSAGES.test(path), -4],
    [NOT_ANSWER.test(lastName) || /reason|think|thought/i.test(path), -5],
  ];
  return signs.reduce((score, [holds, points]) => score + (holds ? points : 0), 0);
}

/** The likeliest place of the answer to `prompt`. */
export function suggestAnswerPath(response: Received, prompt: string): string | undefined {
  const texts = new Map<string, { path: string; event: string | undefined; pieces: string[] }>();
  for (const { path, value, event } of placesOf(response)) {
    if (typeof value !== "string") continue;
    getOrAdd(texts, `${event} ${path}`, () => ({ path, event, pieces: [] })).pieces.push(value);
  }
  const scored = [...texts.values()].map(({ path, event, pieces }) => {
    const label =
      event && event !== "message" ? `${event.replace(/chat_model|^on_/g, "")}.${path || "text"}` : path || "text";
    // Many different pieces are the mark of a streamed answer.
    const streamed = new Set(pieces).size > 1 ? 1.5 : 0;
    const sample = pieces.every((piece) => piece === pieces[0]) ? pieces[0]! : pieces.join("");
    return { path, event, pieces, score: answerScore(label, sample, prompt) + streamed };
  });
  const best = scored.filter(({ score }) => score >= 0).sort((a, b) => b.score - a.score)[0];
  if (!best?.event) return best && (best.path || "$");
  // The event is named only where the path alone would read something else.
  const read = piecesAt(response.stream!.events, parsePath(best.path)).filter(({ text }) => text);
  const alone = read.length > 0 && read.every(({ event }) => event.name === best.event);
  return alone ? best.path || "$" : inEvent(best.event, best.path);
}

/** The paths of what an application reports beside its answer, by setting. */
function suggestOtherPaths(response: Received): Record<string, string | undefined> {
  const places = placesOf(response);
  const find = (fits: (name: string, value: unknown) => boolean): string | undefined => {
    const place = places.find(({ path, value, event = "" }) =>
      fits(/\.|\[/.test(path) ? path : `${event}.${path}`, value),
    );
    if (!place) return undefined;
    const vague = place.event && place.event !== "message" && /^(|data|content|value|items|id)$/.test(place.path);
    return vague ? inEvent(place.event!, place.path) : place.path || "$";
  };
  const idNamed = (name: RegExp): string | undefined => {
    const header = [...response.headers.keys()].find((each) => name.test(each));
    return (
      find((path, value) => name.test(path) && Boolean(value) && typeof value !== "object") ??
      (header && `header(${header})`)
    );
  };
  return {
    "passages-path": find((path, value) => Array.isArray(value) && PASSAGES.test(path.split(".").slice(-2).join("."))),
    "usage-path": find((_, value) => tokensOf(value).inputTokens > 0),
    "trace-path": idNamed(/(trace|run|request)[._-]?id$/i) ?? idNamed(/message[._-]?id$/i),
    "conversation-path": idNamed(/(conversation|session|thread|chat)[._-]?id$/i),
  };
}

/** The settings that read this response to `prompt`, or undefined if it holds no answer. `sentId` is the conversation's. */
export function suggestSettings(
  response: Received,
  prompt: string,
  sentId: string,
): Record<string, string | undefined> | undefined {
  const { json, stream, text, headers } = response;
  if (stream?.events.some(errorIn) || faultIn(json)) return undefined;
  const isPlain = json === undefined && !stream && text.trim() && !/html|json/.test(headers.get("content-type") ?? "");
  const answerPath = suggestAnswerPath(response, prompt);
  if (!answerPath && !isPlain) return undefined;
  const others = suggestOtherPaths(response);
  const pieces = stream && piecesAt(stream.events, parsePath(answerPath!)).map((piece) => piece.text);
  return {
    ...{ "answer-path": answerPath, ...others },
    // An id that is only an echo of ours is not the application's to give.
    ...(valuesAt(response, others["conversation-path"]).includes(sentId) && { "conversation-path": undefined }),
    "stream-text": pieces && streamTextOf(pieces.filter(Boolean)),
    "stream-end": stream && streamEndOf(stream.events),
  };
}
