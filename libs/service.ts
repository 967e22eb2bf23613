import type { Route } from "./rpc/route.ts";
import type { GaugeValue } from "./telemetry/metrics.ts";

/** What each service's factory returns. Only apps/runtime knows how a service is reached. */
export interface Service {
  readonly routes: Route[];
  /** Starts background work. It returns at once, even when dependencies are down. */
  start?(): void;
  check?(): Promise<void>;
  measure?(): Promise<GaugeValue[]>;
  /** Finishes the work in progress and accepts no more. */
  stop?(): Promise<void>;
}

/** Says why each of these other services cannot work now. Those that can are left out. Default: all that are called. */
export type PeerOutages = (names?: readonly string[]) => Promise<string[]>;
