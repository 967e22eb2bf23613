// A run of a suite is a hunt of one round.
import { countsByReason } from "../../../libs/collections.ts";
import { Fault, quote } from "../../../libs/errors.ts";
import type { HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { SuiteLabel } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Context } from "../context.ts";
import { resolveSettings } from "../manifest.ts";
import type { Plan } from "../planning/plan.ts";
import { nameOf } from "../store/pins.ts";
import { renewQuestions } from "./renewal.ts";
import { Suites } from "./store.ts";

/** The settings, resolved. If they name a suite, it decides the questions. */
export async function resolveRun(
  { tables, peers }: Context,
  given: HuntSettings | undefined,
): Promise<{ settings: HuntSettings; suite?: SuiteLabel | undefined }> {
  if (!given?.suite) return { settings: await resolveSettings(given, peers) };
  const suite = await new Suites(tables).get(given.suite);
  const { graph, topics, types, hops, ask, seed, questionSettings } = suite.settings!;
  const frozen = { topics, types, hops, ask, seed, questionSettings, questions: suite.questions };
  const run = { ...given, ...frozen, graph: given.graph || nameOf(graph), rounds: 1, strategy: "random" };
  return { suite: suite.label, settings: await resolveSettings(run, peers) };
}

/** The suite's questions, brought up to date with the run's graph. */
export async function planSuite(
  { tables, peers }: Context,
  settings: HuntSettings,
  { name, version }: SuiteLabel,
  signal: AbortSignal = new AbortController().signal,
): Promise<Plan> {
  const suites = new Suites(tables);
  const suite = await suites.get(name);
  if (suite.label!.version !== version) {
    throw new Fault("failed_precondition", `The suite ${quote(name)} has been replaced. Start a new hunt.`);
  }
  const frozenOn = suite.settings!.graph;
  const plan = await renewQuestions(peers, settings, { madeOn: frozenOn, pages: suites.questions(suite) }, signal);
  if (plan.questions.length > 0) return plan;
  throw new Fault(
    "failed_precondition",
    `Every question of the suite ${quote(name)} is retired on ${settings.graph} ` +
      `(${countsByReason(plan.skipped).join("; ")}). Freeze a new suite, or run it with --graph ${frozenOn}.`,
  );
}
