import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { newestEvents, topics } from "../../libs/bus/topics.ts";
import { type Database, Tables } from "../../libs/db/database.ts";
import { checkRecord } from "../../libs/domain/record.ts";
import { checkName } from "../../libs/rpc/validate.ts";
import type { Service } from "../../libs/service.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { AppealLeases } from "./appeal-leases.ts";
import { startCounting } from "./call.ts";
import { Completions } from "./completions.ts";
import { Dispatcher } from "./dispatcher.ts";
import { readGauges } from "./gauges.ts";
import { Hunts } from "./hunts.ts";
import { Ledger } from "./ledger.ts";
import { Paces } from "./limits/paces.ts";
import { HuntSlots } from "./limits/slots.ts";
import { Outbox } from "./outbox.ts";
import { ledgerRoute, targetRoute } from "./routes.ts";
import { migrations, type Schema } from "./schema.ts";
import { type MonthlyBudget, Months } from "./spending/months.ts";
import { spendingGauges } from "./spending/report.ts";
import { Registry } from "./targets/registry.ts";
import type { TargetDefinition } from "./targets/target.ts";

/** The part of the config that a server reads again while it runs. */
export interface Declared {
  targets: ReadonlyMap<string, TargetDefinition>;
  monthlyBudgets: readonly MonthlyBudget[];
}

export interface GatewayDependencies {
  bus: Bus;
  database: Database;
  targets: ReadonlyMap<string, TargetDefinition>;
  monthlyBudgets?: readonly MonthlyBudget[] | undefined;
  /** Takes a function to call with each later set of targets and budgets. */
  onReload?: ((apply: (declared: Declared) => void) => void) | undefined;
  /** Calls in flight for each target, at this replica. */
  maxCalls: number;
  leaseMs: number;
  log: Log;
}

export function createTargetGateway({
  bus,
  database,
  targets,
  monthlyBudgets = [],
  onReload,
  maxCalls,
  leaseMs,
  log,
}: GatewayDependencies): Service {
  const tables = new Tables<Schema>(database, "target-gateway", migrations);
  const hunts = new Hunts(tables, bus.id);
  const ledger = new Ledger(tables, bus.id, leaseMs);
  const registry = new Registry(targets, new Paces(tables), log);
  const months = new Months(tables, registry, monthlyBudgets);
  const appealLeases = new AppealLeases(tables, leaseMs, () => dispatcher.wake());
  const completions = new Completions(tables, registry, new HuntSlots(maxCalls), appealLeases, months);
  const outbox = new Outbox(bus, log);
  const dispatcher = new Dispatcher({
    ledger,
    registry,
    months,
    maxCalls,
    passOn: (records) => outbox.add(records),
    log,
  });

  onReload?.((declared) => {
    registry.replace(declared.targets);
    months.budgets = declared.monthlyBudgets;
    for (const name of registry.names) startCounting(name);
  });

  let subscriptions: Subscription[] = [];
  let dispatching: Promise<void> | undefined;
  return {
    routes: [targetRoute(registry, months), ledgerRoute({ hunts, ledger, completions, registry, months })],
    start() {
      for (const name of targets.keys()) startCounting(name);
      dispatching = dispatcher.run();
      subscriptions = [
        bus.subscribe(topics.huntEvents, "target-gateway", async (events) => {
          for (const event of newestEvents(events)) {
            checkName("hunt_id", event.huntId);
            await hunts.applyEvent(event);
          }
          dispatcher.wake();
        }),
        bus.subscribe(topics.questions, "target-gateway", async (batch) => {
          for (const record of batch) checkRecord(record);
          await bus.publish(topics.replies, await ledger.accept(batch));
          dispatcher.wake();
        }),
      ];
    },
    check: () => tables.check(),
    measure: async () => [...(await readGauges(tables, registry.definitions)), ...(await spendingGauges(months))],
    async stop() {
      dispatcher.drain();
      await Promise.all([dispatching, completions.stop(), ...subscriptions.map((subscription) => subscription.stop())]);
      await Promise.all([outbox.flushed(), months.stop()]);
      await registry.close();
    },
  };
}
