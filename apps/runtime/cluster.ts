import { tmpdir } from "node:os";
import { join } from "node:path";
import { lazy } from "../../libs/async.ts";
import type { Bus } from "../../libs/bus/bus.ts";
import type { KafkaAccess, TopicOptions } from "../../libs/bus/kafka-client.ts";
import { invalid } from "../../libs/errors.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { readTls, type TlsFiles } from "../../libs/tls.ts";
import { SERVICE_NAMES, type ServiceName } from "./names.ts";
import { watchPeers } from "./peers.ts";
import { leaseMs, type Tuning } from "./services.ts";
import type { ClusterConfig } from "./settings/cluster.ts";
import { secretIn } from "./settings/secret.ts";
import type { Mode } from "./system.ts";

/** Who calls whom over gRPC. */
const PEERS: Partial<Record<ServiceName, readonly ServiceName[]>> = {
  evaluator: SERVICE_NAMES.filter((name) => name !== "evaluator"),
  "question-gen": ["kg", "target-gateway"],
  judge: ["kg", "target-gateway"],
  kg: ["target-gateway"],
};

/** Reads the TLS files now, so that a bad one fails at startup and is not mistaken for an outage. */
function checked(tls: TlsFiles | undefined): TlsFiles | undefined {
  if (tls) readTls(tls);
  return tls;
}

function kafkaOptions(kafka: NonNullable<ClusterConfig["kafka"]>): KafkaAccess & TopicOptions & { prefix: string } {
  const { brokers, prefix, partitions, tls, sasl } = kafka;
  return {
    ...{ brokers, prefix, partitions, tls: checked(tls) },
    create: kafka["create-topics"],
    replicationFactor: kafka["replication-factor"],
    retentionHours: kafka["retention-hours"],
    sasl: sasl && { ...sasl, password: secretIn(sasl["password-env"]), tokenUrl: sasl["token-url"] },
  };
}

/** How a service other than the front door listens for its peers. */
export function peerListenerTls({ tls }: ClusterConfig): TlsFiles | undefined {
  if (!tls) return undefined;
  const { ca, cert, key, mutual } = tls;
  if (!cert || (mutual && !ca)) throw invalid("cluster.tls needs cert and key, and also ca unless mutual is false.");
  return { cert, key, ca: mutual ? ca : undefined };
}

/** Adapters for one service of a cluster: gRPC, Kafka, Neo4j and PostgreSQL. None waits for its server. */
export function clusterMode(name: ServiceName, config: ClusterConfig, tuning: Tuning): Mode {
  function need<T>(value: T | undefined, key: string): T {
    if (value) return value;
    throw invalid(`To run ${name} alone, set cluster.${key} in the file given by --config.`);
  }
  const peers = new Map(
    // Only an import with a reader makes kg call the gateway, so kg starts without its address.
    (PEERS[name] ?? [])
      .filter((peer) => name !== "kg" || config.services?.[peer])
      .map((peer) => {
        const addresses = need(config.services?.[peer], `services.${peer}`);
        // Replicas that are listed by IP address have no host name, so their certificate must name the service.
        const serverName = /^[\d.]+:/.test(addresses[0]!) ? peer : undefined;
        return [peer, connectGrpc(addresses, { tls: checked(config.tls), serverName, direct: true, service: peer })];
      }),
  );
  const opened: { close(): unknown }[] = [...peers.values()];
  function keep<T extends { close(): unknown }>(adapter: T): T {
    opened.push(adapter);
    return adapter;
  }
  let bus: Bus | undefined;
  return {
    bus: lazy(async () => {
      const { KafkaBus } = await import("../../libs/bus/kafka.ts");
      bus = keep(
        new KafkaBus({ ...kafkaOptions(need(config.kafka, "kafka")), leaseMs: leaseMs(tuning), log: tuning.log }),
      );
      return bus;
    }),
    database: lazy(async () => {
      const { openPostgres } = await import("../../libs/db/postgres.ts");
      const { url, tls, "password-env": variable } = need(config.postgres, "postgres");
      return keep(openPostgres({ url, tls: checked(tls), password: secretIn(variable), leaseMs: leaseMs(tuning) }));
    }),
    importsFolder: join(tmpdir(), "halluhunter-imports"),
    async graphStore() {
      const { Neo4jGraphStore } = await import("../../services/kg/store/neo4j.ts");
      const { "password-env": variable, ...options } = need(config.neo4j, "neo4j");
      return keep(new Neo4jGraphStore({ ...options, tls: checked(options.tls), password: secretIn(variable) }));
    },
    // A package is named after its service: halluhunter.question_gen.v1.
    elsewhere({ typeName }) {
      const peer = typeName.split(".")[1]!.replace("_", "-") as ServiceName;
      return need(peers.get(peer), `services.${peer}`);
    },
    outages: watchPeers(peers),
    check: async () => bus?.check(),
    async close() {
      await Promise.all(opened.map((adapter) => adapter.close()));
    },
  };
}

/** For a command that works on the stores alone. It calls no service, so it needs none of their certificates. */
export const storesMode = (config: ClusterConfig, log: Log): Mode =>
  clusterMode("kg", { ...config, services: undefined }, { log });
