// The servers in containers, where a Docker engine answers.
import { join } from "node:path";
import { GenericContainer, getContainerRuntimeClient, type StartedTestContainer, Wait } from "testcontainers";
import { kafkaSettings, PASSWORD, type Ports, type Server, type ServerName } from "./server.ts";

/** Published on loopback only, at a port that stays the same through a restart. */
class LoopbackContainer extends GenericContainer {
  publish(inside: number, outside: number): this {
    this.withExposedPorts({ container: inside, host: outside });
    this.hostConfig.PortBindings = { [`${inside}/tcp`]: [{ HostIp: "127.0.0.1", HostPort: String(outside) }] };
    return this;
  }
}

function server(container: GenericContainer, started: RegExp): Server {
  let running: StartedTestContainer | undefined;
  const handle = async () => (await getContainerRuntimeClient()).container.getById(running!.getId());
  return {
    async start() {
      if (running) await (await handle()).start();
      else running = await container.withWaitStrategy(Wait.forLogMessage(started)).withStartupTimeout(300_000).start();
    },
    kill: async () => (await handle()).kill(),
    stop: async () => (await handle()).stop(),
    pause: async () => (await handle()).pause(),
    resume: async () => (await handle()).unpause(),
    async remove() {
      await running?.stop();
    },
  };
}

export function containerServers(ports: Ports, data?: string): Record<ServerName, Server> {
  const kept = (name: ServerName, target: string) =>
    data ? [{ source: join(data, `${name}-container`), target }] : [];
  const kafkaEnvironment = Object.entries(kafkaSettings(ports, "0.0.0.0")).map(([key, value]) => [
    `KAFKA_${key.toUpperCase().replaceAll(".", "_")}`,
    value,
  ]);
  return {
    kafka: server(
      new LoopbackContainer("apache/kafka:4.1.2")
        .publish(ports.kafka, ports.kafka)
        .withEnvironment(Object.fromEntries(kafkaEnvironment)),
      /Kafka Server started/,
    ),
    neo4j: server(
      new LoopbackContainer("neo4j:5.26-community")
        .publish(7687, ports.neo4j)
        .withBindMounts(kept("neo4j", "/data"))
        .withEnvironment({ NEO4J_AUTH: `neo4j/${PASSWORD}`, NEO4J_dbms_usage__report_enabled: "false" }),
      /Started\./,
    ),
    postgres: server(
      new LoopbackContainer("postgres:16")
        .publish(5432, ports.postgres)
        .withBindMounts(kept("postgres", "/var/lib/postgresql/data"))
        .withEnvironment({ POSTGRES_PASSWORD: PASSWORD }),
      /ready to accept connections/,
    ),
  };
}
