import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DASHBOARDS } from "../../deploy/monitoring/dashboards.ts";
import { packageFile } from "../../libs/paths.ts";
import { COUNTERS, GAUGES, HISTOGRAMS, METRIC_PREFIX } from "../../libs/telemetry/metrics.ts";
import { alerts, dashboards, panels, queries, rules, variables } from "./files.ts";

const METRICS = { ...COUNTERS, ...HISTOGRAMS, ...GAUGES };
const SCRAPE_LABELS = ["namespace", "job", "service"];
const doc = (name) => readFileSync(packageFile(`docs/${name}.md`), "utf8");

test("the chart's dashboards are current", () => {
  expect(dashboards).toHaveLength(DASHBOARDS.length);
  for (const { file, json } of DASHBOARDS) expect(readFileSync(file, "utf8"), "Run: npm run dashboards").toBe(json);
});

test("panels say what they show, and fill the grid with no overlap", () => {
  expect(panels.filter(({ description, fieldConfig }) => !description || !fieldConfig.defaults.unit)).toEqual([]);
  for (const dashboard of dashboards) {
    const cells = dashboard.panels.flatMap(({ gridPos: { x, y, w, h } }) =>
      Array.from({ length: w * h }, (_, i) => (y + Math.floor(i / w)) * 24 + x + (i % w)),
    );
    expect(cells.sort((a, b) => a - b)).toEqual([...cells.keys()]);
  }
});

test("rules, dashboards and the runbook name only real metrics, and match only their labels", () => {
  const texts = [...[...rules, ...queries].map(({ expr }) => expr), ...variables.map(({ series }) => series)];
  const selector = new RegExp(`(?<!:)${METRIC_PREFIX}(\\w+?)(?:_bucket)?\\b(?:\\{(.*?)\\})?`, "g");
  const used = [...[...texts, doc("runbook")].join("\n").matchAll(selector)];
  expect(used.length).toBeGreaterThan(texts.length);
  for (const [whole, name, matchers = ""] of used) {
    expect(METRICS, whole).toHaveProperty(name);
    for (const [, label] of matchers.matchAll(/(\w+)[=!]/g))
      expect([...SCRAPE_LABELS, ...METRICS[name].labels], whole).toContain(label);
  }
});

test("each alert links to its section of the runbook, and each section has its alert", () => {
  const sections = [...doc("runbook").matchAll(/^## (HalluHunter\w+)$/gm)].map(([, heading]) => heading);
  expect(alerts.map(({ alert, annotations }) => [alert, annotations.runbook_url])).toEqual(
    sections.map((heading) => [heading, `docs/runbook.md#${heading.toLowerCase()}`]),
  );
});

test("only a dead or failing API and stuck hunts page", () => {
  expect(alerts.filter(({ labels }) => labels.severity !== "ticket").map(({ alert }) => alert)).toEqual([
    "HalluHunterApiDown",
    "HalluHunterHuntStuck",
    "HalluHunterApiFastBurn",
    "HalluHunterProgressFastBurn",
  ]);
});

test("the manual lists every metric with its labels", () => {
  const listed = [...doc("monitoring").matchAll(/^\| `([a-z_]+)` +\|([^|]*)\|/gm)];
  expect(Object.fromEntries(listed.map(([, name, labels]) => [name, labels.match(/\w+/g) ?? []]))).toEqual(
    Object.fromEntries(Object.entries(METRICS).map(([name, { labels }]) => [name, labels])),
  );
});
