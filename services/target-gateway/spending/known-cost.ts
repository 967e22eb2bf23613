// A budget in money holds only if the cost of each call is known.
import { Finish, type Reply } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isApplication } from "../targets/definition.ts";
import type { TargetDefinition } from "../targets/target.ts";
import { costOf } from "./price.ts";

/** Why a budget in money cannot be kept with this target, if it cannot. The local model costs nothing. */
export function whyUnpriced(name: string, definition: TargetDefinition): string | undefined {
  if (definition.kind === "local" || costOf(definition, 0, 0, 0) !== undefined) return undefined;
  return `The budget has a cost, and the target "${name}" has no price. Give it --input-price and --output-price, or those keys in the config.`;
}

/** An application adds a prompt and passages of its own, so its tokens cannot be estimated from what we see. */
export const needsUsage = (definition: TargetDefinition): boolean =>
  isApplication(definition) && Boolean(definition.inputPrice || definition.outputPrice);

/** The same as `whyUnpriced`, for a reason that only a reply shows. */
export function whyUncounted(name: string, definition: TargetDefinition, reply: Reply): string | undefined {
  if (!needsUsage(definition) || reply.finish !== Finish.COMPLETE || reply.inputTokens + reply.outputTokens > 0)
    return undefined;
  const mend = definition.kind === "http" ? "Set usage-path" : "Return { text, usage } from it";
  return `The budget has a cost, and the target "${name}" is priced by the token but reports none. ${mend}, price it by call-price alone, or use --budget-calls.`;
}
