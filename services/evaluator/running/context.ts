import type { Bus } from "../../../libs/bus/bus.ts";
import type { Log } from "../../../libs/telemetry/log.ts";
import type { Peers } from "../peers.ts";
import type { Hunts } from "../store/hunts.ts";
import type { Outcomes } from "../store/outcomes.ts";
import type { Rounds } from "../store/rounds.ts";

/** What every part of the evaluator works with. */
export interface Context {
  bus: Bus;
  hunts: Hunts;
  rounds: Rounds;
  outcomes: Outcomes;
  peers: Peers;
  /** This replica's name as the owner of hunts. */
  owner: string;
  leaseMs: number;
  log: Log;
}
