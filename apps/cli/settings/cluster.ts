// The "cluster" section of the config: where a service that runs alone finds the servers and its peers.
import { resolve } from "node:path";
import { z } from "zod";
import { SASL_MECHANISMS } from "../../../libs/bus/kafka-sasl.ts";
import { SERVICE_NAMES } from "../launch/names.ts";
import { choice, commaList, flag, section, text, variable, whole } from "./options/option.ts";

const address = text.pipe(z.string().regex(/^[^\s/]+:\d{1,5}$/, "must be like host:port"));

const replicas = commaList(address).refine(
  (addresses) => addresses.length === 1 || addresses.every((each) => /^[\d.]+:/.test(each)),
  "must be one name that resolves to every replica, or a list of IPv4 addresses",
);

const serverUrl = (scheme: RegExp, example: string): z.ZodType<string> =>
  text.refine(
    (value) => URL.canParse(value) && scheme.test(value) && !new URL(value).password,
    `must be like ${example}, with the password in the variable that password-env names`,
  );

const PEM_FILES = { ca: text.optional(), cert: text.optional(), key: text.optional() };

/** `true` trusts the system's authorities. */
const tls = z
  .preprocess((value) => {
    const on = flag.safeParse(value);
    return on.success ? (on.data ? {} : undefined) : value;
  }, section(PEM_FILES).optional())
  .optional();

const sasl = section({
  mechanism: choice(...SASL_MECHANISMS),
  user: text,
  "password-env": variable,
  "token-url": serverUrl(/^https?:/, "https://host/oauth/token").optional(),
  scope: text.optional(),
}).refine(
  (given) => (given.mechanism === "oauthbearer") === Boolean(given["token-url"]),
  "needs token-url with the mechanism oauthbearer, and with no other",
);

export const clusterSchema = section({
  kafka: section({
    brokers: commaList(address),
    prefix: z
      .string()
      .regex(/^[\w.-]{0,100}$/, "must be letters, digits, dots and dashes")
      .default("halluhunter."),
    "create-topics": flag.optional(),
    partitions: whole(1, 1000).default(6),
    "replication-factor": whole(1, 100).optional(),
    "retention-hours": whole(1, 100_000).optional(),
    tls,
    sasl: sasl.optional(),
  }).optional(),
  neo4j: section({
    url: serverUrl(/^(bolt|neo4j)(\+s|\+ssc)?:/, "bolt://host:7687"),
    user: text.default("neo4j"),
    "password-env": variable.optional(),
    database: text.optional(),
    tls,
  }).optional(),
  postgres: section({
    url: serverUrl(/^postgres(ql)?:/, "postgres://user@host:5432/database"),
    "password-env": variable.optional(),
    tls,
  })
    .refine(
      (given) => !given.tls || !/[?&]ssl/i.test(given.url),
      "has TLS settings both in url and under tls. Keep those under tls",
    )
    .optional(),
  tls: section({ ...PEM_FILES, mutual: flag.default(true) }).optional(),
  services: section(Object.fromEntries(SERVICE_NAMES.map((name) => [name, replicas.optional()]))).optional(),
});

export type ClusterConfig = z.output<typeof clusterSchema>;

/** Reads the paths of certificates and keys from the config's folder. */
export function anchorTlsFiles(config: ClusterConfig, folder: string): void {
  for (const files of [config.tls, config.kafka?.tls, config.neo4j?.tls, config.postgres?.tls]) {
    for (const name of ["ca", "cert", "key"] as const) if (files?.[name]) files[name] = resolve(folder, files[name]);
  }
}
