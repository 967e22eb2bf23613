import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { packageFile } from "../../libs/paths.ts";
import { mustSkip } from "../support/servers/index.ts";
import { run, whyNot } from "./helm.ts";

test.skipIf(mustSkip("the compose file's test", whyNot("docker-compose")))(
  "the compose file meets its schema, and agrees with the config that it mounts",
  async () => {
    const args = ["--file", packageFile("deploy/compose.yaml"), "config", "--format=json"];
    const { stdout, stderr } = await run("docker-compose", args, { env: { PATH: process.env.PATH } });
    expect(stderr).toBe("");
    const { services } = JSON.parse(stdout);
    const all = (key) => Object.values(services).flatMap((service) => service[key] ?? []);
    expect(new Set(all("ports").map(({ host_ip }) => host_ip))).toEqual(new Set(["127.0.0.1"]));
    expect(all("volumes").filter(({ type, source }) => type === "bind" && !existsSync(source))).toEqual([]);

    for (const name of SERVICE_NAMES)
      expect(services[name].command).toEqual(["serve", name, "--config", services[name].volumes[0].target]);
    const { kafka, neo4j, postgres, services: peers } = (await readConfig(services.kg.volumes[0].source)).cluster;
    const addresses = [
      ...kafka.brokers,
      ...Object.values(peers).flat(),
      new URL(neo4j.url).host,
      new URL(postgres.url).host,
    ];
    expect(addresses.filter((address) => !services[address.split(":")[0]])).toEqual([]);
    expect(`neo4j/${services.kg.environment[neo4j["password-env"]]}`).toBe(services.neo4j.environment.NEO4J_AUTH);
    for (const name of ["target-gateway", "evaluator", "audit"])
      expect(services[name].environment[postgres["password-env"]]).toBe(
        services.postgres.environment.POSTGRES_PASSWORD,
      );
  },
);
