// The chart on a real API server, in namespaces that demand the restricted Pod Security level.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { until } from "../support/processes.ts";
import { mustSkip } from "../support/servers/index.ts";
import { ApiServer } from "./api-server.ts";
import { CHART, DEV, EXAMPLE, find, ofKind, PRODUCTION, render, type Values, valueFlags, whyNot } from "./helm.ts";

const reason = whyNot("helm", "kubectl", "kube-apiserver", "etcd");

describe.skipIf(mustSkip("the chart's install", reason))("on an API server", () => {
  const api = new ApiServer();

  beforeAll(async () => {
    await api.start();
    const labels = {
      "pod-security.kubernetes.io/enforce": "restricted",
      "pod-security.kubernetes.io/warn": "restricted",
    };
    const namespaces = ["dev", "qa", "lax"].flatMap((name) => [
      { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } },
      { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", namespace: name } },
    ]);
    await api.send(namespaces, "create");
  });
  afterAll(() => api.stop());

  const deploy = (namespace: string, ...values: Values[]) =>
    api.helm("upgrade", "--install", "halluhunter", CHART, `--namespace=${namespace}`, ...valueFlags(values));
  const stored = async (namespace: string) =>
    JSON.parse((await api.kubectl("get", "deployments,secrets", `--namespace=${namespace}`, "--output=json")).stdout)
      .items;
  const podOf = (objects) => find(objects, "Deployment", "judge").spec.template;

  /** Reports the hook's end, as the Job controller would. */
  async function endMigration(...types: string[]): Promise<void> {
    const now = new Date().toISOString();
    const counts = types.includes("Complete") ? { succeeded: 1, completionTime: now } : { failed: 1 };
    const status = { ...counts, startTime: now, conditions: types.map((type) => ({ type, status: "True" })) };
    const patch = ["--subresource=status", "--type=merge", `--patch=${JSON.stringify({ status })}`];
    await until("the hook", () => api.kubectl("patch", "job/halluhunter-migrate", "--namespace=qa", ...patch));
  }

  test("the dev values install and upgrade with no warning, and keep their certificate and passwords", async () => {
    expect((await deploy("dev", DEV)).stderr).toBe("");
    const before = await stored("dev");
    expect(ofKind(before, "Deployment")).toHaveLength(6);
    expect((await deploy("dev", DEV, { config: { "caller-requests-per-second": 50 } })).stderr).toBe("");
    const after = await stored("dev");
    for (const name of ["peers", "dev"])
      expect(find(after, "Secret", name).data).toEqual(find(before, "Secret", name).data);
    expect(podOf(after).metadata.annotations).not.toEqual(podOf(before).metadata.annotations);
  });

  test("the production values install, upgrade and roll back, each time only after the migration", async () => {
    const image = async () => podOf(await stored("qa")).spec.containers[0].image;
    const next = { image: { tag: "next" }, networkPolicy: { restrictEgress: true } };
    expect((await deploy("qa", PRODUCTION, EXAMPLE)).stderr).toBe("");

    await Promise.all([
      expect(deploy("qa", PRODUCTION, EXAMPLE, next)).rejects.toThrow("pre-upgrade hooks failed"),
      endMigration("FailureTarget", "Failed"),
    ]);
    expect(await image()).toMatch(/:0\.\d+\.\d+$/);

    const [upgraded] = await Promise.all([
      deploy("qa", PRODUCTION, EXAMPLE, next),
      endMigration("SuccessCriteriaMet", "Complete"),
    ]);
    expect(upgraded.stderr).toBe("");
    expect(await image()).toMatch(/:next$/);

    const [rolledBack] = await Promise.all([
      api.helm("rollback", "halluhunter", "1", "--namespace=qa"),
      endMigration("SuccessCriteriaMet", "Complete"),
    ]);
    expect(rolledBack.stderr).toBe("");
    expect(await image()).toMatch(/:0\.\d+\.\d+$/);
  });

  test("the chart test's pod is admitted", async () => {
    const pods = ofKind(await render([PRODUCTION, EXAMPLE]), "Pod");
    const { stdout } = await api.send(pods, "create", "--dry-run=server", "--warnings-as-errors");
    expect(stdout).toContain("pod/halluhunter-test created");
  });

  test("values that break the level do draw its warning", async () => {
    const lax = { services: { kg: { securityContext: { allowPrivilegeEscalation: true } } } };
    expect((await deploy("lax", DEV, lax)).stderr).toContain("would violate PodSecurity");
  });
});
