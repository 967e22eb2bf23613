import { countsByReason } from "../../../libs/collections.ts";
import { failedPrecondition } from "../../../libs/errors.ts";
import type { HuntSettings, Manifest } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Peers } from "./peers.ts";
import { History } from "./planning/history.ts";
import { type Plan, type PlanRequest, planRound } from "./planning/plan.ts";

/** The settings and pinned values of a hunt, as resolved before its first question. */
export type RunSetup = { settings: HuntSettings } & Partial<Pick<Manifest, "suite" | "baseline">>;

/**
 * Where a hunt's questions come from: a suite, a baseline or the graph. The evaluator's index.ts lists the sources, and
 * the first that returns something is used.
 */
export interface QuestionSource {
  /** For a source that the settings can name: the settings that it dictates. */
  adopt?(given: HuntSettings): Promise<RunSetup | undefined>;
  plan(request: RunSetup & PlanRequest): Promise<Plan | undefined>;
}

export const graphSource = (peers: Peers): QuestionSource => ({ plan: (request) => planRound(request, peers) });

export async function planFrom(sources: QuestionSource[], request: RunSetup & PlanRequest): Promise<Plan> {
  for (const source of sources) {
    const plan = await source.plan(request);
    if (plan) return plan;
  }
  throw new Error("The graph must be the last source of questions.");
}

export const firstRound = (run: RunSetup, signal = new AbortController().signal): RunSetup & PlanRequest => ({
  ...{ ...run, signal },
  ...{ embeddingVersion: "", round: 0, history: new History(), usedUp: [] },
});

/** Round 0, or the reasons why the graph gives no question at all. */
export async function planFirstRound(sources: QuestionSource[], run: RunSetup, signal?: AbortSignal): Promise<Plan> {
  const plan = await planFrom(sources, firstRound(run, signal));
  if (plan.questions.length > 0) return plan;
  const reasons = countsByReason(plan.skipped);
  throw failedPrecondition(
    `No fair question can be made from ${run.settings.graph} (${reasons.join("; ") || "the topic has no such chains"}). ` +
      "Try other topics, types or hops, or --fairness lenient, and check that the graph's entities have names.",
  );
}
