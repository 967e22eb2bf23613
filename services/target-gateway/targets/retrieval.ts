// What an application reports beside its answer: the passages that it retrieved, and its own id for the call.
import type { Reply } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isObject } from "../../../libs/text/json.ts";
import { textOf } from "./fields.ts";
import type { Secrets } from "./secrets.ts";

/** With the reply's own limit, these keep a record within a Kafka message. */
const [MAX_PASSAGES, MAX_PASSAGE_CHARS, MAX_TOTAL_CHARS, MAX_TRACE_CHARS] = [50, 20_000, 100_000, 2000];
const MAX_DEPTH = 4;

/** Where a passage that is an object keeps its text, most likely first. */
const TEXT_FIELDS = [
  ...["text", "content", "page_content", "pageContent", "content_with_weight", "passage", "chunk", "snippet"],
  ...["excerpt", "quote", "body", "document", "node"],
];

function passagesIn(value: unknown, depth = 0): string[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((each) => passagesIn(each, depth + 1));
  if (!isObject(value)) return [textOf(value)];
  const field = TEXT_FIELDS.find((name) => value[name]);
  return field ? passagesIn(value[field], depth + 1) : [JSON.stringify(value)].filter((text) => text !== "{}");
}

/**
 * `found` is empty when the application reported no passages, and `[[]]` when it retrieved none. Secrets are masked
 * before anything is cut, so that a cut cannot expose a part of one.
 */
export function retrievalOf(
  found: unknown[],
  trace: unknown,
  secrets: Secrets,
): Pick<Reply, "passages" | "reportsPassages" | "trace"> {
  const clean = (text: string, most: number): string => secrets.hideInReply(text).slice(0, most).toWellFormed();
  const passages: string[] = [];
  let room = MAX_TOTAL_CHARS;
  for (const passage of new Set(passagesIn(found).filter((text) => text.trim()))) {
    if (room === 0 || passages.length === MAX_PASSAGES) break;
    passages.push(clean(passage, Math.min(room, MAX_PASSAGE_CHARS)));
    room -= passages.at(-1)!.length;
  }
  const id = trace && typeof trace === "object" ? JSON.stringify(trace) : textOf(trace);
  return { passages, reportsPassages: found.length > 0, trace: clean(id, MAX_TRACE_CHARS) };
}
