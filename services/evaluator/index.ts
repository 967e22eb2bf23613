import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { type Database, Tables } from "../../libs/db/database.ts";
import { HuntService } from "../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import type { Schedule } from "../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { createClient, type Transport } from "../../libs/rpc/route.ts";
import type { Service } from "../../libs/service.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { type AccessSettings, accessRoutes } from "./access/service.ts";
import { compareRoute } from "./comparing/service.ts";
import type { Context } from "./context.ts";
import { createDeletion, type Retention } from "./deletion/index.ts";
import { gateRoute } from "./gates/service.ts";
import { connectPeers } from "./peers.ts";
import { Readings } from "./readings.ts";
import { rejudgeRoute } from "./rejudging/service.ts";
import { takeDeadLetters, takeVerdicts } from "./running/intake.ts";
import { newOwner } from "./running/owner.ts";
import { Supervisor } from "./running/supervisor.ts";
import { Scheduler } from "./schedules/scheduler.ts";
import { scheduleRoute } from "./schedules/service.ts";
import { huntRoute } from "./service.ts";
import { Hunts } from "./store/hunts.ts";
import { Outcomes } from "./store/outcomes.ts";
import { Rounds } from "./store/rounds.ts";
import { migrations, type Schema } from "./store/schema.ts";
import { suiteRoute } from "./suites/service.ts";
import { trendRoute } from "./trends/service.ts";
import { Outbox } from "./webhooks/outbox.ts";
import { webhookRoute } from "./webhooks/service.ts";
import type { Webhook } from "./webhooks/webhook.ts";

export interface EvaluatorDependencies {
  bus: Bus;
  database: Database;
  /** The way to the other services. */
  transport: Transport;
  /** Whether to take over every hunt that has no owner, or only those started or resumed here. */
  adoptsAll: boolean;
  /** Those of the config. Schedules fire only where `adoptsAll` is set. */
  schedules: readonly Schedule[];
  webhooks: readonly Webhook[];
  access?: AccessSettings | undefined;
  retention: Retention;
  leaseMs: number;
  log: Log;
}

export function createEvaluator(dependencies: EvaluatorDependencies): Service {
  const { bus, database, transport, adoptsAll, access, schedules, webhooks, leaseMs, log } = dependencies;
  const tables = new Tables<Schema>(database, "evaluator", migrations);
  const context: Context = {
    bus,
    tables,
    outbox: new Outbox(tables, webhooks, log),
    hunts: new Hunts(tables),
    rounds: new Rounds(tables),
    outcomes: new Outcomes(tables),
    peers: connectPeers(transport),
    owner: newOwner(),
    leaseMs,
    log,
  };
  const supervisor = new Supervisor(context, adoptsAll);
  const scheduler = adoptsAll ? new Scheduler(context, createClient(HuntService, transport), schedules) : undefined;
  const deletion = createDeletion(context, dependencies.retention, adoptsAll);
  const readings = new Readings(context, transport);
  let subscriptions: Subscription[] = [];
  const stopping = new AbortController();
  let supervising: Promise<void> | undefined;
  let background: Promise<unknown> | undefined;
  return {
    routes: [
      huntRoute(context, (id) => supervisor.attend(id)),
      trendRoute(context),
      rejudgeRoute(context),
      suiteRoute(context),
      compareRoute(context),
      gateRoute(context),
      scheduleRoute(context),
      webhookRoute(context),
      ...accessRoutes(database, access),
      ...deletion.routes,
    ],
    start() {
      supervising = supervisor.run();
      deletion.start();
      background = Promise.all([context.outbox.run(), scheduler?.run(stopping.signal)]);
      subscriptions = [
        bus.subscribe(topics.verdicts, "evaluator", (batch) =>
          takeVerdicts(context, batch, (id) => supervisor.wake(id)),
        ),
        bus.subscribe(topics.deadLetters, "evaluator", (letters) => takeDeadLetters(context, letters)),
      ];
    },
    measure: () => readings.read(),
    check: () => tables.check(),
    async stop() {
      supervisor.stop();
      await Promise.all([supervising, deletion.stop(), ...subscriptions.map((subscription) => subscription.stop())]);
      stopping.abort();
      // Only now, so that its last pass sends the news of the hunts that have just stopped.
      context.outbox.stop();
      await background;
    },
  };
}
