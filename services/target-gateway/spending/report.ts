// A month's spending, for the API and for metrics.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { invalid } from "../../../libs/errors.ts";
import type { GetSpendingResponseSchema } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type GaugeValue, gauge } from "../../../libs/telemetry/metrics.ts";
import type { Registry } from "../targets/registry.ts";
import { type Months, type Scope, shareUsed, thisMonth, totalIn } from "./months.ts";

/** With no project, it is of every project. */
export async function spendingOf(
  months: Months,
  registry: Registry,
  asked: string,
  project: string | undefined,
): Promise<MessageInitShape<typeof GetSpendingResponseSchema>> {
  const month = asked || thisMonth();
  if (!/^\d{4}-(0[1-9]|1[0-2])$/.test(month)) throw invalid("month must be like 2026-03.");
  const rows = await months.rows(month);
  const used: Scope[] = [...rows, ...months.budgets].filter(
    (each) => each.project && (!project || each.project === project),
  );
  const totals = [...(project ? [project] : used.map((each) => each.project))].map((each) => ({
    project: each,
    target: "",
  }));
  const shared = months.budgets.filter((each) => !each.project && registry.isGranted(each.target, project));
  const keyOf = (scope: Scope): string => `${scope.project || "~"} ${scope.target}`;
  const scopes = new Map(
    [...totals, ...used, ...shared].map((each) => [keyOf(each), { project: each.project, target: each.target }]),
  );
  const spending = [...scopes.keys()].sort().map((key) => {
    const scope = scopes.get(key)!;
    const { calls, tokens, cost } = totalIn(scope, rows);
    const limits = months.budgets.find((each) => keyOf(each) === key)?.limits;
    const budget = limits && { ...limits, tokens: limits.tokens === undefined ? undefined : BigInt(limits.tokens) };
    return { ...scope, calls, tokens: BigInt(tokens), cost: Number(cost.toPrecision(10)), budget };
  });
  return { month, spending };
}

export async function spendingGauges(months: Months): Promise<GaugeValue[]> {
  const rows = await months.rows(thisMonth());
  return [
    ...rows.flatMap(({ project, target, calls, cost }) => [
      gauge("month_calls", { project, target }, calls),
      gauge("month_cost", { project, target }, cost),
    ]),
    ...months.budgets.map((budget) =>
      gauge(
        "month_budget_used_ratio",
        { project: budget.project, target: budget.target },
        shareUsed(budget, totalIn(budget, rows)),
      ),
    ),
  ];
}
