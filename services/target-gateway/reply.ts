import { create } from "@bufbuild/protobuf";
import { Finish, type Reply, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { RawReply } from "./targets/target.ts";

/** The answer and the reasoning together are cut to this, so that any record fits a Kafka message. */
export const MAX_REPLY_CHARS = 200_000;

const OPENING = /<(?:think|thinking|thought|reasoning)>/i;
const CLOSING = /<\/(?:think|thinking|thought|reasoning)>/i;

/** A chat template may open the thinking itself, so the first closing tag needs no opening one. */
function splitThinking(whole: string): { text: string; thinking: string[]; unfinished: boolean } {
  const parts = whole.split(CLOSING);
  const [after = "", ...open] = parts.pop()!.split(OPENING);
  if (parts.length === 0 && open.length === 0) return { text: whole, thinking: [], unfinished: false };
  const blocks = parts.map((part) => (OPENING.test(part) ? part.split(OPENING) : ["", part]));
  // Text before or between thinking blocks is the answer only if nothing follows the last block.
  const outside = blocks.map(([before]) => before!).join("");
  const text = after.trim() || outside.trim();
  const thinking = blocks.flatMap((block) => (after.trim() ? block : block.slice(1)));
  return { text, thinking: [...thinking, ...open], unfinished: open.length > 0 };
}

export function replyOf(answer: RawReply, latencyMs: number): Reply {
  const { text, thinking, unfinished } = splitThinking(answer.text);
  const kept = text.slice(0, MAX_REPLY_CHARS);
  const thoughts = [answer.reasoning ?? "", ...thinking].map((thought) => thought.trim()).filter(Boolean);
  const cutOff = (unfinished || kept.length < text.length) && answer.finish !== Finish.FILTERED;
  return create(ReplySchema, {
    ...answer,
    text: kept.toWellFormed(),
    reasoning: thoughts
      .join("\n")
      .slice(0, MAX_REPLY_CHARS - kept.length)
      .toWellFormed(),
    model: (answer.model ?? "").slice(0, 200).toWellFormed(),
    ...(cutOff && { finish: Finish.TRUNCATED }),
    latencyMs,
  });
}
