import { mapInTurns } from "../../../libs/async.ts";
import { hasCode } from "../../../libs/errors.ts";
import { AppealService } from "../../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange } from "../../../libs/rpc/validate.ts";
import { nameIndexOf } from "../answers/name-index.ts";
import { checkHops } from "../chains/chain.ts";
import { studyOf } from "../chains/study.ts";
import type { Graph } from "../graph/graph.ts";
import type { GraphCache } from "../graph-cache.ts";
import type { Slice } from "../topics/slice.ts";
import { drawControls } from "./controls.ts";
import { lookUpDispute } from "./disputes.ts";

const MAX_TEXT_CHARS = 2000;
const MAX_FORMS = 5;

export function appealRoute(graphs: GraphCache): Route {
  /** A suite outlives its topics, so those that the graph lacks are left out. */
  async function slicesOf(graph: Graph, topics: string[]): Promise<Map<string, Slice>> {
    const slices = new Map<string, Slice>();
    for (const topic of new Set(topics.filter(Boolean))) {
      try {
        slices.set(topic, await graphs.slice(graph, topic));
      } catch (error) {
        if (!hasCode(error, "not_found", "invalid_argument")) throw error;
      }
    }
    return slices;
  }

  return implement(AppealService, {
    async lookUpDisputes({ graph: reference, disputes, fairness }) {
      checkBatch("disputes", disputes);
      for (const { facts, answerTexts, reply } of disputes) {
        checkHops(facts.length);
        inRange("The number of answer_texts", answerTexts.length, 0, MAX_FORMS);
        for (const text of [reply, ...answerTexts]) inRange("The length of an answer", text.length, 0, MAX_TEXT_CHARS);
      }
      const graph = await graphs.graph(reference);
      const nameIndex = await nameIndexOf(graph);
      const slices = await slicesOf(
        graph,
        disputes.map(({ topic }) => topic),
      );
      const found = await mapInTurns(disputes, (dispute) => ({
        ...lookUpDispute(studyOf(graph), nameIndex, dispute, fairness),
        topicName: slices.get(dispute.topic)?.topic.name ?? "",
      }));
      return { found };
    },

    async drawControls(request) {
      checkBatch("topics", request.topics);
      checkBatch("exclude", request.exclude);
      const graph = await graphs.graph(request.graph);
      const slices = [...(await slicesOf(graph, request.topics)).values()];
      return { controls: drawControls(slices.length > 0 ? slices : [await graphs.slice(graph, "")], request) };
    },
  });
}
