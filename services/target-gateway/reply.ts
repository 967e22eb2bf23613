import { create } from "@bufbuild/protobuf";
import { Finish, type Reply, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { splitReasoning } from "../../libs/text/reasoning.ts";
import type { RawReply } from "./targets/target.ts";

/** The answer and the reasoning together are cut to this, so that any record fits a Kafka message. */
const MAX_REPLY_CHARS = 200_000;

/** `started` is when the call began, by `performance.now`. */
export function replyOf({ firstTokenAt, ...answer }: RawReply, started: number): Reply {
  const { text, thinking, unfinished } = splitReasoning(answer.text);
  const kept = text.slice(0, MAX_REPLY_CHARS);
  const thoughts = [answer.reasoning ?? "", ...thinking].map((thought) => thought.trim()).filter(Boolean);
  const cutOff =
    (unfinished || kept.length < text.length) && answer.finish !== Finish.FILTERED && answer.finish !== Finish.FAILED;
  return create(ReplySchema, {
    ...answer,
    text: kept.toWellFormed(),
    reasoning: thoughts
      .join("\n")
      .slice(0, MAX_REPLY_CHARS - kept.length)
      .toWellFormed(),
    model: (answer.model ?? "").slice(0, 200).toWellFormed(),
    ...(cutOff && { finish: Finish.TRUNCATED }),
    latencyMs: Math.round(performance.now() - started),
    firstTokenMs: firstTokenAt && Math.round(firstTokenAt - started),
  });
}
