// What the chart renders, and what it refuses.
import { X509Certificate } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { packageFile } from "../../libs/paths.ts";
import { scratch } from "../support/processes.ts";
import { mustSkip } from "../support/servers/index.ts";
import { CHART, componentOf, DEV, EXAMPLE, find, ofKind, PRODUCTION, render, whyNot } from "./helm.ts";
import { reachableFrom } from "./kubelet.ts";

const production = (values = {}, release?: string) => render([PRODUCTION, EXAMPLE, values], release);
const podOf = (objects, name) => find(objects, "Deployment", name).spec.template;
const yamlIn = (file) => parse(readFileSync(file, "utf8"));

/** The config, as the services read it. */
function configOf(objects) {
  const file = join(scratch(), "halluhunter.yaml");
  writeFileSync(file, find(objects, "ConfigMap", "config").data["halluhunter.yaml"]);
  return readConfig(file);
}

describe.skipIf(mustSkip("the chart's tests", whyNot("helm")))("the chart", () => {
  test("is for this version", () => {
    expect(yamlIn(join(CHART, "Chart.yaml")).appVersion).toBe(yamlIn(packageFile("package.json")).version);
  });

  test("restarts the pods for a changed config, but not for what they reload", async () => {
    const checksum = async (config) => podOf(await production({ config }), "target-gateway").metadata.annotations;
    const reloaded = {
      targets: { more: { provider: "openai", model: "m" } },
      projects: { a: { "monthly-budget": { cost: 1 } } },
    };
    const changes = [{}, reloaded, { "lease-seconds": 9 }, { projects: { a: { roles: { viewer: ["staff"] } } } }];
    const [plain, ...others] = (await Promise.all(changes.map(checksum))).map((each) => each["checksum/config"]);
    expect(others.map((each) => each === plain)).toEqual([true, false, false]);
  });

  test("gives each secret only to the services that use it", async () => {
    const objects = await production({ frontDoor: { tlsSecret: "door" } });
    const holders = (text) => SERVICE_NAMES.filter((name) => JSON.stringify(podOf(objects, name)).includes(text));
    expect(holders("OPENAI_API_KEY")).toEqual(["target-gateway"]);
    expect(holders("OIDC_SECRET")).toEqual(["evaluator"]);
    expect(holders('"door"')).toEqual(["evaluator"]);
    expect(holders("NEO4J_PASSWORD")).toEqual(["kg"]);
    expect(holders("POSTGRES_PASSWORD")).toEqual(["target-gateway", "evaluator", "audit"]);
    expect(holders("KAFKA_PASSWORD")).toEqual(["target-gateway", "judge", "evaluator", "audit"]);
  });

  test("opens an inner service only to its callers, and the front door to all", async () => {
    const objects = await production();
    const reached = (labels) => reachableFrom(objects, labels).map((name) => name.replace("halluhunter-", ""));
    expect(reached({ app: "another" })).toEqual(["evaluator", "halluhunter"]);
    expect(reached(podOf(objects, "judge").metadata.labels)).toEqual([
      "evaluator",
      "kg",
      "target-gateway",
      "halluhunter",
    ]);
  });

  test.each([
    ["dev", [DEV]],
    ["production", [PRODUCTION, EXAMPLE]],
  ])("has keys and mutual TLS on under the %s values, whatever the release's name", async (_, values) => {
    const objects = await render(values, "a-release-with-the-longest-name-that-helm-will-accept");
    const { auth, cluster } = await configOf(objects);
    expect([auth, cluster.tls.mutual]).toEqual([true, true]);
    const certificate = new X509Certificate(atob(find(objects, "Secret", "peers").data["tls.crt"]));
    for (const [name, [address]] of Object.entries(cluster.services)) {
      const { metadata, spec } = find(objects, "Service", name);
      expect([address, spec.clusterIP]).toEqual([`${metadata.name}:50051`, "None"]);
      expect(certificate.checkHost(metadata.name)).toBe(metadata.name);
    }
    expect(objects.filter(({ metadata }) => metadata.name.length > 63)).toEqual([]);
  });

  test("takes the peers' certificate from cert-manager or a Secret, and then makes none", async () => {
    const managed = await production({ peerTls: { source: "cert-manager" } });
    const { secretName, dnsNames } = find(managed, "Certificate", "peers").spec;
    expect(dnsNames).toHaveLength(5);
    const given = await production({ peerTls: { source: "secret", secretName: "mine" } });
    const mounted = (objects) => podOf(objects, "kg").spec.volumes.find(({ name }) => name === "tls-peers").secret;
    expect([mounted(managed).secretName, mounted(given).secretName]).toEqual([secretName, "mine"]);
    expect(ofKind([...managed, ...given], "Secret")).toEqual([]);
  });

  test("has one owner for each replica count: the Deployment, an HPA or KEDA", async () => {
    const objects = await production({ keda: { enabled: true, prometheusUrl: "http://prometheus:9090" } }, "qa");
    const fixed = ofKind(objects, "Deployment").filter(({ spec }) => spec.replicas !== undefined);
    expect(fixed.map(componentOf)).toEqual(["kg"]);
    expect(ofKind(objects, "HorizontalPodAutoscaler").map(componentOf)).toEqual(["evaluator", "question-gen"]);
    for (const { metadata } of ofKind(objects, "HorizontalPodAutoscaler"))
      expect(metadata.annotations).toEqual({ "validations.keda.sh/hpa-ownership": "false" });
    expect(ofKind(objects, "ScaledObject").map(componentOf)).toEqual(["audit", "judge", "target-gateway"]);
  });

  test("ships the dashboards and the alerts, and gives scrapes the labels that they look for", async () => {
    const prometheusRule = { enabled: true, labels: { release: "watcher" }, runbookUrl: "https://example.com/runbook" };
    const objects = await production({ monitoring: { prometheusRule, serviceMonitor: { enabled: true } } }, "qa");
    const { metadata, data } = find(objects, "ConfigMap", "dashboards");
    expect(metadata.labels.grafana_dashboard).toBe("1");
    for (const name of ["model-quality.json", "pipeline-health.json"])
      expect(data[`halluhunter-${name}`]).toBe(readFileSync(join(CHART, "files/dashboards", name), "utf8"));

    const alerts = find(objects, "PrometheusRule", "alerts");
    const rules = readFileSync(join(CHART, "files/rules.yaml"), "utf8");
    expect(alerts.metadata.labels.release).toBe("watcher");
    expect(alerts.spec).toEqual(parse(rules.replaceAll("docs/runbook.md", prometheusRule.runbookUrl)));
    expect(find(objects, "ServiceMonitor", "metrics").spec.endpoints[0].relabelings).toMatchObject([
      { targetLabel: "service" },
      { targetLabel: "job", replacement: "halluhunter-qa" },
    ]);
  });

  test.each([
    [{ kafka: { brokers: [] } }, "Set kafka.brokers."],
    [{ postgres: { url: "postgres://me:secret@host/db" } }, /postgres.url/],
    [{ services: { judge: { replica: 2 } } }, /replica\b/],
    [{ services: { gateway: {} } }, /gateway/],
    [{ config: { "grpc-port": 1 } }, /grpc-port/],
    [{ defaults: { terminationGracePeriodSeconds: 30 } }, /terminationGracePeriodSeconds/],
    [{ defaults: { autoscaling: { minReplicas: 7 } } }, "minReplicas above maxReplicas"],
    [{ peerTls: { source: "none" } }, "set config.allow-unauthenticated"],
    [{ config: { auth: false, oidc: null } }, "set config.allow-unauthenticated"],
    [{ kafka: { sasl: { mechanism: "" } } }, "Set both kafka.sasl.mechanism and"],
    [{ devServers: { enabled: true } }, "Keep it or them."],
  ])("refuses %j", async (values, message) => {
    const { stderr } = await production(values).catch((error) => error);
    expect(stderr).toMatch(message);
  });

  test("renders under each of Skaffold's profiles, with the image that Skaffold builds", async () => {
    const { deploy, profiles } = yamlIn(packageFile("skaffold.yaml"));
    const [{ valuesFiles, setValueTemplates, chartPath }] = deploy.helm.releases;
    expect(packageFile(chartPath)).toBe(CHART);
    const image = Object.fromEntries(Object.keys(setValueTemplates).map((key) => [key.replace("image.", ""), "built"]));
    for (const { patches = [] } of profiles) {
      const files = patches.find(({ path }) => path.endsWith("valuesFiles"))?.value ?? valuesFiles;
      const objects = await render([
        ...files.map((file) => (file.includes("{{") ? EXAMPLE : packageFile(file))),
        { image },
      ]);
      expect(podOf(objects, "kg").spec.containers[0].image).toBe("built:built");
    }
  });
});
