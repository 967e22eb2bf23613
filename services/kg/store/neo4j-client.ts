import neo4j, { type Config, type Driver, Neo4jError } from "neo4j-driver";
import { lazy } from "../../../libs/async.ts";
import { failedPrecondition, unavailable } from "../../../libs/errors.ts";
import type { TlsFiles } from "../../../libs/tls.ts";

export interface Neo4jOptions {
  url: string;
  user: string;
  password: string | undefined;
  database?: string | undefined;
  tls?: TlsFiles | undefined;
}

function encryption({ ca, cert, key }: TlsFiles): Config {
  return {
    encrypted: true,
    trust: ca ? "TRUST_CUSTOM_CA_SIGNED_CERTIFICATES" : "TRUST_SYSTEM_CA_SIGNED_CERTIFICATES",
    ...(ca && { trustedCertificates: [ca] }),
    // Always reports an update, so that renewed certificate files are read.
    ...(cert &&
      key && {
        clientCertificate: { hasUpdate: () => true, getClientCertificate: () => ({ certfile: cert, keyfile: key }) },
      }),
  };
}

/** Each entry takes the schema one number further. A released entry never changes. */
const MIGRATIONS: string[][] = [
  [
    "CREATE CONSTRAINT graph_name IF NOT EXISTS FOR (n:GraphName) REQUIRE n.name IS UNIQUE",
    "CREATE CONSTRAINT graph_version IF NOT EXISTS FOR (n:GraphVersion) REQUIRE n.version IS UNIQUE",
    "CREATE CONSTRAINT graph_import IF NOT EXISTS FOR (n:GraphImport) REQUIRE n.copy IS UNIQUE",
    "CREATE CONSTRAINT graph_node IF NOT EXISTS FOR (n:GraphNode) REQUIRE (n.copy, n.place) IS UNIQUE",
    "CREATE CONSTRAINT graph_embedding IF NOT EXISTS FOR (n:GraphEmbedding) REQUIRE (n.version, n.name, n.part) IS UNIQUE",
  ],
];

/** Errors that mean a bad statement. Other errors may be transient, and are retried. */
const LASTING = /^Neo\.ClientError\.Statement\./;

/** A connection to Neo4j, whose schema is brought up to date on first use. */
export class Neo4jClient {
  readonly #driver: Driver;
  readonly #database: string | undefined;
  readonly #migrate = lazy(async () => {
    await this.#send("CREATE CONSTRAINT graph_schema IF NOT EXISTS FOR (n:GraphSchema) REQUIRE n.service IS UNIQUE");
    const [stored] = await this.#send<{ version: number }>(
      "MERGE (n:GraphSchema {service: 'kg'}) ON CREATE SET n.version = 0 RETURN n.version AS version",
    );
    if (stored!.version > MIGRATIONS.length) {
      throw failedPrecondition(
        `The graphs in Neo4j have schema ${stored!.version}, but this release reads up to ${MIGRATIONS.length}. Upgrade HalluHunter.`,
      );
    }
    for (const statement of MIGRATIONS.slice(stored!.version).flat()) await this.#send(statement);
    await this.#send("MATCH (n:GraphSchema {service: 'kg'}) SET n.version = toInteger($version)", {
      version: MIGRATIONS.length,
    });
  });

  constructor({ url, user, password, tls, database }: Neo4jOptions) {
    this.#database = database;
    // The driver refuses a scheme such as bolt+s together with settings of its own.
    const address = tls ? url.replace(/\+ss?c?:/, ":") : url;
    this.#driver = neo4j.driver(address, password ? neo4j.auth.basic(user, password) : undefined, {
      ...(tls && encryption(tls)),
      disableLosslessIntegers: true,
      connectionTimeout: 10_000,
      connectionAcquisitionTimeout: 15_000,
      telemetryDisabled: true,
    });
  }

  /** Runs one statement as its own transaction. It is never retried here, since it may have been committed. */
  async run<Row>(cypher: string, parameters: object = {}): Promise<Row[]> {
    await this.#migrate();
    return this.#send(cypher, parameters);
  }

  close(): Promise<void> {
    return this.#driver.close();
  }

  async #send<Row>(cypher: string, parameters: object = {}): Promise<Row[]> {
    const session = this.#driver.session(this.#database ? { database: this.#database } : {});
    try {
      return (await session.run(cypher, parameters)).records.map((record) => record.toObject() as Row);
    } catch (error) {
      throw error instanceof Neo4jError && LASTING.test(error.code) ? error : unavailable("Neo4j", error);
    } finally {
      await session.close();
    }
  }
}
