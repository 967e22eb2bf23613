import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type Budget, BudgetSchema } from "../../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { DialogButton } from "../ui/dialog-button.tsx";
import { Input, type Values } from "../ui/form.tsx";

export function readBudget(values: Values): Budget | undefined {
  const [calls, tokens, cost] = ["calls", "tokens", "cost"].map((limit) => values.number(`budget-${limit}`));
  if ((calls ?? tokens ?? cost) === undefined) return undefined;
  return create(BudgetSchema, { calls, cost, tokens: tokens === undefined ? undefined : BigInt(Math.floor(tokens)) });
}

export function BudgetFields({ start, blank }: { start?: Budget | undefined; blank: string }): JSX.Element {
  return (
    <div class="fields tight">
      <Input
        label="Most calls"
        name="budget-calls"
        start={start?.calls}
        range={{ min: 1, max: 1e9 }}
        placeholder={blank}
      />
      <Input
        label="Most tokens"
        name="budget-tokens"
        start={start?.tokens?.toString()}
        range={{ min: 1, max: 1e15 }}
        placeholder={blank}
      />
      <Input
        label="Most cost"
        name="budget-cost"
        start={start?.cost}
        range={{ min: 0, max: 1e9, step: "any" }}
        placeholder={blank}
      />
    </div>
  );
}

/** For a hunt that its own budget has paused. */
export function RaiseBudget({ hunt: { id, reason }, onChange }: { hunt: Hunt; onChange(): void }): JSX.Element | null {
  if (!reason.includes("--budget-") || !may("hunts", "resumeHunt")) return null;
  return (
    <DialogButton
      label="Raise the budget"
      icon="coin"
      confirm="Resume"
      onSend={(values) => api.hunts.resumeHunt({ id, budget: readBudget(values) }).then(onChange)}
    >
      <p class="soft">The limits are for the whole hunt, including what it has spent.</p>
      <BudgetFields blank="As before" />
    </DialogButton>
  );
}
