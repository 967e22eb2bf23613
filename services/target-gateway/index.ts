import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { groupBy } from "../../libs/collections.ts";
import type { Database } from "../../libs/db/database.ts";
import { checkRecord } from "../../libs/domain/record.ts";
import { Fault } from "../../libs/errors.ts";
import { LedgerService, TargetService } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { implement } from "../../libs/rpc/route.ts";
import { checkBatch, checkName, pageByName } from "../../libs/rpc/validate.ts";
import type { Service } from "../../libs/service.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { Completions } from "./completions.ts";
import { Dispatcher } from "./dispatcher.ts";
import { Ledger } from "./ledger.ts";
import { Outbox } from "./outbox.ts";
import { Registry } from "./targets/registry.ts";
import type { TargetDefinition } from "./targets/target.ts";

export interface GatewayDependencies {
  bus: Bus;
  database: Database;
  targets: ReadonlyMap<string, TargetDefinition>;
  /** Calls in flight for each target, at this replica. */
  maxCalls: number;
  leaseMs: number;
  log: Log;
}

const notYet = (): Promise<never> => Promise.reject(new Fault("unimplemented", "The gateway does not offer this yet."));

export function createTargetGateway({ bus, database, targets, maxCalls, leaseMs, log }: GatewayDependencies): Service {
  const ledger = new Ledger(database, bus.id, leaseMs);
  const registry = new Registry(targets, (message) => log.info({}, message));
  const completions = new Completions(ledger.tables, registry);
  const outbox = new Outbox(bus, log);
  const dispatcher = new Dispatcher({ ledger, registry, maxCalls, passOn: (records) => outbox.add(records), log });

  const targetRoute = implement(TargetService, {
    async listTargets(request) {
      const declared = registry.names.map((name) => {
        const definition = targets.get(name)!;
        return {
          name,
          model: ("model" in definition && definition.model) || "",
          concurrency: definition.concurrency ?? 0,
        };
      });
      const { page, nextPageToken } = pageByName(declared, request);
      return { targets: page, nextPageToken };
    },

    checkTarget: notYet,
    estimateCalls: notYet,

    async getTarget({ name }) {
      const { target, concurrency } = await registry.open(name);
      return { target: { name, model: target.model, concurrency } };
    },
  });

  const ledgerRoute = implement(LedgerService, {
    setTerms: notYet,

    async complete({ huntId, target, questions }) {
      checkBatch("questions", questions);
      return { replies: await completions.complete(checkName("hunt_id", huntId), target, questions) };
    },

    async getUsage({ huntId }) {
      const hunt = await ledger.findHunt(checkName("hunt_id", huntId));
      if (!hunt) return { usage: {} };
      return {
        usage: {
          calls: hunt.calls,
          interruptedCalls: hunt.interrupted_calls,
          inputTokens: BigInt(hunt.input_tokens),
          outputTokens: BigInt(hunt.output_tokens),
        },
        blockedReason: hunt.blocked_reason,
        blockedRun: hunt.blocked_run,
      };
    },
  });

  let subscriptions: Subscription[] = [];
  let dispatching: Promise<void> | undefined;
  return {
    routes: [targetRoute, ledgerRoute],
    start() {
      dispatching = dispatcher.run();
      subscriptions = [
        bus.subscribe(topics.huntEvents, "target-gateway", async (events) => {
          for (const event of events) {
            checkName("hunt_id", event.huntId);
            await ledger.applyEvent(event);
          }
          dispatcher.bell.ring();
        }),
        bus.subscribe(topics.questions, "target-gateway", async (batch) => {
          for (const record of batch) checkRecord(record);
          for (const [huntId, records] of groupBy(batch, (record) => record.huntId)) {
            await bus.publish(topics.replies, await ledger.accept(huntId, records));
          }
          dispatcher.bell.ring();
        }),
      ];
    },
    check: () => ledger.check(),
    async stop() {
      dispatcher.drain();
      await Promise.all([dispatching, completions.stop(), ...subscriptions.map((subscription) => subscription.stop())]);
      await outbox.flushed();
      await registry.close();
    },
  };
}
