import { sql } from "kysely";
import { kafkaClient } from "../../../libs/bus/kafka-client.ts";
import { openPostgres } from "../../../libs/db/postgres.ts";
import { Neo4jClient } from "../../../services/kg/store/neo4j-client.ts";
import { freePort, installed, until } from "../processes.ts";
import { localServers, missingPrograms } from "./local.ts";
import { PASSWORD, type Ports, type Server, type ServerName } from "./server.ts";

const NAMES = ["kafka", "neo4j", "postgres"] as const;

const dockerAnswers = (): boolean => installed("docker", "info");

/** Why no servers can be started here, if none can. */
export function whyNoServers(): string | undefined {
  const missing = missingPrograms();
  if (missing.length === 0 || dockerAnswers()) return undefined;
  return `They need a Docker engine, or else Java 17, Maven and PostgreSQL (missing: ${missing.join(", ")}).`;
}

/** Whether tests that need `what` must be skipped. Under HALLUHUNTER_NO_SKIP, as in CI, they fail instead. */
export function mustSkip(what: string, reason: string | undefined): boolean {
  if (reason && process.env.HALLUHUNTER_NO_SKIP) throw new Error(`Cannot run ${what}. ${reason}`);
  if (reason) process.stderr.write(`Skipping ${what}. ${reason}\n`);
  return reason !== undefined;
}

/** Real Kafka, Neo4j and PostgreSQL on loopback. */
export class Servers {
  readonly kafka: { brokers: string[] };
  readonly neo4j: { url: string; user: string; password: string };
  readonly postgres: { url: string; password: string; leaseMs: number };
  readonly #servers: Record<ServerName, Server>;

  private constructor(ports: Ports, servers: Record<ServerName, Server>) {
    this.kafka = { brokers: [`127.0.0.1:${ports.kafka}`] };
    this.neo4j = { url: `bolt://127.0.0.1:${ports.neo4j}`, user: "neo4j", password: PASSWORD };
    this.postgres = {
      url: `postgres://postgres@127.0.0.1:${ports.postgres}/postgres`,
      password: PASSWORD,
      leaseMs: 30_000,
    };
    this.#servers = servers;
  }

  /** Has their addresses, and starts nothing yet. */
  static async prepare(): Promise<Servers> {
    const ports = {
      kafka: await freePort(),
      controller: await freePort(),
      neo4j: await freePort(),
      postgres: await freePort(),
    };
    return new Servers(
      ports,
      dockerAnswers() ? (await import("./containers.ts")).containerServers(ports) : localServers(ports),
    );
  }

  async start(names: readonly ServerName[] = NAMES): Promise<this> {
    await Promise.all(
      names.map(async (name) => {
        await this.#servers[name].start();
        await until(name, () => this.#probe(name).then(() => true), 240_000);
      }),
    );
    return this;
  }

  kill(name: ServerName): Promise<void> {
    return this.#servers[name].kill();
  }

  async remove(): Promise<void> {
    await Promise.all(NAMES.map((name) => this.#servers[name].remove()));
  }

  async sql<Row>(statement: string): Promise<Row[]> {
    const database = openPostgres(this.postgres);
    return (
      await sql
        .raw<Row>(statement)
        .execute(database.kysely)
        .finally(() => database.close())
    ).rows;
  }

  async cypher<Row>(statement: string, parameters: object = {}): Promise<Row[]> {
    const client = new Neo4jClient(this.neo4j);
    return client.run<Row>(statement, parameters).finally(() => client.close());
  }

  async #probe(name: ServerName): Promise<unknown> {
    if (name === "postgres") return this.sql("select 1");
    if (name === "neo4j") return this.cypher("RETURN 1");
    const admin = kafkaClient(this.kafka.brokers).admin();
    return admin.connect().finally(() => admin.disconnect());
  }
}
