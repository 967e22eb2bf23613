import type { TargetDefinition } from "../targets/target.ts";

/** A rough count for text that no provider has counted: English runs at about four characters a token. */
export const tokensIn = (text: string): number => Math.ceil(text.length / 4);

/** What a chat's framing adds to each message. */
const MESSAGE_TOKENS = 6;

export function promptTokens(definition: TargetDefinition, prompt: string): number {
  const system = definition.kind === "endpoint" ? definition.systemPrompt : undefined;
  return tokensIn(prompt) + MESSAGE_TOKENS + (system ? tokensIn(system) + MESSAGE_TOKENS : 0);
}

/** Undefined when the target has no price. */
export function costOf(definition: TargetDefinition, calls: number, input: number, output: number): number | undefined {
  const { inputPrice, outputPrice, callPrice } = definition;
  if ((inputPrice ?? outputPrice ?? callPrice) === undefined) return undefined;
  return calls * (callPrice ?? 0) + (input * (inputPrice ?? 0) + output * (outputPrice ?? 0)) / 1e6;
}

/** Why a budget in money cannot be kept with this target, if it cannot. The local model costs nothing. */
export function whyUnpriced(name: string, definition: TargetDefinition): string | undefined {
  if (definition.kind === "local" || costOf(definition, 0, 0, 0) !== undefined) return undefined;
  return `The budget has a cost, and the target "${name}" has no price. Give it --input-price and --output-price, or those keys in the config.`;
}
