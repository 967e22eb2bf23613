import { sum } from "../../../libs/collections.ts";
import type { Turn } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { TargetDefinition } from "../targets/target.ts";

/** A rough count for text that no provider has counted: English runs at about four characters a token. */
export const tokensIn = (text: string): number => Math.ceil(text.length / 4);

/** What a chat's framing adds to each message. */
const MESSAGE_TOKENS = 6;

export function promptTokens(definition: TargetDefinition, prompt: string, turns: Turn[] = []): number {
  const system = definition.kind === "endpoint" ? definition.systemPrompt : undefined;
  const messages = [...(system ? [system] : []), ...turns.flatMap((turn) => [turn.prompt, turn.reply]), prompt];
  return sum(messages.map((message) => tokensIn(message) + MESSAGE_TOKENS));
}

/** Undefined when the target has no price. */
export function costOf(definition: TargetDefinition, calls: number, input: number, output: number): number | undefined {
  const { inputPrice, outputPrice, callPrice } = definition;
  if ((inputPrice ?? outputPrice ?? callPrice) === undefined) return undefined;
  return calls * (callPrice ?? 0) + (input * (inputPrice ?? 0) + output * (outputPrice ?? 0)) / 1e6;
}
