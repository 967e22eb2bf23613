import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type Corrections, loadCorrections } from "../../../../libs/review/corrections.ts";
import type { Peers } from "../peers.ts";
import type { History } from "./history.ts";

export interface Planning {
  settings: HuntSettings;
  history: History;
  corrections: Corrections;
  peers: Peers;
  signal: AbortSignal;
}

/** The corrections of the reviews that the settings pin. */
export const pinnedCorrections = (
  { graph, reviews = 0 }: HuntSettings,
  peers: Peers,
  signal: AbortSignal,
): Promise<Corrections> => loadCorrections(peers.reviews, { graph, reviews }, { signal });
