// npm run cluster [-- CONFIG]: the whole system on this machine, for a person to try.
import { once } from "node:events";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { messageOf } from "../../libs/errors.ts";
import { DEFAULT_LOCAL_MODEL } from "../../services/target-gateway/targets/local/chat-model.ts";
import { Cluster } from "./cluster.ts";
import { Servers, whyNoServers } from "./servers/index.ts";

const FRONT_DOOR = { grpc: 50051, http: 8080 };

async function main(configFile: string | undefined): Promise<void> {
  const reason = whyNoServers();
  if (reason) throw new Error(`Cannot start Kafka, Neo4j and PostgreSQL. ${reason}`);
  const config = configFile ? await readConfig(configFile) : {};
  config.targets ??= { local: { "local-model": DEFAULT_LOCAL_MODEL } };
  const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const servers = await Servers.prepare();
  const cluster = await Cluster.prepare(servers, { replicas: () => 1, config, frontDoor: FRONT_DOOR });
  const start = async (): Promise<void> => {
    console.log("Starting Kafka, Neo4j, PostgreSQL and the six services…");
    await servers.start();
    await cluster.start();
    for (const { name, grpc, daemon } of cluster.replicas)
      console.log(`  ${name.padEnd(15)} ${grpc}  ${daemon.logFile}`);
    console.log(`  ${"Neo4j".padEnd(15)} ${servers.neo4j.url}  (user neo4j, password ${servers.neo4j.password})

Ready. In another terminal:
  npx halluhunter hunt --server ${cluster.address} --target ${Object.keys(config.targets!)[0]} --rounds 2 --questions 12
  grpcurl -plaintext ${cluster.address} list
Ctrl-C stops everything and removes its data.`);
    await interrupted;
  };
  try {
    await Promise.race([start(), interrupted]);
  } finally {
    await cluster.stop();
    await servers.remove();
  }
}

await main(process.argv[2]).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
process.exit();
