// A run of a suite is a hunt of one round.
import { countsByReason } from "../../../../libs/collections.ts";
import { failedPrecondition, quote } from "../../../../libs/errors.ts";
import type { Context } from "../../hunt/context.ts";
import type { QuestionSource } from "../../hunt/source.ts";
import { nameOf } from "../../hunt/store/pins.ts";
import { renewQuestions } from "./renewal.ts";
import { Suites } from "./store.ts";

export const suiteSource = ({ tables, peers }: Context): QuestionSource => ({
  async adopt(given) {
    if (!given.suite) return undefined;
    const suite = await new Suites(tables).get(given.suite);
    const { graph, topics, types, hops, ask, seed, questionSettings } = suite.settings!;
    const frozen = { topics, types, hops, ask, seed, questionSettings, questions: suite.questions };
    const settings = { ...given, ...frozen, graph: given.graph || nameOf(graph), rounds: 1, strategy: "random" };
    return { suite: suite.label, settings };
  },

  /** The suite's questions, brought up to date with the run's graph. */
  async plan({ settings, suite: label, signal }) {
    if (!label) return undefined;
    const { name, version } = label;
    const suites = new Suites(tables);
    const suite = await suites.get(name);
    if (suite.label!.version !== version) {
      throw failedPrecondition(`The suite ${quote(name)} has been replaced. Start a new hunt.`);
    }
    const frozenOn = suite.settings!.graph;
    const plan = await renewQuestions(peers, settings, { madeOn: frozenOn, pages: suites.questions(suite) }, signal);
    if (plan.questions.length > 0) return plan;
    throw failedPrecondition(
      `Every question of the suite ${quote(name)} is retired on ${settings.graph} ` +
        `(${countsByReason(plan.skipped).join("; ")}). Freeze a new suite, or run it with --graph ${frozenOn}.`,
    );
  },
});
