import { yieldToEventLoop } from "../../../libs/async.ts";
import { chunks } from "../../../libs/collections.ts";
import { AnswerService } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange } from "../../../libs/rpc/validate.ts";
import { checkHops } from "../chains/chain.ts";
import { studyOf } from "../chains/study.ts";
import type { GraphCache } from "../graph-cache.ts";
import { lookUpAnswer } from "./look-up.ts";
import { nameIndexOf } from "./name-index.ts";

const MAX_TEXT_CHARS = 2000;
const LOOK_UPS_PER_TURN = 20;

export function answerRoute(graphs: GraphCache): Route {
  return implement(AnswerService, {
    async lookUpAnswers({ graph: reference, lookUps }) {
      checkBatch("look_ups", lookUps);
      for (const { facts, text } of lookUps) {
        checkHops(facts.length);
        inRange("The length of text", text.length, 0, MAX_TEXT_CHARS);
      }
      const graph = await graphs.graph(reference);
      const nameIndex = await nameIndexOf(graph);
      const truths = [];
      for (const some of chunks(lookUps, LOOK_UPS_PER_TURN)) {
        truths.push(...some.map((each) => lookUpAnswer(studyOf(graph), nameIndex, each)));
        await yieldToEventLoop();
      }
      return { truths };
    },
  });
}
