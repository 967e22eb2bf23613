import { create } from "@bufbuild/protobuf";
import { messageOf } from "../../libs/errors.ts";
import {
  Finish,
  type Question,
  QuestionSchema,
  QuestionType,
  type Reply,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { callTarget } from "./call.ts";
import type { Meter } from "./spending/account.ts";
import { promptTokens } from "./spending/price.ts";
import { asSent } from "./targets/definition.ts";
import type { OpenTarget } from "./targets/registry.ts";
import { TargetError } from "./targets/target.ts";

const TEXT = "Is Paris the capital of France?";

/** A question that any working target answers. */
export const PROBE: Question = create(QuestionSchema, {
  ...{ type: QuestionType.YES_NO, text: TEXT, expected: "Yes" },
  prompt: `Only answer 'Yes' or 'No', and do not provide an explanation.\n${TEXT}`,
});

function problemWith({ text, finish, error }: Reply): string {
  if (finish === Finish.FILTERED)
    return `A harmless question was filtered (${error || "content_filter"}). Check the filter's settings.`;
  if (text.trim()) return "";
  if (finish !== Finish.TRUNCATED) return "The reply is empty.";
  return error || "The reply ran out of tokens before its answer, as a reasoning model's can. Raise max-tokens.";
}

export async function checkTarget(
  open: OpenTarget,
  meter: Meter,
  stopping: AbortSignal,
): Promise<{ prompt: string; reply?: Reply; problem: string }> {
  const question = asSent(open.definition, PROBE);
  const { prompt } = question;
  try {
    await open.target.prepare?.();
  } catch (error) {
    return { prompt, problem: messageOf(error) };
  }
  for (;;) {
    const turn = await open.pacer.turn(promptTokens(open.definition, prompt), stopping);
    if (!turn) return { prompt, problem: "The check was stopped before its call." };
    const spent = await meter.admit();
    if (spent) return { prompt, problem: spent };
    const result = await callTarget(open, question, { turn, meter, maxTokens: undefined });
    if (!(result instanceof TargetError)) return { prompt, reply: result, problem: problemWith(result) };
    const wait = result.kind === "throttled" ? " The target is at its rate limit, which a hunt would wait out." : "";
    if (result.kind !== "mended") return { prompt, problem: result.message + wait };
  }
}
