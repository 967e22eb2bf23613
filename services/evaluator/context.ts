import type { Bus } from "../../libs/bus/bus.ts";
import type { Tables } from "../../libs/db/database.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import type { Peers } from "./peers.ts";
import type { Hunts } from "./store/hunts.ts";
import type { Outcomes } from "./store/outcomes.ts";
import type { Rounds } from "./store/rounds.ts";
import type { Schema } from "./store/schema.ts";
import type { Outbox } from "./webhooks/outbox.ts";

/** What every part of the evaluator works with. */
export interface Context {
  bus: Bus;
  tables: Tables<Schema>;
  outbox: Outbox;
  hunts: Hunts;
  rounds: Rounds;
  outcomes: Outcomes;
  peers: Peers;
  /** This replica's name as the owner of hunts. */
  owner: string;
  leaseMs: number;
  log: Log;
}
