import { create, fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { type Budget, BudgetSchema } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { inRange } from "../../../libs/rpc/validate.ts";
import type { Spend } from "./spend.ts";

/** A hunt with no budget stores an empty text. */
export const readBudget = (stored: string): Budget | undefined =>
  stored ? fromJsonString(BudgetSchema, stored) : undefined;

/** The stored form of `given`, with the limits that it leaves unset taken from `earlier`. */
export function storedBudget(given: Budget | undefined, earlier?: Budget): string {
  const { calls = earlier?.calls, tokens = earlier?.tokens, cost = earlier?.cost } = given ?? {};
  if (cost !== undefined) inRange("budget.cost", cost, 0, 1e12);
  if ((calls ?? tokens ?? cost) === undefined) return "";
  return toJsonString(BudgetSchema, create(BudgetSchema, { calls, tokens, cost }));
}

/** How many more calls the budget allows, and the message for calls beyond that. */
export function roomIn(budget: Budget | undefined, spent: Spend): { calls: number; reason: string } {
  const { calls = 0, inputTokens = 0, outputTokens = 0, cost = 0 } = spent;
  const reason = (limit: string, flag: string): string =>
    `The budget of ${limit} is spent. Resume with a higher ${flag}.`;
  if (budget?.tokens !== undefined && inputTokens + outputTokens >= budget.tokens) {
    return { calls: 0, reason: reason(`${budget.tokens} tokens`, "--budget-tokens") };
  }
  if (budget?.cost !== undefined && cost >= budget.cost * (1 - 1e-9)) {
    return { calls: 0, reason: reason(`${budget.cost} in cost`, "--budget-cost") };
  }
  const most = budget?.calls ?? Number.POSITIVE_INFINITY;
  return { calls: Math.max(most - calls, 0), reason: reason(`${most} calls`, "--budget-calls") };
}
