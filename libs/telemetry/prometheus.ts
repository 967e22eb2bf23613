// prom-client's successor needs a newer Node, so only this file imports it.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { atMost } from "../async.ts";
import { getOrAdd } from "../collections.ts";
import { messageOf } from "../errors.ts";
import type { Log } from "./log.ts";
import { COUNTERS, GAUGES, type GaugeValue, gauge, HISTOGRAMS, installSink, METRIC_PREFIX } from "./metrics.ts";

/** A scrape must be answered even when a store does not answer. */
const READ_WAIT_MS = 5000;

export interface Exposition {
  contentType: string;
  text(): Promise<string>;
}

/** Reads the gauges of one store, so that an outage of that store loses only those. */
export type Measure = () => Promise<GaugeValue[]>;

/** Starts to record. `measures` may be added to later. */
export function startMetrics(measures: readonly Measure[], log: Log): Exposition {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const make = <Made>(
    Kind: new (options: { name: string; help: string; labelNames: readonly string[]; registers: Registry[] }) => Made,
    metrics: Record<string, { help: string; labels: readonly string[] }>,
  ): Map<string, Made> =>
    new Map(
      Object.entries(metrics).map(([name, { labels, ...rest }]) => [
        name,
        new Kind({ ...rest, name: METRIC_PREFIX + name, labelNames: labels, registers: [registry] }),
      ]),
    );
  const [counters, histograms, gauges] = [make(Counter, COUNTERS), make(Histogram, HISTOGRAMS), make(Gauge, GAUGES)];
  installSink({
    count: (name, labels, amount) => counters.get(name)!.inc(labels, amount),
    observe: (name, labels, value) => histograms.get(name)!.observe(labels, value),
  });

  // Overlapping scrapes share one read, so that reads of a slow store do not pile up.
  const underWay = new Map<Measure, Promise<GaugeValue[] | undefined>>();
  const read = (measure: Measure): Promise<GaugeValue[] | undefined> =>
    getOrAdd(underWay, measure, () =>
      measure()
        .catch((error: unknown) => void log.warn({}, `Gauges could not be read: ${messageOf(error)}`))
        .finally(() => underWay.delete(measure)),
    );

  async function scrape(): Promise<string> {
    const found = await Promise.all(measures.map((measure) => atMost(READ_WAIT_MS, read(measure))));
    const complete = gauge("gauges_complete", {}, Number(found.every(Boolean)));
    const readings = [...found.flatMap((each) => each ?? []), complete];
    for (const each of gauges.values()) each.reset();
    for (const { name, labels, value } of readings) gauges.get(name)!.set(labels, value);
    return registry.metrics();
  }

  return { contentType: registry.contentType, text: scrape };
}
