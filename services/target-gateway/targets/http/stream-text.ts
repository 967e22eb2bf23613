// Finds the pieces of an answer in an application's stream, and joins them.
import { isObject } from "../../../../libs/text/json.ts";
import type { StreamEvent } from "../stream.ts";
import type { StreamText } from "../target.ts";
import { eventsAt, follow, type Path } from "./path.ts";
import { isEnd } from "./stream-end.ts";

/** Events whose text is no part of the answer, even if it is in the same field. */
const ASIDE =
  /think|thought|reason|status|progress|tool|source|citation|reference|retriev|search|context|metadata|usage|ping|heartbeat|keep.?alive|suggest|follow.?up|title|^(user|start|session|conversation|info|log|debug|step)$/i;

export interface Piece {
  text: string;
  event: StreamEvent;
}

export const isScalar = (value: unknown): boolean => typeof value !== "object";

export function piecesAt(all: StreamEvent[], path: Path): Piece[] {
  const events = eventsAt(all, path).filter(({ name }) => path.events || !ASIDE.test(name));
  if (path.steps.length > 0) {
    const pieces = events.map((event) => ({ event, values: follow(event.json, path.steps).filter(isScalar) }));
    return pieces
      .filter(({ values }) => values.length > 0)
      .map(({ event, values }) => ({ event, text: values.join("") }));
  }
  // With no field named, the data is the text: bare, or else all of it in JSON's quotes.
  const bare = events.filter((event) => !isObject(event.json) && !isEnd(event));
  const quoted = bare.every(({ json }) => typeof json === "string");
  return bare.map((event) => ({ event, text: quoted ? (event.json as string) : event.data }));
}

/** What the texts show themselves to be. Undefined if they are too few to tell, as with "1" and "10". */
export function streamTextOf(texts: string[]): StreamText | undefined {
  const steps = texts.slice(1).map((text, i) => [texts[i]!, text] as const);
  const growing = steps.filter(([before, after]) => after.length > before.length && after.startsWith(before)).length;
  const fresh = steps.filter(([before, after]) => !after.startsWith(before)).length;
  if (growing > Math.max(fresh, 1)) return "cumulative";
  return fresh > growing ? "deltas" : undefined;
}

export class Joiner {
  readonly #declared: StreamText | undefined;
  /** What the last stream that was clear about it held. */
  #seen: StreamText | undefined;

  constructor(declared: StreamText | undefined) {
    this.#declared = declared;
  }

  join(all: Piece[]): string {
    // Dify's moderation replaces all the text so far.
    const restart = all.findLastIndex(({ event }) => event.name.endsWith("replace"));
    const pieces = all.slice(Math.max(restart, 0)).filter(({ text }) => text);
    const texts = pieces.map(({ text }) => text);
    const last = pieces.at(-1);
    if (!last || pieces.length === 1) return last?.text ?? "";

    // An application may send the whole answer again, after its deltas.
    const before = texts.slice(0, -1).join("").trim();
    const announced = last.event.name !== pieces[0]!.event.name || (isEnd(last.event) && /\p{L}/u.test(before));
    const repeats = last.text.trim() === before && pieces.length > 2 && /\p{L}/u.test(before);
    const opens = last.text.trim().startsWith(before.slice(0, 20)) && before !== "";
    if (repeats || (announced && opens)) return last.text;

    this.#seen = streamTextOf(texts) ?? this.#seen;
    const likely = /\p{L}/u.test(texts[0]!) && texts[1]!.startsWith(texts[0]!) ? "cumulative" : "deltas";
    return (this.#declared ?? this.#seen ?? likely) === "cumulative" ? last.text : texts.join("");
  }
}
