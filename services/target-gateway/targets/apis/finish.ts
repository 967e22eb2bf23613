// How a reply ended, from the reason that its server gives.
import { quote } from "../../../../libs/errors.ts";
import { Finish } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Advice, brokenOff } from "../failure.ts";

/** Finish reasons, in lower case, as servers and proxies spell them. */
const FINISHES = new Map(
  (
    [
      [Finish.COMPLETE, "stop end_turn stop_sequence eos eos_token end complete completed finished normal null none"],
      [Finish.TRUNCATED, "length max_tokens max_output_tokens model_length model_context_window_exceeded token_limit"],
      [
        Finish.FILTERED,
        "content_filter content_filtered refusal sensitive safety recitation blocklist prohibited_content spii guardrail_intervened",
      ],
    ] as const
  ).flatMap(([finish, reasons]) => reasons.split(" ").map((reason) => [reason, finish] as const)),
);
/** The server gave up in the middle of a reply. */
const BROKEN_OFF = ["error", "abort", "insufficient_system_resource", "cancelled", "failed"];

export interface Ending {
  finish: Finish;
  error?: string;
}

export const TOOL_CALL: Ending = { finish: Finish.FAILED, error: "The target called a tool in place of answering." };
export const REFUSAL: Ending = { finish: Finish.FILTERED, error: "refusal" };

/** Text before an ending that we do not know may not be the whole answer, so such a reply is not graded. */
export function endingOf(reason: string, advice: Advice): Ending {
  // Gemini appends a cause, as in "content_filter: RECITATION".
  const word = reason.split(":")[0]!.toLowerCase().replaceAll("-", "_");
  if (BROKEN_OFF.includes(word)) throw brokenOff(advice, word);
  const finish = FINISHES.get(word);
  if (finish) return { finish };
  const error = `The reply ended for an unknown reason, ${quote(advice.secrets.hideInReply(reason))}.`;
  return { finish: Finish.FAILED, error };
}
