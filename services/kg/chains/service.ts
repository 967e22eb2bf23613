import { sum } from "../../../libs/collections.ts";
import { MAX_HOPS } from "../../../libs/domain/question.ts";
import { Distractors } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { type Chain, ChainService } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange, MAX_BATCH } from "../../../libs/rpc/validate.ts";
import type { Embeddings } from "../embedding/embeddings.ts";
import { factMessage } from "../graph/messages.ts";
import type { GraphCache } from "../graph-cache.ts";
import { checkHops } from "./chain.ts";
import { drawChains } from "./draw.ts";
import { inventName } from "./invent.ts";
import { lookUp } from "./look-up.ts";
import { studyOf } from "./study.ts";

const MAX_WRONG_ANSWERS = 10;

export function chainRoute(graphs: GraphCache, embeddings: Embeddings): Route {
  return implement(ChainService, {
    async drawChains(request) {
      checkBatch("draws", request.draws);
      inRange("The count of all draws together", sum(request.draws.map(({ count }) => count)), 0, MAX_BATCH);
      const graph = await graphs.graph(request.graph);
      const pages = [];
      for (const draw of request.draws) {
        inRange("hops", draw.hops || 1, 1, MAX_HOPS);
        const { chains, ...page } = drawChains(await graphs.slice(graph, draw.topic), draw, request.fairness);
        pages.push({
          chains: chains.map(
            (chain): Chain => ({
              $typeName: "halluhunter.kg.v1.Chain",
              facts: chain.map((fact) => factMessage(graph, fact)),
              numbers: chain,
            }),
          ),
          ...page,
        });
      }
      return { pages };
    },

    async lookUpChains({ graph: reference, lookUps, fairness, distractors }) {
      checkBatch("look_ups", lookUps);
      for (const { facts, wrongAnswers } of lookUps) {
        checkHops(facts.length);
        inRange("wrong_answers", wrongAnswers, 0, MAX_WRONG_ANSWERS);
      }
      const graph = await graphs.graph(reference);
      const vectors = distractors === Distractors.NEAR ? await embeddings.soon(graph) : undefined;
      const evidence = await graphs.evidence(reference);
      const entry =
        lookUps.some(({ inventedName }) => inventedName) && (await graphs.withAuthority(await graphs.find(reference)));
      return {
        truths: lookUps.map((each) => {
          const truth = lookUp(studyOf(graph), each, fairness, vectors, evidence);
          return entry && each.inventedName
            ? { ...truth, inventedName: inventName(graph, each, entry.authority, evidence) }
            : truth;
        }),
      };
    },
  });
}
