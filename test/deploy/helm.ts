import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parseAllDocuments, stringify } from "yaml";
import { packageFile } from "../../libs/paths.ts";
import { installed, scratch } from "../support/processes.ts";

export const CHART = packageFile("charts/halluhunter");
export const DEV = join(CHART, "values-dev.yaml");
export const PRODUCTION = join(CHART, "values-production.yaml");
export const EXAMPLE = packageFile("examples/helm-values.yaml");

/** A file of values, or the values themselves. */
export type Values = string | object;

export const run = promisify(execFile);

const VERSION_ARGUMENTS = { helm: ["version"], kubectl: ["version", "--client"], "docker-compose": ["version"] };

/** Why the tests that need these programs cannot run, if they cannot. */
export function whyNot(...programs: string[]): string | undefined {
  const missing = programs.filter((name) => !installed(name, ...(VERSION_ARGUMENTS[name] ?? ["--version"])));
  return missing.length > 0 ? `It needs ${missing.join(", ")}.` : undefined;
}

export const valueFlags = (values: Values[]): string[] =>
  values.map((each) => {
    if (typeof each === "string") return `--values=${each}`;
    const file = join(scratch(), "values.yaml");
    writeFileSync(file, stringify(each));
    return `--values=${file}`;
  });

/** The chart's objects, hooks included. Helm is given no cluster, and so never reads the user's own kubeconfig. */
export async function render(values: Values[], release = "halluhunter") {
  const flags = ["--namespace=qa", `--kubeconfig=${join(scratch(), "none")}`, ...valueFlags(values)];
  const { stdout } = await run("helm", ["template", release, CHART, ...flags], { maxBuffer: 2 ** 24 });
  return parseAllDocuments(stdout)
    .map((document) => document.toJS())
    .filter(Boolean);
}

export const ofKind = (objects, kind: string) => objects.filter((object) => object.kind === kind);

export const componentOf = (object): string => object.metadata.labels["app.kubernetes.io/component"];

export const find = (objects, kind: string, component: string) =>
  ofKind(objects, kind).find((object) => componentOf(object) === component);
