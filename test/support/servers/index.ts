import { sql } from "kysely";
import neo4j from "neo4j-driver";
import { type KafkaAccess, kafkaClient } from "../../../libs/bus/kafka-client.ts";
import { openPostgres, type PostgresOptions } from "../../../libs/db/postgres.ts";
import { Neo4jClient, type Neo4jOptions } from "../../../services/kg/store/neo4j-client.ts";
import { freePort, installed, until } from "../processes.ts";
import { localServers, missingPrograms } from "./local.ts";
import { KAFKA_USER, type Security } from "./security.ts";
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
  if (process.env.HALLUHUNTER_NODE_ALONE) throw new Error(`More than Node is needed for ${what}: use *.slow.test.ts.`);
  if (reason && process.env.HALLUHUNTER_NO_SKIP) throw new Error(`Cannot run ${what}. ${reason}`);
  if (reason) process.stderr.write(`Skipping ${what}. ${reason}\n`);
  return reason !== undefined;
}

/** Real Kafka, Neo4j and PostgreSQL on loopback. */
export class Servers {
  readonly kafka: KafkaAccess;
  readonly neo4j: Neo4jOptions;
  readonly postgres: PostgresOptions;
  readonly #servers: Record<ServerName, Server>;

  private constructor(ports: Ports, servers: Record<ServerName, Server>, security?: Security) {
    const { ca, cert, key } = security?.client ?? {};
    const secured = security && { tls: { ca, cert, key } };
    const sasl = { mechanism: "scram-sha-512", user: KAFKA_USER, password: PASSWORD } as const;
    this.kafka = { brokers: [`127.0.0.1:${ports.kafka}`], ...(secured && { ...secured, sasl }) };
    this.neo4j = { url: `bolt://127.0.0.1:${ports.neo4j}`, user: "neo4j", password: PASSWORD, ...secured };
    const url = `postgres://postgres@127.0.0.1:${ports.postgres}/postgres`;
    this.postgres = { url, password: PASSWORD, leaseMs: 30_000, ...secured };
    this.#servers = servers;
  }

  /**
   * Has their addresses, and starts nothing yet. Secured servers are always local processes.
   * With `data`, PostgreSQL and Neo4j keep what they hold for the next servers that name that folder.
   */
  static async prepare(security?: Security, data?: string): Promise<Servers> {
    const ports = {
      kafka: await freePort(),
      controller: await freePort(),
      broker: await freePort(),
      neo4j: await freePort(),
      postgres: await freePort(),
    };
    if (security) return new Servers(ports, localServers(ports, security), security);
    return new Servers(
      ports,
      dockerAnswers()
        ? (await import("./containers.ts")).containerServers(ports, data)
        : localServers(ports, undefined, data),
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

  stop(name: ServerName): Promise<void> {
    return this.#servers[name].stop();
  }

  pause(name: ServerName): Promise<void> {
    return this.#servers[name].pause();
  }

  resume(name: ServerName): Promise<void> {
    return this.#servers[name].resume();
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

  /** A new Neo4j that checks passwords takes only its own, and only to change it. */
  async #setFirstPassword(error: Error): Promise<never> {
    const { url, tls } = this.neo4j;
    if (!tls || !/unauthorized/.test(error.message)) throw error;
    const driver = neo4j.driver(url.replace("bolt:", "bolt+ssc:"), neo4j.auth.basic("neo4j", "neo4j"), {
      clientCertificate: neo4j.clientCertificateProviders.rotating({
        initialCertificate: { certfile: tls.cert, keyfile: tls.key },
      }),
    });
    await driver
      .executeQuery("ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $to", { to: PASSWORD }, { database: "system" })
      .finally(() => driver.close());
    throw error;
  }

  async #probe(name: ServerName): Promise<unknown> {
    if (name === "postgres") return this.sql("select 1");
    if (name === "neo4j") return this.cypher("RETURN 1").catch((error) => this.#setFirstPassword(error));
    const admin = kafkaClient(this.kafka).admin();
    return admin.connect().finally(() => admin.disconnect());
  }
}
