import type { Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { EvidenceService } from "../../../libs/proto/halluhunter/kg/v1/evidence_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch } from "../../../libs/rpc/validate.ts";
import { checkHops } from "../chains/chain.ts";
import { studyOf } from "../chains/study.ts";
import { factMessage } from "../graph/messages.ts";
import type { GraphCache } from "../graph-cache.ts";
import { categoriesOf } from "./categories.ts";
import { digestQuestion } from "./digest.ts";
import { successorsOf } from "./successors.ts";

function checkQuestions(questions: Question[]): void {
  checkBatch("questions", questions);
  for (const { facts } of questions) checkHops(facts.length);
}

export function changesRoute(graphs: GraphCache): Route {
  return implement(EvidenceService, {
    async digestEvidence({ graph, questions }) {
      checkQuestions(questions);
      const study = studyOf(await graphs.graph(graph));
      return { digests: questions.map((question) => digestQuestion(study, question)) };
    },

    async findChanges({ madeOn, graph, questions }) {
      checkQuestions(questions);
      const [then, now] = [await graphs.graph(madeOn), await graphs.graph(graph)];
      const changes = questions.map((question) => {
        if (digestQuestion(studyOf(then), question) === digestQuestion(studyOf(now), question)) return {};
        const chains = successorsOf(then, now, question);
        return {
          changed: true,
          successors: chains.map((chain) => ({ facts: chain.map((fact) => factMessage(now, fact)) })),
        };
      });
      return { changes };
    },

    async findCategories({ graph: reference, entities }) {
      checkBatch("entities", entities);
      const graph = await graphs.graph(reference);
      return { categories: entities.map((id) => ({ names: categoriesOf(graph, id) })) };
    },
  });
}
