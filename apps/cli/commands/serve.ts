import { atMost } from "../../../libs/async.ts";
import { Fault } from "../../../libs/errors.ts";
import { serveHttp } from "../../../libs/rpc/http-server.ts";
import { oneOf } from "../../../libs/rpc/validate.ts";
import { gauge } from "../../../libs/telemetry/metrics.ts";
import { clusterMode } from "../../runtime/cluster.ts";
import { embeddedMode } from "../../runtime/embedded.ts";
import { listenAsPeer, listenPublicly } from "../../runtime/listen.ts";
import { SERVICE_NAMES } from "../../runtime/names.ts";
import { Reloader } from "../../runtime/reload.ts";
import type { Tuning } from "../../runtime/services.ts";
import { accessSettings } from "../../runtime/settings/access.ts";
import { monthlyBudgets } from "../../runtime/settings/projects.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { declaredSources } from "../../runtime/settings/sources.ts";
import { servedTargets } from "../../runtime/settings/targets.ts";
import { declaredWebhooks } from "../../runtime/settings/webhooks.ts";
import { stopSignal } from "../../runtime/signals.ts";
import { assemble } from "../../runtime/system.ts";
import { lagOf, observedMode, readinessOf, startTelemetry } from "../../runtime/telemetry.ts";
import { declaredSchedules } from "./schedule.ts";

/** Longer than a model call's default timeout, so that paid calls finish. */
const DRAIN_WAIT_MS = 140_000;
/** A probe must be answered even when a store does not answer. */
const CHECK_WAIT_MS = 3000;
/** Probes are unauthenticated, so those within this window share one check of the stores. */
const CHECK_SHARED_MS = 250;

/** Runs one service of a cluster or, with none named, all six on SQLite. */
export async function serve(settings: Resolved, given: string | undefined): Promise<void> {
  const name = given === undefined ? undefined : oneOf("SERVICE", given, SERVICE_NAMES);
  const telemetry = await startTelemetry(name);
  const { log, metrics, measures } = telemetry;
  const isFrontDoor = !name || name === "evaluator";
  const reloader = new Reloader(settings, log);
  const tuning: Tuning = {
    access: isFrontDoor ? accessSettings(settings) : undefined,
    targets: servedTargets(settings),
    monthlyBudgets: monthlyBudgets(settings),
    onReload: (apply) => reloader.onReload(apply),
    sources: declaredSources(settings),
    schedules: declaredSchedules(settings),
    webhooks: () => declaredWebhooks(settings),
    sentenceModel: settings["sentence-model"],
    adoptsAll: true,
    maxCalls: settings["gateway-concurrency"] ?? 64,
    leaseSeconds: settings["lease-seconds"],
    retentionDays: settings["retention-days"],
    graphMemoryMb: settings["graph-memory-mb"],
    log,
  };
  const stopping = stopSignal();
  const mode = name ? clusterMode(name, settings.cluster ?? {}, tuning) : embeddedMode(settings["data-dir"], log);
  const system = await assemble(name ? [name] : SERVICE_NAMES, observedMode(mode), tuning);
  measures.push(readinessOf(ready), ...system.measures, ...(isFrontDoor ? [lagOf(mode)] : []));
  measures.push(async () => [gauge("config_rejected", {}, Number(reloader.rejected))]);
  const stopWatching = reloader.watch();

  let draining = false;
  let checked: { at: number; answered: Promise<boolean | undefined> } | undefined;
  async function ready(): Promise<void> {
    if (draining) throw new Fault("unavailable", "The server is shutting down.");
    if (!checked || performance.now() - checked.at > CHECK_SHARED_MS) {
      const healthy = system.check().then(() => true);
      checked = { at: performance.now(), answered: atMost(CHECK_WAIT_MS, healthy) };
    }
    if (!(await checked.answered)) throw new Fault("unavailable", "A store or the bus is slow to answer.");
  }
  const host = settings.host ?? "127.0.0.1";
  const basics = { host, ready, outages: mode.outages, metrics, log };
  const { grpc, http } = await (isFrontDoor ? listenPublicly : listenAsPeer)(settings, system, basics);
  const port = settings["metrics-port"];
  const watched =
    port === undefined ? undefined : await serveHttp({ ...basics, routes: [], port, portFlag: "--metrics-port" });
  system.start();
  log.info({ host, grpcPort: grpc.port, httpPort: http.port, metricsPort: watched?.port }, "Listening");

  log.info({ signal: await stopping }, "Draining");
  draining = true;
  stopWatching();
  await Promise.all([grpc.close(), http.close()]);
  await atMost(DRAIN_WAIT_MS, system.stop());
  // Closed last, so that probes and metric scrapes work throughout the shutdown.
  await Promise.all([watched?.close(), atMost(CHECK_WAIT_MS, telemetry.stop())]);
  log.info({}, "Stopped");
}
