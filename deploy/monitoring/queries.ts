// PromQL that takes the dashboards' variables. Counters are summed over replicas; gauges are alike on all of them.
import { COUNTERS, GAUGES, HISTOGRAMS, METRIC_PREFIX } from "../../libs/telemetry/metrics.ts";

const METRICS = { ...COUNTERS, ...HISTOGRAMS, ...GAUGES };

export const RELEASE = 'namespace=~"$namespace",job="$job"';

/** A metric that has a target is narrowed to the chosen ones. */
function series(name: keyof typeof METRICS, matcher = "", suffix = ""): string {
  const labels: readonly string[] = METRICS[name].labels;
  const matchers = [RELEASE, labels.includes("target") && 'target=~"$target"', matcher];
  return `${METRIC_PREFIX}${name}${suffix}{${matchers.filter(Boolean).join(",")}}`;
}

const over = (operator: string, by: string, inner: string): string =>
  by ? `${operator} by (${by}) (${inner})` : `${operator}(${inner})`;

export const gauge = (name: keyof typeof GAUGES, by: string, matcher?: string): string =>
  over("max", by, series(name, matcher));

export const replicasReady = over("sum", "service", series("ready"));

export const rate = (name: keyof typeof COUNTERS, by: string, matcher?: string): string =>
  over("sum", by, `rate(${series(name, matcher)}[$__rate_interval])`);

/** Over the whole time that the dashboard shows. */
export const total = (name: keyof typeof COUNTERS, by: string, matcher?: string): string =>
  over("sum", by, `increase(${series(name, matcher)}[$__range])`);

/** The share of a counter's increase that matches `part`. It is 0 where there is no such series yet. */
export function share(name: keyof typeof COUNTERS, by: string, part: string, whole?: string): string {
  const all = rate(name, by, whole);
  return `(${rate(name, by, part)} or 0 * ${all}) / ${all}`;
}

export const quantile = (q: number, name: keyof typeof HISTOGRAMS, by: string): string =>
  `histogram_quantile(${q}, sum by (${by}, le) (rate(${series(name, "", "_bucket")}[$__rate_interval])))`;
