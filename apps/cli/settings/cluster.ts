// The "cluster" section of the config: where a service that runs alone finds the servers and its peers.
import { z } from "zod";
import { SERVICE_NAMES } from "../launch/names.ts";
import { commaList, text, variable, whole } from "./options/option.ts";

const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, "must be a map of keys and values");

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

export const clusterSchema = section({
  kafka: section({
    brokers: commaList(address),
    prefix: z
      .string()
      .regex(/^[\w.-]{0,100}$/, "must be letters, digits, dots and dashes")
      .default("halluhunter."),
    partitions: whole(1, 1000).default(6),
  }).optional(),
  neo4j: section({
    url: serverUrl(/^(bolt|neo4j)(\+s|\+ssc)?:/, "bolt://host:7687"),
    user: text.default("neo4j"),
    "password-env": variable.optional(),
    database: text.optional(),
  }).optional(),
  postgres: section({
    url: serverUrl(/^postgres(ql)?:/, "postgres://user@host:5432/database"),
    "password-env": variable.optional(),
  }).optional(),
  services: section(Object.fromEntries(SERVICE_NAMES.map((name) => [name, replicas.optional()]))).optional(),
});

export type ClusterConfig = z.output<typeof clusterSchema>;
