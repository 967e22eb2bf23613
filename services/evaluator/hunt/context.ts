import type { Kysely } from "kysely";
import type { Bus } from "../../../libs/bus/bus.ts";
import type { Tables } from "../../../libs/db/database.ts";
import type { Manifest } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { PeerOutages } from "../../../libs/service.ts";
import type { Log } from "../../../libs/telemetry/log.ts";
import type { Peers } from "./peers.ts";
import type { Changes } from "./running/changes.ts";
import type { QuestionSource } from "./source.ts";
import type { HuntRow, Hunts } from "./store/hunts.ts";
import type { Outcomes } from "./store/outcomes.ts";
import type { Rounds } from "./store/rounds.ts";
import type { Schema } from "./store/schema.ts";

export interface Context {
  bus: Bus;
  tables: Tables<Schema>;
  hunts: Hunts;
  rounds: Rounds;
  outcomes: Outcomes;
  changes: Changes;
  peers: Peers;
  /** Unset when all services share this process. */
  outages?: PeerOutages | undefined;
  /** This replica's name as the owner of hunts. */
  owner: string;
  leaseMs: number;
  log: Log;
  sources: QuestionSource[];
  hooks: HuntHooks;
}

/** The points at which gates and webhooks take part in a hunt. `qa/` supplies them, so that `hunt/` never imports it. */
export interface HuntHooks {
  /** Checks the gate of a hunt that is about to start, and finds its baseline. */
  pinGate(manifest: Manifest): Promise<Manifest["baseline"]>;
  /** Decides the gate after the last round, or opens one more round to repeat questions. */
  advanceGate(hunt: HuntRow, round: number, signal: AbortSignal): Promise<void>;
  stateChanged(hunt: HuntRow): Promise<void>;
  /** These two run in the transaction that deletes a hunt. */
  whyKept(db: Kysely<Schema>, huntId: string): Promise<string | undefined>;
  purge(db: Kysely<Schema>, huntId: string): Promise<void>;
}
