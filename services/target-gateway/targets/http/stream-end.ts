// Tells a finished stream from one that broke off. A connection can close cleanly in either case.
import { isObject } from "../../../../libs/text/json.ts";
import { fieldsOf, listOf, textOf } from "../fields.ts";
import type { StreamEvent } from "../stream.ts";
import { follow, parsePath } from "./path.ts";

const END = "done|end|stop|final|finish|finished|complete|completed|close|eos|eof";
const END_NAME = new RegExp(
  `^((message|stream|response|answer|chat|turn|run|workflow)[._-]?)?(${END}|incomplete)$|^final[._-]?(answer|response|message)$`,
  "i",
);
const END_DATA = new RegExp(`^\\s*"?([[<](${END})[\\]>]|__(${END})__)"?\\s*$`, "i");
const END_FLAG = new RegExp(`^(is_?)?(${END}|last)$`, "i");

/** The reason that a model's own API gives for its ending, if an application passes that on. */
export function reasonIn(json: unknown): string {
  const fields = fieldsOf(json);
  const { finish_reason, finishReason } = fieldsOf(listOf(fields.choices ?? fields.candidates)[0] ?? fields);
  const { stop_reason } = fieldsOf(fields.delta ?? fields);
  const incomplete = fieldsOf(fieldsOf(fields.response ?? fields).incomplete_details).reason;
  return textOf(finish_reason ?? finishReason ?? stop_reason ?? fields.done_reason ?? incomplete);
}

const flagsIn = (json: unknown): unknown[] =>
  [fieldsOf(json), fieldsOf(fieldsOf(json).data)].flatMap((fields) =>
    Object.entries(fields).flatMap(([name, value]) => (END_FLAG.test(name) ? [value] : [])),
  );

/** Whether the event is one of the usual ways to end a stream. RAGFlow's is `data: true`. */
export function isEnd({ name, data, json }: StreamEvent): boolean {
  if (END_NAME.test(name) || END_DATA.test(data)) return true;
  if (!isObject(json)) return false;
  return (
    flagsIn(json).includes(true) || json.data === true || reasonIn(json) !== "" || END_NAME.test(textOf(json.status))
  );
}

/** Whether the event belongs to a format that always marks its end. */
const promisesEnd = ({ name, json }: StreamEvent): boolean =>
  flagsIn(json).includes(false) ||
  /^(message_start|response\.created|workflow_started)$/.test(name) ||
  ["choices", "task_id", "run_id"].some((field) => field in fieldsOf(json));

/** `declared` is an event's name, its whole data, or "path=value". */
function isDeclaredEnd(declared: string, { name, data, json }: StreamEvent): boolean {
  const [path, value] = declared.split("=");
  if (name === declared || data.trim() === declared) return true;
  return value !== undefined && follow(json, parsePath(path!).steps).some((found) => String(found) === value);
}

/** The value of stream-end that fits a whole stream. Undefined where the default is as good. */
export function streamEndOf(events: StreamEvent[]): string | undefined {
  const last = events.findLast(isEnd);
  if (!last) return events.some(promisesEnd) ? undefined : "close";
  return END_NAME.test(last.name) ? last.name : END_DATA.test(last.data) ? last.data.trim() : undefined;
}

export class EndCheck {
  readonly #declared: string | undefined;
  /** Whether the application marks the end of its streams. Unset until that is known. */
  #marks: boolean | undefined;
  readonly #unmarkedPrompts = new Set<string>();

  constructor(declared: string | undefined) {
    this.#declared = declared;
  }

  /**
   * `lastText` is the last event with a piece of the answer; an end must not come before it. Until the application is
   * known to mark its ends or not, a stream with no mark is "unsure", and its question should be asked once more.
   */
  check(events: StreamEvent[], lastText: StreamEvent | undefined, prompt: string): "ended" | "broken" | "unsure" {
    const declared = this.#declared;
    if (declared === "close") return "ended";
    if (declared) return events.some((event) => isDeclaredEnd(declared, event)) ? "ended" : "broken";
    if (events.slice(lastText ? events.indexOf(lastText) : 0).some(isEnd)) {
      this.#marks = true;
      return "ended";
    }
    if (this.#marks || events.some(promisesEnd)) return "broken";
    if (this.#marks === undefined && !this.#unmarkedPrompts.has(prompt)) {
      this.#unmarkedPrompts.add(prompt);
      return "unsure";
    }
    this.#marks = false;
    return "ended";
  }
}
