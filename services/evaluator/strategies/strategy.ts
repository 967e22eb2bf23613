import type { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Random } from "../../../libs/random.ts";

/** What a strategy may learn from an earlier question. */
export interface Asked {
  /** Its chain's first subject and last relation. */
  subject: string;
  relation: string;
  verdict: VerdictKind;
}

/** Where a slot's chain should come from. When no fair chain is left there, it gets a random one. */
export type Wish =
  | { from: "anywhere" }
  | { from: "relations"; relations: string[] }
  | { from: "similar subjects"; to: string; count: number };

export interface Strategy {
  needsEmbedding: boolean;
  /**
   * A wish for each slot of the next round. `parents` holds, for each slot, the question of the same kind that it
   * follows from the last round, if there is one. `history` holds every question so far.
   */
  wish(parents: (Asked | undefined)[], history: Asked[], settings: HuntSettings, random: Random): Wish[];
}
