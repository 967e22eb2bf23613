import type { Budget } from "../proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";

export type Limits = { [Name in "calls" | "tokens" | "cost"]?: Budget[Name] | number };

/** Such as "500 calls, 2 in cost". Empty when there is no limit. */
export function budgetText({ calls, tokens, cost }: Limits = {}): string {
  return Object.entries({ calls, tokens, "in cost": cost })
    .flatMap(([unit, limit]) => (limit === undefined ? [] : `${limit} ${unit}`))
    .join(", ");
}
