import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { type Database, Tables } from "../../libs/db/database.ts";
import { HuntService } from "../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import type { Schedule } from "../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { createClient, type Transport } from "../../libs/rpc/route.ts";
import type { PeerOutages, Service } from "../../libs/service.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { projectRoutes } from "./access/projects.ts";
import { type AccessSettings, accessRoutes } from "./access/service.ts";
import { Gauges } from "./gauges.ts";
import type { Context } from "./hunt/context.ts";
import { createDeletion, type Retention } from "./hunt/deletion/index.ts";
import { connectPeers } from "./hunt/peers.ts";
import { rejudgeRoute } from "./hunt/rejudging/service.ts";
import { Changes } from "./hunt/running/changes.ts";
import { takeDeadLetters, takeVerdicts } from "./hunt/running/consumers.ts";
import { newOwner } from "./hunt/running/owner.ts";
import { Supervisor } from "./hunt/running/supervisor.ts";
import { huntRoute } from "./hunt/service.ts";
import { graphSource } from "./hunt/source.ts";
import { Hunts } from "./hunt/store/hunts.ts";
import { Outcomes } from "./hunt/store/outcomes.ts";
import { Rounds } from "./hunt/store/rounds.ts";
import { migrations, type Schema } from "./hunt/store/schema.ts";
import { compareRoute } from "./qa/comparing/service.ts";
import { baselineSource } from "./qa/gates/baseline-round.ts";
import { advanceGate, pinGate } from "./qa/gates/gate.ts";
import { purgeGate, whyKept } from "./qa/gates/keeping.ts";
import { gateRoute } from "./qa/gates/service.ts";
import { Scheduler } from "./qa/schedules/scheduler.ts";
import { scheduleRoute } from "./qa/schedules/service.ts";
import { suiteSource } from "./qa/suites/run.ts";
import { suiteRoute } from "./qa/suites/service.ts";
import { trendRoute } from "./qa/trends/service.ts";
import { noteHuntChange } from "./qa/webhooks/events.ts";
import { Outbox } from "./qa/webhooks/outbox.ts";
import { webhookRoute } from "./qa/webhooks/service.ts";
import type { Webhook } from "./qa/webhooks/webhook.ts";

export interface EvaluatorDependencies {
  bus: Bus;
  database: Database;
  /** The transport to the other services. */
  transport: Transport;
  outages?: PeerOutages | undefined;
  /** Whether to take over every hunt that has no owner, or only those started or resumed here. */
  adoptsAll: boolean;
  /** The schedules from the config. They fire only where `adoptsAll` is set. */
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
  const outbox = new Outbox(tables, webhooks, log);
  const peers = connectPeers(transport);
  const context: Context = {
    bus,
    tables,
    hunts: new Hunts(tables),
    rounds: new Rounds(tables, peers.seals),
    outcomes: new Outcomes(tables, peers.seals),
    changes: new Changes(),
    peers,
    outages: dependencies.outages,
    owner: newOwner(),
    leaseMs,
    log,
    sources: [],
    hooks: {
      pinGate: (manifest) => pinGate(context, manifest),
      advanceGate: (hunt, round, signal) => advanceGate(context, hunt, round, signal),
      stateChanged: (hunt) => noteHuntChange(context, outbox, hunt),
      whyKept,
      purge: purgeGate,
    },
  };
  context.sources.push(suiteSource(context), baselineSource(context), graphSource(context.peers));
  const supervisor = new Supervisor(context, adoptsAll);
  const scheduler = adoptsAll
    ? new Scheduler(context, outbox, createClient(HuntService, transport), schedules)
    : undefined;
  const deletion = createDeletion(context, dependencies.retention, adoptsAll);
  const gauges = new Gauges(context, transport);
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
      scheduleRoute(context, adoptsAll),
      webhookRoute(context),
      ...accessRoutes(database, access),
      ...projectRoutes(database, context.peers.graphs),
      ...deletion.routes,
    ],
    start() {
      supervising = supervisor.run();
      deletion.start();
      background = Promise.all([outbox.run(), scheduler?.run(stopping.signal)]);
      subscriptions = [
        bus.subscribe(topics.verdicts, "evaluator", (batch) => takeVerdicts(context, batch)),
        bus.subscribe(topics.deadLetters, "evaluator", (letters) => takeDeadLetters(context, letters)),
      ];
    },
    measure: () => gauges.read(),
    check: () => tables.check(),
    async stop() {
      supervisor.stop();
      await Promise.all([supervising, deletion.stop(), ...subscriptions.map((subscription) => subscription.stop())]);
      stopping.abort();
      // Stopped last, so that its final pass sends the events of the hunts that have just stopped.
      outbox.stop();
      await background;
    },
  };
}
