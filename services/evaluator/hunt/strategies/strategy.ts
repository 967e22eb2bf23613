import { type Verdict, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Random } from "../../../../libs/random.ts";

/** The most that a doubtful finding counts for. */
const DOUBTFUL = 0.5;

/** How much of an error a verdict is worth, from 0 to 1. The search would otherwise seek out the judge's mistakes. */
export function trustIn({ kind, confidence = 1, doubtful }: Verdict): number {
  return kind === VerdictKind.INCORRECT ? Math.min(confidence, doubtful ? DOUBTFUL : 1) : 1;
}

/** What Algorithm 1 may learn from an earlier question. */
export interface Scored {
  /** The last relation of its chain. */
  relation: string;
  verdict: VerdictKind;
  trust: number;
}

export interface PastQuestion extends Scored {
  /** The first subject of its chain. */
  subject: string;
}

/** Where a slot's chain should come from. When no fair chain is left there, it gets a random one. */
export type Wish =
  | { from: "anywhere" }
  | { from: "relations"; relations: string[] }
  | { from: "similar subjects"; to: string; count: number };

export interface Strategy {
  needsEmbedding: boolean;
  /** Whether slots are first filled from a ranked pool of chains. `wish` then handles only the remaining slots. */
  ranks: boolean;
  /**
   * A wish for each slot of the next round. `parents` holds, for each slot, the question of the same kind that it
   * follows from the last round, if there is one. `history` holds every question so far.
   */
  wish(parents: (PastQuestion | undefined)[], history: Scored[], settings: HuntSettings, random: Random): Wish[];
}
