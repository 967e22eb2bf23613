// A server's JSON logs, metrics and traces.
import { pino } from "pino";
import { lazy } from "../../libs/async.ts";
import { observedBus } from "../../libs/bus/observed.ts";
import { tracedClient } from "../../libs/rpc/observed.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { gauge } from "../../libs/telemetry/metrics.ts";
import { type Exposition, type Measure, startMetrics } from "../../libs/telemetry/prometheus.ts";
import { activeLogFields } from "../../libs/telemetry/tracing.ts";
import type { ServiceName } from "./names.ts";
import type { Mode } from "./system.ts";

export interface Telemetry {
  log: Log;
  metrics: Exposition;
  /** What each scrape reads. */
  measures: Measure[];
  stop(): Promise<void>;
}

const wantsTraces = (env: NodeJS.ProcessEnv): boolean =>
  Boolean(env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) &&
  env.OTEL_SDK_DISABLED?.toLowerCase() !== "true" &&
  env.OTEL_TRACES_EXPORTER !== "none";

/** With no name, all six services are in this process. */
export async function startTelemetry(name: ServiceName | undefined): Promise<Telemetry> {
  const log = pino(
    { base: { service: name ?? "all" }, formatters: { level: (level) => ({ level }) }, mixin: activeLogFields },
    // pino's own destination blocks the process for good when the log's disk is full.
    process.stderr,
  );
  const stop = wantsTraces(process.env)
    ? (await import("../../libs/telemetry/otlp.ts")).startTracing(name ? `halluhunter-${name}` : "halluhunter", log)
    : async (): Promise<void> => {};
  const measures: Measure[] = [];
  return { log, metrics: startMetrics(measures, log), measures, stop };
}

export const observedMode = (mode: Mode): Mode => ({
  ...mode,
  bus: lazy(async () => observedBus(await mode.bus())),
  elsewhere: (service) => tracedClient(mode.elsewhere(service)),
});

export const readinessOf =
  (ready: () => Promise<void>): Measure =>
  async () => [
    gauge(
      "ready",
      {},
      await ready().then(
        () => 1,
        () => 0,
      ),
    ),
  ];

export const lagOf =
  (mode: Mode): Measure =>
  async () =>
    (await (await mode.bus()).lag()).map(({ topic, group, messages }) =>
      gauge("consumer_lag_messages", { topic, consumer: group }, messages),
    );
