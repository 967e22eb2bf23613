import type { VisibleReply } from "../../../libs/kinds/kind.ts";
import type { Question, Reply, Verdict } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { AnswerService } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import type { AppealService } from "../../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import type { Purpose } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { CallOptions, Client } from "../../../libs/rpc/route.ts";
import type { Controls } from "../appeal/controls.ts";
import type { Settings } from "../settings.ts";
import type { Cosines } from "../similarity/cosines.ts";

/**
 * One step of the judge. `index.ts` lists them in order, and docs/extending.md builds one. A step has `decide`, which
 * gets the cases that have no verdict yet, or `review`, which gets those that have one and may replace it.
 */
export interface Step<Prepared = unknown> {
  name: string;
  /** Does the step's I/O for a whole batch at once. Each case is then given the result at its own index. */
  prepare?(cases: Case[], tools: Tools, verdicts: (Verdict | undefined)[]): Promise<Prepared[]>;
  decide?(given: Case, prepared: Prepared): Outcome;
  review?(given: Case, verdict: Verdict, prepared: Prepared): Outcome;
}

/** Nothing passes the case on as it is. A verdict settles it. A model call suspends it until the model has replied. */
export type Outcome = undefined | Verdict | ModelCall | NextReply;

/** The conversation has gone on. This reply takes the place of the case's, and is judged from the first step. */
export interface NextReply {
  nextReply: Reply;
}

/** It goes through the gateway's ledger, so it is budgeted and never bought twice. */
export interface ModelCall {
  /** Empty for the hunt's own target. */
  target: string;
  purpose: Purpose;
  /** Each is a fresh conversation, unless it has `turns`. The target is sent its `prompt`, and the verdict's checks show its `text`. */
  questions: (Pick<Question, "prompt" | "text"> | Question)[];
  /** Set when every case of a hunt asks this same list. It is sent once, and left out of the verdicts' checks. */
  shared?: boolean;
  /** Use only replies that the ledger has. Any other comes back as failed. */
  storedOnly?: boolean;
  /** Continues the step, with a reply for each question. It may ask for another call. */
  resume(replies: Reply[]): Outcome;
}

/** One reply to judge. `text` is the reply without its reasoning and markup. */
export interface Case extends VisibleReply {
  stoppedInReasoning: boolean;
  /** The record's "round/slot", for a reply that a running hunt has just got. */
  place?: string | undefined;
  settings: Settings;
}

export interface Tools {
  /** The same for every case of the batch. */
  settings: Settings;
  options: CallOptions;
  answers: Client<typeof AnswerService>;
  appeals: Client<typeof AppealService>;
  controls: Controls;
  sentenceCosines: Cosines;
  wordCosines: Cosines;
}
