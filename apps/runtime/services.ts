// Builds each service from its ports. A service is loaded only when it is needed, which keeps commands quick to start.

import type { Bus } from "../../libs/bus/bus.ts";
import type { Database } from "../../libs/db/database.ts";
import type { Schedule } from "../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { ChainService } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { LedgerService, TargetService } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { createClient, type Transport } from "../../libs/rpc/route.ts";
import type { PeerOutages, Service } from "../../libs/service.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import type { AccessSettings } from "../../services/evaluator/access/service.ts";
import type { Webhook } from "../../services/evaluator/qa/webhooks/webhook.ts";
import type { GraphSource } from "../../services/kg/sources/source.ts";
import type { GraphStore } from "../../services/kg/store/store.ts";
import type { Declared } from "../../services/target-gateway/index.ts";
import type { MonthlyBudget } from "../../services/target-gateway/spending/months.ts";
import type { TargetDefinition } from "../../services/target-gateway/targets/target.ts";
import type { ServiceName } from "./names.ts";

/** Connections are opened on first use, so a service needs only the servers that it uses. */
export interface Ports {
  transport: Transport;
  bus(): Promise<Bus>;
  database(): Promise<Database>;
  graphStore(): Promise<GraphStore>;
  /** Where unfinished imports keep their pages. */
  importsFolder: string;
  /** Where commands keep each hunt's results. A cluster has none. */
  huntsFolder?: string;
  /** Only a cluster has services that can be down. */
  outages?: PeerOutages;
}

export interface Tuning {
  targets?: ReadonlyMap<string, TargetDefinition>;
  monthlyBudgets?: readonly MonthlyBudget[];
  /** Takes a function to call with each later set of targets and budgets. */
  onReload?: (apply: (declared: Declared) => void) => void;
  sources?: ReadonlyMap<string, GraphSource>;
  /** Called only where the evaluator runs, because no other service needs the webhooks' secrets. */
  webhooks?: () => Webhook[];
  schedules?: readonly Schedule[];
  sentenceModel?: string | undefined;
  /** Whether the evaluator adopts every ownerless hunt, and not only those that were started here. */
  adoptsAll?: boolean;
  access?: AccessSettings | undefined;
  maxCalls?: number | undefined;
  leaseSeconds?: number | undefined;
  graphMemoryMb?: number | undefined;
  retentionDays?: number | undefined;
  log: Log;
}

export const leaseMs = ({ leaseSeconds = 30 }: Tuning): number => Math.round(leaseSeconds * 1000);

export const FACTORIES: Record<ServiceName, (ports: Ports, tuning: Tuning) => Promise<Service>> = {
  async kg(ports, { graphMemoryMb = 1024, sources: declared = new Map() }) {
    const { createKg } = await import("../../services/kg/index.ts");
    return createKg({
      store: await ports.graphStore(),
      memoryBytes: graphMemoryMb * 2 ** 20,
      sources: { declared, folder: ports.importsFolder },
      gateway: {
        ledger: createClient(LedgerService, ports.transport),
        targets: createClient(TargetService, ports.transport),
      },
    });
  },

  async "question-gen"({ transport }) {
    const { createQuestionGen } = await import("../../services/question-gen/index.ts");
    return createQuestionGen({
      chains: createClient(ChainService, transport),
      ledger: createClient(LedgerService, transport),
    });
  },

  async "target-gateway"(ports, tuning) {
    const { createTargetGateway } = await import("../../services/target-gateway/index.ts");
    const { targets = new Map(), monthlyBudgets, onReload, maxCalls = Number.POSITIVE_INFINITY, log } = tuning;
    const [bus, database] = [await ports.bus(), await ports.database()];
    return createTargetGateway({
      bus,
      database,
      targets,
      monthlyBudgets,
      onReload,
      maxCalls,
      leaseMs: leaseMs(tuning),
      log,
    });
  },

  async judge(ports, { sentenceModel, log }) {
    const { createJudge } = await import("../../services/judge/index.ts");
    const { DEFAULT_SENTENCE_MODEL, loadSentenceEmbedder } = await import("../../libs/models/sentence-embedder.ts");
    return createJudge({
      bus: await ports.bus(),
      transport: ports.transport,
      log,
      sentenceModel: sentenceModel ?? DEFAULT_SENTENCE_MODEL,
      loadEmbedder: (model) => loadSentenceEmbedder(model, { onProgress: (message) => log.info({}, message) }),
    });
  },

  async evaluator(ports, tuning) {
    const { createEvaluator } = await import("../../services/evaluator/index.ts");
    const { adoptsAll = false, access, schedules = [], log } = tuning;
    const webhooks = tuning.webhooks?.() ?? [];
    const [bus, database] = [await ports.bus(), await ports.database()];
    const retention = { huntsFolder: ports.huntsFolder, days: tuning.retentionDays };
    return createEvaluator({
      retention,
      bus,
      database,
      transport: ports.transport,
      outages: ports.outages,
      adoptsAll,
      schedules,
      webhooks,
      access,
      leaseMs: leaseMs(tuning),
      log,
    });
  },

  async audit(ports) {
    const { createAudit } = await import("../../services/audit/index.ts");
    return createAudit({ bus: await ports.bus(), database: await ports.database() });
  },
};
