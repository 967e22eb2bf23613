// The rules and dashboards, as the chart ships them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { packageFile } from "../../libs/paths.ts";

export const RULES_FILE = packageFile("charts/halluhunter/files/rules.yaml");
const FOLDER = packageFile("charts/halluhunter/files/dashboards");

export const rules = parse(readFileSync(RULES_FILE, "utf8")).groups.flatMap((group) => group.rules);
export const alerts = rules.filter(({ alert }) => alert);

export const dashboards = readdirSync(FOLDER).map((file) => JSON.parse(readFileSync(join(FOLDER, file), "utf8")));
export const panels = dashboards.flatMap((each) => each.panels).filter(({ type }) => type !== "row");
export const queries = panels.flatMap(({ title, targets }) => targets.map(({ expr }) => ({ title, expr })));

/** The variables that Prometheus fills: each takes the values of a label. */
export const variables = dashboards
  .flatMap(({ templating }) => templating.list.filter(({ type }) => type === "query"))
  .map(({ query }) => /^label_values\((?<series>.+), (?<label>\w+)\)$/.exec(query).groups);
