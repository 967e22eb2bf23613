import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import type { Api } from "../../apps/runtime/connect.ts";
import { SERVICE_NAMES, type ServiceName } from "../../apps/runtime/names.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClients, type RemoteTransport } from "../../libs/rpc/route.ts";
import type { TlsFiles } from "../../libs/tls.ts";
import { type Finished, halluhunter, MAIN } from "./cli.ts";
import { Daemon, freePort, scratch, until } from "./processes.ts";
import type { Servers } from "./servers/index.ts";

export interface Replica {
  name: ServiceName;
  daemon: Daemon;
  grpc: string;
  http: string;
}

export interface ClusterOptions {
  replicas: (name: ServiceName) => number;
  /** Further keys of the config, such as its targets. */
  config: object;
  partitions?: number;
  /** The command of another release. */
  main?: string;
  /** For mutual TLS between the services. */
  tls?: TlsFiles;
  /** The first evaluator's ports. */
  frontDoor?: { grpc: number; http: number };
}

/** The six services, each replica a process of `halluhunter serve`. */
export class Cluster {
  readonly replicas: Replica[];
  readonly api: Api;
  /** What --server takes. */
  readonly address: string;
  /** Runs a command as an operator would beside the servers: with the cluster's config and passwords. */
  readonly runBeside: (...args: string[]) => Promise<Finished>;
  readonly #transport: RemoteTransport;

  private constructor(replicas: Replica[], runBeside: Cluster["runBeside"]) {
    this.runBeside = runBeside;
    this.replicas = replicas;
    const addresses = this.of("evaluator").map(({ grpc }) => grpc);
    this.address = addresses.join(",");
    this.#transport = connectGrpc(addresses);
    this.api = createClients(PUBLIC_API, this.#transport);
  }

  /** Writes the config, and starts nothing yet. */
  static async prepare(servers: Servers, options: ClusterOptions): Promise<Cluster> {
    const folder = scratch();
    const config = join(folder, "cluster.yaml");
    const env = {
      ...process.env,
      NEO4J_PASSWORD: servers.neo4j.password,
      KAFKA_PASSWORD: servers.kafka.sasl?.password,
      POSTGRES_PASSWORD: servers.postgres.password,
    };
    const replicas: Replica[] = [];
    for (const name of SERVICE_NAMES) {
      for (let i = 0; i < options.replicas(name); i++) {
        const fixed = name === "evaluator" && i === 0 ? options.frontDoor : undefined;
        const { grpc, http } = fixed ?? { grpc: await freePort(), http: await freePort() };
        const args = [
          options.main ?? MAIN,
          "serve",
          name,
          "--config",
          config,
          "--grpc-port",
          `${grpc}`,
          "--http-port",
          `${http}`,
        ];
        const daemon = new Daemon(join(folder, `${name}-${i}.log`), process.execPath, args, { env });
        replicas.push({ name, daemon, grpc: `127.0.0.1:${grpc}`, http: `http://127.0.0.1:${http}` });
      }
    }
    const cluster = new Cluster(replicas, (...args) => halluhunter(folder, [...args, "--config", config], env));
    const { mechanism, user } = servers.kafka.sasl ?? {};
    const sasl = mechanism && { mechanism, user, "password-env": "KAFKA_PASSWORD" };
    const section = {
      tls: options.tls,
      kafka: { ...servers.kafka, sasl, partitions: options.partitions ?? 6 },
      neo4j: { url: servers.neo4j.url, "password-env": "NEO4J_PASSWORD", tls: servers.neo4j.tls },
      postgres: { url: servers.postgres.url, "password-env": "POSTGRES_PASSWORD", tls: servers.postgres.tls },
      services: Object.fromEntries(SERVICE_NAMES.map((name) => [name, cluster.of(name).map(({ grpc }) => grpc)])),
    };
    writeFileSync(config, stringify({ ...options.config, cluster: section }));
    return cluster;
  }

  of(name: ServiceName): Replica[] {
    return this.replicas.filter((replica) => replica.name === name);
  }

  /** Starts those that are not running, and waits until each answers `probe`. */
  async start(replicas: Replica[] = this.replicas, probe = "readyz"): Promise<void> {
    for (const { daemon } of replicas) daemon.start();
    for (const { name, http, daemon } of replicas) {
      await until(name, async () => !daemon.running || (await fetch(`${http}/${probe}`)).ok);
      if (!daemon.running) throw new Error(`${name} did not start:\n${daemon.log}`);
    }
  }

  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    this.#transport.close();
    await Promise.all(this.replicas.map(({ daemon }) => daemon.stop(signal)));
  }
}
