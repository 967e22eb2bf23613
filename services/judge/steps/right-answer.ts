import { mapInTurns } from "../../../libs/async.ts";
import { chunks } from "../../../libs/collections.ts";
import { graded, verdict } from "../../../libs/domain/verdict.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { comparisonOf } from "../comparison.ts";
import { LOOK_UPS_PER_CALL, MAX_LOOK_UP_CHARS } from "../graph.ts";
import type { Step } from "./step.ts";

export const rightAnswer: Step = {
  name: "right-answer",
  /** Asks the graph which of its entities each reply names. Later steps use that too. */
  async prepare(cases, { settings: { graph }, answers, options }) {
    const all = await mapInTurns(cases, comparisonOf);
    const open = graph ? all.filter((each) => each.question.facts.length > 0 && !each.isExact) : [];
    for (const some of chunks(open, LOOK_UPS_PER_CALL)) {
      const lookUps = some.map(({ question: { facts, ask }, stance }) => ({
        facts,
        ask,
        text: stance.claim.slice(0, MAX_LOOK_UP_CHARS).toWellFormed(),
      }));
      const { truths } = await answers.lookUpAnswers({ graph, lookUps }, options);
      for (const [i, truth] of truths.entries()) some[i]!.truth = truth;
    }
    return [];
  },
  decide(given) {
    const comparison = comparisonOf(given);
    if (comparison.quotesAnswer()) return graded(true, "name", "gives the answer");
    if (comparison.result?.kind !== VerdictKind.CORRECT) return undefined;
    return comparison.hedges()
      ? verdict(VerdictKind.UNREADABLE, "reading", "hedges between answers")
      : comparison.result;
  },
};
