import { yieldToEventLoop } from "../../../libs/async.ts";
import { chunks } from "../../../libs/collections.ts";
import { AnswerService } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange } from "../../../libs/rpc/validate.ts";
import { checkHops } from "../chains/chain.ts";
import { studyOf } from "../chains/study.ts";
import type { GraphCache } from "../graph-cache.ts";
import type { GraphStore } from "../store/store.ts";
import { lookUpAlternatives } from "./alternatives.ts";
import { MAX_EARLIER_VERSIONS, versionsToConsult } from "./former.ts";
import { lookUpAnswer } from "./look-up.ts";
import { nameIndexOf } from "./name-index.ts";
import { findRelations } from "./relations.ts";

const MAX_TEXT_CHARS = 2000;
const LOOK_UPS_PER_TURN = 20;

export function answerRoute(graphs: GraphCache, store: GraphStore): Route {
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

    async lookUpAlternatives(request) {
      checkBatch("look_ups", request.lookUps);
      inRange("The number of earlier versions", request.earlierVersions.length, 0, MAX_EARLIER_VERSIONS);
      for (const { facts } of request.lookUps) checkHops(facts.length);
      return { found: await lookUpAlternatives(graphs, request) };
    },

    async listEarlierVersions({ graph }) {
      return { versions: await versionsToConsult(store, await graphs.find(graph)) };
    },

    async findRelations({ graph, names }) {
      checkBatch("names", names);
      const { relations } = (await graphs.graph(graph)).content;
      return {
        found: names.map((name) => findRelations(relations, name)),
        critical: relations.flatMap(({ id, critical }) => (critical ? id : [])),
      };
    },
  });
}
