import { create } from "@bufbuild/protobuf";
import { type Budget, BudgetSchema } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { Settings } from "./options/index.ts";

export function budgetOf(settings: Settings): Budget | undefined {
  const { "budget-calls": calls, "budget-tokens": tokens, "budget-cost": cost } = settings;
  if ((calls ?? tokens ?? cost) === undefined) return undefined;
  return create(BudgetSchema, { calls, tokens: tokens === undefined ? undefined : BigInt(tokens), cost });
}
