import { tmpdir } from "node:os";
import { join } from "node:path";
import { lazy } from "../../../libs/async.ts";
import type { Bus } from "../../../libs/bus/bus.ts";
import { invalid } from "../../../libs/errors.ts";
import { connectGrpc } from "../../../libs/rpc/grpc-client.ts";
import type { ClusterConfig } from "../settings/cluster.ts";
import { SERVICE_NAMES, type ServiceName } from "./names.ts";
import { leaseMs, type Tuning } from "./services.ts";
import type { Mode } from "./system.ts";

/** Who calls whom over gRPC. */
const PEERS: Partial<Record<ServiceName, readonly ServiceName[]>> = {
  evaluator: SERVICE_NAMES.filter((name) => name !== "evaluator"),
  "question-gen": ["kg", "target-gateway"],
};

function secret(variable: string | undefined): string | undefined {
  if (variable && !process.env[variable]) throw invalid(`The password's variable, ${variable}, is not set. Export it.`);
  return variable && process.env[variable];
}

/** One service among others: gRPC, Kafka, Neo4j and PostgreSQL. Nothing here waits for a server. */
export function clusterMode(name: ServiceName, config: ClusterConfig, tuning: Tuning): Mode {
  function need<T>(value: T | undefined, key: string): T {
    if (value) return value;
    throw invalid(`To run ${name} alone, set cluster.${key} in the file given by --config.`);
  }
  const peers = new Map(
    (PEERS[name] ?? []).map((peer) => [peer, connectGrpc(need(config.services?.[peer], `services.${peer}`))]),
  );
  const opened: { close(): unknown }[] = [...peers.values()];
  function keep<T extends { close(): unknown }>(adapter: T): T {
    opened.push(adapter);
    return adapter;
  }
  let bus: Bus | undefined;
  return {
    bus: lazy(async () => {
      const { KafkaBus } = await import("../../../libs/bus/kafka.ts");
      bus = keep(new KafkaBus({ ...need(config.kafka, "kafka"), leaseMs: leaseMs(tuning), log: tuning.log }));
      return bus;
    }),
    database: lazy(async () => {
      const { openPostgres } = await import("../../../libs/db/postgres.ts");
      const { url, "password-env": variable } = need(config.postgres, "postgres");
      return keep(openPostgres({ url, password: secret(variable), leaseMs: leaseMs(tuning) }));
    }),
    importsFolder: join(tmpdir(), "halluhunter-imports"),
    async graphStore() {
      const { Neo4jGraphStore } = await import("../../../services/kg/store/neo4j.ts");
      const { "password-env": variable, ...options } = need(config.neo4j, "neo4j");
      return keep(new Neo4jGraphStore({ ...options, password: secret(variable) }));
    },
    // A package is named after its service: halluhunter.question_gen.v1.
    elsewhere: ({ typeName }) => peers.get(typeName.split(".")[1]!.replace("_", "-") as ServiceName)!,
    check: async () => bus?.check(),
    async close() {
      await Promise.all(opened.map((adapter) => adapter.close()));
    },
  };
}
