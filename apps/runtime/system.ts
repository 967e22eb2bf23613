import type { DescService } from "@bufbuild/protobuf";
import { dispatch, type Route, type Transport } from "../../libs/rpc/route.ts";
import type { Service } from "../../libs/service.ts";
import type { GaugeValue } from "../../libs/telemetry/metrics.ts";
import { SERVICE_NAMES, type ServiceName } from "./names.ts";
import { FACTORIES, type Ports, type Tuning } from "./services.ts";

/** A deployment mode (embedded or cluster): an adapter for each port. */
export interface Mode extends Omit<Ports, "transport"> {
  /** The transport to a service that is not in this process. */
  elsewhere(service: DescService): Transport;
  check(): Promise<void>;
  close(): Promise<void>;
}

/** Services that run in this process. */
export interface System {
  /** The transport to every service, local or remote. */
  transport: Transport;
  routes: Route[];
  measures: (() => Promise<GaugeValue[]>)[];
  start(): void;
  check(): Promise<void>;
  /** Finishes the work in progress, then closes the connections. */
  stop(): Promise<void>;
}

export async function assemble(names: readonly ServiceName[], mode: Mode, tuning: Tuning): Promise<System> {
  const services: Service[] = [];
  const routes: Route[] = [];
  const transport = dispatch(
    (service) => routes.find((route) => route.service === service)?.transport ?? mode.elsewhere(service),
  );
  for (const name of SERVICE_NAMES.filter((each) => names.includes(each))) {
    const service = await FACTORIES[name]({ ...mode, transport }, tuning);
    services.push(service);
    routes.push(...service.routes);
  }
  return {
    transport,
    routes,
    measures: services.flatMap(({ measure }) => measure ?? []),
    start() {
      for (const service of services) service.start?.();
    },
    async check() {
      await Promise.all([mode.check(), ...services.map((service) => service.check?.())]);
    },
    async stop() {
      for (const service of services) await service.stop?.();
      await mode.close();
    },
  };
}
