import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { type Database, Tables } from "../../libs/db/database.ts";
import type { Transport } from "../../libs/rpc/route.ts";
import type { Service } from "../../libs/service.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { connectPeers } from "./peers.ts";
import type { Context } from "./running/context.ts";
import { takeDeadLetters, takeVerdicts } from "./running/intake.ts";
import { newOwner } from "./running/owner.ts";
import { Supervisor } from "./running/supervisor.ts";
import { huntRoute } from "./service.ts";
import { Hunts } from "./store/hunts.ts";
import { Outcomes } from "./store/outcomes.ts";
import { Rounds } from "./store/rounds.ts";
import { migrations, type Schema } from "./store/schema.ts";
import { trendRoute } from "./trends/service.ts";

export interface EvaluatorDependencies {
  bus: Bus;
  database: Database;
  /** The way to the other services. */
  transport: Transport;
  /** Whether to take over every hunt that has no owner, or only those started or resumed here. */
  adoptsAll: boolean;
  leaseMs: number;
  log: Log;
}

export function createEvaluator({ bus, database, transport, adoptsAll, leaseMs, log }: EvaluatorDependencies): Service {
  const tables = new Tables<Schema>(database, "evaluator", migrations);
  const context: Context = {
    bus,
    hunts: new Hunts(tables),
    rounds: new Rounds(tables),
    outcomes: new Outcomes(tables),
    peers: connectPeers(transport),
    owner: newOwner(),
    leaseMs,
    log,
  };
  const supervisor = new Supervisor(context, adoptsAll);
  let subscriptions: Subscription[] = [];
  let supervising: Promise<void> | undefined;
  return {
    routes: [huntRoute(context, (id) => supervisor.attend(id)), trendRoute(context)],
    start() {
      supervising = supervisor.run();
      subscriptions = [
        bus.subscribe(topics.verdicts, "evaluator", (batch) =>
          takeVerdicts(context, batch, (id) => supervisor.wake(id)),
        ),
        bus.subscribe(topics.deadLetters, "evaluator", (letters) => takeDeadLetters(context, letters)),
      ];
    },
    check: () => tables.check(),
    async stop() {
      supervisor.stop();
      await Promise.all([supervising, ...subscriptions.map((subscription) => subscription.stop())]);
    },
  };
}
