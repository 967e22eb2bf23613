// npm run cluster [-- CONFIG]: the whole system on this machine, for a person to try.
import { once } from "node:events";
import { resolve } from "node:path";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { DEFAULT_DATA_DIR } from "../../apps/runtime/settings/settings.ts";
import { messageOf } from "../../libs/errors.ts";
import { DEFAULT_LOCAL_MODEL } from "../../services/target-gateway/targets/local/chat-model.ts";
import { Cluster } from "./cluster.ts";
import { Servers, whyNoServers } from "./servers/index.ts";

const FRONT_DOOR = { grpc: 50051, http: 8080 };
/** PostgreSQL will not run as root, and its own user cannot enter root's folders. */
const DATA_DIR = process.getuid?.() === 0 ? "/var/lib/halluhunter" : DEFAULT_DATA_DIR;
const SERVERS = { postgres: "PostgreSQL", kafka: "Kafka", neo4j: "Neo4j" } as const;

const started = performance.now();
const progress = (message: string): void =>
  console.log(`${((performance.now() - started) / 1000).toFixed(0).padStart(4)} s  ${message}`);

async function main(configFile: string | undefined): Promise<void> {
  const reason = whyNoServers();
  if (reason) throw new Error(`Cannot start Kafka, Neo4j and PostgreSQL. ${reason}`);
  const config = configFile ? await readConfig(configFile) : {};
  config.targets ??= { local: { "local-model": DEFAULT_LOCAL_MODEL } };
  const frontDoor = { grpc: config["grpc-port"] ?? FRONT_DOOR.grpc, http: config["http-port"] ?? FRONT_DOOR.http };
  const data = resolve(process.env.HALLUHUNTER_DATA_DIR || (config["data-dir"] ?? DATA_DIR), "cluster");
  const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const servers = await Servers.prepare(undefined, data);
  const cluster = await Cluster.prepare(servers, { replicas: () => 1, config, frontDoor });
  const start = async (): Promise<void> => {
    progress("Starting PostgreSQL, Kafka and Neo4j. The first run downloads what it lacks.");
    const names = Object.keys(SERVERS) as (keyof typeof SERVERS)[];
    await Promise.all(names.map((name) => servers.start([name]).then(() => progress(`${SERVERS[name]} is up.`))));
    await Promise.all(
      cluster.replicas.map((each) => cluster.start([each]).then(() => progress(`${each.name} is ready.`))),
    );
    console.log(`\n  ${"service".padEnd(15)} ${"gRPC".padEnd(16)} ${"metrics".padEnd(31)} log`);
    for (const { name, grpc, http, daemon } of cluster.replicas)
      console.log(`  ${name.padEnd(15)} ${grpc.padEnd(16)} ${`${http}/metrics`.padEnd(31)} ${daemon.logFile}`);
    console.log(`
  Console  ${cluster.of("evaluator")[0]!.http}
  Neo4j    ${servers.neo4j.url}  (user neo4j, password ${servers.neo4j.password})
  Data     ${data}

Ready. In another terminal:
  npx halluhunter hunt --server ${cluster.address} --target ${Object.keys(config.targets!)[0]} --rounds 2 --questions 12
  grpcurl -plaintext ${cluster.address} list
Ctrl-C stops everything. The graphs and hunts are kept for the next run.`);
    await interrupted;
  };
  try {
    await Promise.race([start(), interrupted]);
  } finally {
    // npm passes on the Ctrl-C that this process also gets from the terminal.
    process.on("SIGINT", () => {});
    await cluster.stop();
    await servers.remove();
    progress(`Stopped. To start afresh, delete ${data}.`);
  }
}

await main(process.argv[2]).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
process.exit();
