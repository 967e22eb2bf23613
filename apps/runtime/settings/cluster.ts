// The "cluster" section of the config: where a service that runs alone finds the servers and its peers.
import { resolve } from "node:path";
import * as z from "zod";
import { SASL_MECHANISMS } from "../../../libs/bus/kafka-sasl.ts";
import { SERVICE_NAMES } from "../names.ts";
import { written } from "./options/form.ts";
import {
  byName,
  choice,
  commaList,
  flag,
  matching,
  section,
  text,
  urlText,
  variable,
  whole,
} from "./options/option.ts";

const PREFIX = /^[\w.-]{0,100}$/;

const address = matching("host:port", /^[^\s/]+:\d{1,5}$/, "must be like host:port");

const replicas = commaList(address)
  .refine(
    (addresses) => addresses.length === 1 || addresses.every((each) => /^[\d.]+:/.test(each)),
    "must be one name that resolves to every replica, or a list of IPv4 addresses",
  )
  .describe("a name that resolves to all its replicas, or their IPv4 addresses");

const serverUrl = (schemes: string, example: string): z.ZodType<string> =>
  urlText(schemes).refine(
    (value) => URL.canParse(value) && new RegExp(`^(${schemes}):`).test(value) && !new URL(value).password,
    `must be like ${example}, with the password in the variable that password-env names`,
  );

const password = variable.describe("the variable that holds the password");

const PEM_FILES = {
  ca: text.optional().describe("the PEM file of the authority to trust"),
  cert: text.optional().describe("the PEM file of the certificate to show"),
  key: text.optional().describe("the PEM file of that certificate's key"),
};

const tls = written(
  { kind: "either", of: [flag, section(PEM_FILES)] },
  z.preprocess((value) => {
    const on = flag.safeParse(value);
    return on.success ? (on.data ? {} : undefined) : value;
  }, section(PEM_FILES).optional()),
)
  .optional()
  .describe("connect over TLS; true trusts the system's authorities");

const sasl = section({
  mechanism: choice(...SASL_MECHANISMS).describe("how to sign in"),
  user: text.optional().describe("the user, or for oauthbearer the client's id; aws-msk-iam takes none"),
  "password-env": password.optional(),
  "token-url": serverUrl("https?", "https://host/oauth/token")
    .optional()
    .describe("for oauthbearer, which needs it: where to get a token"),
  scope: text.optional().describe("for oauthbearer: the scope to ask for"),
  extensions: byName(text)
    .optional()
    .describe("for oauthbearer: such as Confluent Cloud's logicalCluster and identityPoolId"),
})
  .refine(
    (given) => [given.user, given["password-env"]].every((each) => !each === (given.mechanism === "aws-msk-iam")),
    "needs user and password-env, except with the mechanism aws-msk-iam, which takes neither",
  )
  .refine(
    (given) => (given.mechanism === "oauthbearer") === Boolean(given["token-url"]),
    "needs token-url with the mechanism oauthbearer, and with no other",
  );

export const clusterSchema = section({
  kafka: section({
    brokers: commaList(address).describe("the brokers to ask first"),
    prefix: written(
      { kind: "text", called: "text", pattern: PREFIX },
      z.string().regex(PREFIX, "must be letters, digits, dots and dashes"),
    )
      .default("halluhunter.")
      .describe("what the names of topics and consumer groups start with"),
    "create-topics": flag.optional().describe("create the topics that are missing (default: true)"),
    partitions: whole(1, 1000).default(6).describe("of each topic that is created"),
    "replication-factor": whole(1, 100).optional().describe("of each topic that is created (default: the broker's)"),
    "retention-hours": whole(1, 100_000).optional().describe("of each topic that is created (default: 72)"),
    tls,
    sasl: sasl.optional().describe("sign in to the brokers"),
  })
    .optional()
    .describe("the bus"),
  neo4j: section({
    url: serverUrl("(bolt|neo4j)(\\+s|\\+ssc)?", "bolt://host:7687").describe("such as bolt://host:7687"),
    user: text.default("neo4j").describe("the user"),
    "password-env": password.optional(),
    database: text.optional().describe("the database (default: the server's)"),
    tls,
  })
    .optional()
    .describe("the graph store, for kg"),
  postgres: section({
    url: serverUrl("postgres(ql)?", "postgres://user@host:5432/database").describe(
      "such as postgres://user@host:5432/database",
    ),
    "password-env": password.optional(),
    tls,
  })
    .refine(
      (given) => !given.tls || !/[?&]ssl/i.test(given.url),
      "has TLS settings both in url and under tls. Keep those under tls",
    )
    .optional()
    .describe("the tables of the evaluator, the gateway and audit"),
  tls: section({ ...PEM_FILES, mutual: flag.default(true).describe("demand a certificate of each peer") })
    .optional()
    .describe("TLS between the services"),
  services: section(Object.fromEntries(SERVICE_NAMES.map((name) => [name, replicas.optional()])))
    .optional()
    .describe("where each service's gRPC port is"),
});

export type ClusterConfig = z.output<typeof clusterSchema>;

/** Resolves the paths of certificates and keys relative to the config's folder. */
export function anchorTlsFiles(config: ClusterConfig, folder: string): void {
  for (const files of [config.tls, config.kafka?.tls, config.neo4j?.tls, config.postgres?.tls]) {
    for (const name of ["ca", "cert", "key"] as const) if (files?.[name]) files[name] = resolve(folder, files[name]);
  }
}
