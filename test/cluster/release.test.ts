// The production chart on the image's files, against servers that demand TLS and passwords.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { find, whyNot } from "../deploy/helm.ts";
import { buildImage, type Image } from "../deploy/image.ts";
import { claimedFolder } from "../deploy/kubelet.ts";
import { Release } from "../deploy/release.ts";
import { Watching, watchingTests } from "../monitoring/cluster.ts";
import { readRecords, readSummary } from "../support/cli.ts";
import { Provider } from "../support/provider.ts";
import { mustSkip, Servers } from "../support/servers/index.ts";
import { missingPrograms } from "../support/servers/local.ts";
import { Security } from "../support/servers/security.ts";
import { writeWorld } from "../support/world.ts";

const missing = missingPrograms().join(", ");

describe.skipIf(mustSkip("the chart's release", missing ? `It needs ${missing}.` : whyNot("helm")))("a release", () => {
  const provider = new Provider();
  const watching = new Watching();
  let servers: Servers;
  let image: Image;
  let release: Release;
  const migrate = () => release.pod(find(release.objects, "Job", "migrate").spec.template).run();
  const chartTest = () => release.pod(find(release.objects, "Pod", "test")).run();
  const schemas = () => servers.sql("select * from schema_versions order by service");
  let migrated: unknown;

  beforeAll(async () => {
    servers = await Servers.prepare(new Security());
    [image] = await Promise.all([buildImage(), servers.start(), provider.start(), watching.start()]);
    const values = {
      config: { targets: { fake: { "base-url": provider.url, model: "fake", "api-key-env": "FAKE_KEY" } } },
      backup: { enabled: true, claimName: "backups", keep: 2 },
      services: { "target-gateway": { secretEnv: { FAKE_KEY: { name: "targets", key: "fake" } } } },
    };
    release = await Release.prepare(image, servers, {
      values: [values, watching.values],
      secrets: { targets: { fake: "sk-fake" }, ...watching.secrets },
    });
  });
  afterAll(async () => {
    provider.stop();
    await release?.stop();
    await servers?.remove();
  });

  test("the image holds no tool of the build, and runs as the chart's user", () => {
    const holds = (path) => existsSync(join(image.root, "app", path));
    expect(["node_modules/kafkajs", "dist/console/index.html"].filter(holds)).toHaveLength(2);
    expect(["node_modules/typescript", "node_modules/vitest", "services"].filter(holds)).toEqual([]);
    const { runAsUser, runAsGroup } = find(release.objects, "Deployment", "kg").spec.template.spec.securityContext;
    expect(image.user).toBe(`${runAsUser}:${runAsGroup}`);
  });

  test("the migration hook makes the schemas with no service running", async () => {
    expect(await migrate()).toEqual({ code: 0, output: "The data in PostgreSQL and Neo4j is up to date.\n" });
    migrated = await schemas();
  });

  test("the six services pass their probes and the chart's test", async () => {
    await release.start();
    for (const pod of Object.values(release.pods))
      expect([await pod.passes("startupProbe"), await pod.passes("livenessProbe")]).toEqual([true, true]);
    const { code, output } = await chartTest();
    expect(output.match(/^ok/gm), output).toHaveLength(7);
    expect(code).toBe(0);
  });

  test("a hunt finishes, judged by the image's own model, and needs no schema that the hook left out", async () => {
    const flags = ["--target", "fake", "--judge", "sentence-transformer", "--rounds", "2", "--questions", "18"];
    const hunted = await release.run("hunt", "--graph", writeWorld(release.folder), ...flags, "--out", "out");
    expect(hunted.code, hunted.stderr).toBe(0);
    const out = join(release.folder, "out");
    expect(readRecords(out)).toHaveLength(36);
    expect(readSummary(out).state).toBe("finished");
    expect(provider.calls[0].headers.authorization).toBe("Bearer sk-fake");
    expect(release.pods.judge.daemon.log).toContain("Loading Xenova/all-MiniLM-L6-v2");
    expect(release.pods.judge.daemon.log).not.toContain("Downloading");
    expect(await schemas()).toEqual(migrated);
  });

  watchingTests(watching, () => release);

  test("the backup job's folder restores the hunts, keys and graphs into emptied servers", async () => {
    const { template } = find(release.objects, "CronJob", "backup").spec.jobTemplate.spec;
    const backups = claimedFolder("backups");
    for (const year of [2020, 2021]) mkdirSync(join(backups, `backup-${year}0101T000000Z`));
    const held = async () => {
      const { hunts } = await release.api.hunts.listHunts({});
      const printed = [
        await release.run("export", hunts[0].id),
        await release.run("graph", "stats", "world", "--json"),
      ];
      return { hunts, printed };
    };
    const before = await held();
    expect(before.printed).toMatchObject([{ code: 0 }, { code: 0 }]);
    for (const containers of [template.spec.initContainers, template.spec.containers]) {
      const { code, output } = await release.pod({ ...template, spec: { ...template.spec, containers } }).run();
      expect(code, output).toBe(0);
    }
    const [kept, newest, ...others] = readdirSync(backups).sort();
    expect([kept, others]).toEqual(["backup-20210101T000000Z", []]);

    await Promise.all(Object.values(release.pods).map(({ daemon }) => daemon.stop("SIGTERM")));
    await servers.sql("drop schema public cascade");
    await servers.sql("create schema public");
    await servers.cypher("MATCH (n) DETACH DELETE n");
    const { url, password, tls } = servers.postgres;
    const key = join(release.folder, "client.key");
    execFileSync("install", ["-m", "600", tls.key, key]);
    const env = { ...process.env, PGPASSWORD: password, PGSSLROOTCERT: tls.ca, PGSSLCERT: tls.cert, PGSSLKEY: key };
    const dump = join(backups, newest, "postgres.dump");
    execFileSync("pg_restore", ["--no-owner", "--single-transaction", `--dbname=${url}`, dump], { env });
    const config = "--config=/etc/halluhunter/config/halluhunter.yaml";
    const restored = await release
      .pod(template)
      .run(["halluhunter", "graph", "restore", `/backups/${newest}/graphs`, config]);
    expect(restored).toEqual({ code: 0, output: expect.stringContaining("Restored 1 graph version") });

    await release.start();
    await expect.poll(held, { timeout: 60_000 }).toEqual(before);
    expect((await release.run("audit", "verify")).code).toBe(0);
    const flags = ["--target", "fake", "--types", "yes-no", "--rounds", "2", "--questions", "6", "--out", "restored"];
    const hunted = await release.run("hunt", "--graph", "world", ...flags);
    expect(hunted.code, hunted.stderr).toBe(0);
  });

  test("the hook stops a rollback to a release that cannot read the data", async () => {
    await servers.sql("update schema_versions set version = version + 1 where service = 'audit'");
    const { code, output } = await migrate();
    await servers.sql("update schema_versions set version = version - 1 where service = 'audit'");
    expect(output).toContain("Upgrade HalluHunter.");
    expect(code).not.toBe(0);
  });

  test("the chart's test fails while a service is down, and each service drains on SIGTERM", async () => {
    expect(await release.pods.audit.daemon.stop("SIGTERM")).toBe(0);
    expect(await chartTest()).toMatchObject({ code: 1, output: expect.stringContaining("FAILED  audit is ready") });
    expect(await release.stop("SIGTERM")).toEqual(SERVICE_NAMES.map(() => 0));
  });
});
