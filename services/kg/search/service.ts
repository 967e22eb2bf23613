import { notFound, quote } from "../../../libs/errors.ts";
import { SearchService } from "../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange } from "../../../libs/rpc/validate.ts";
import { checkHops } from "../chains/chain.ts";
import type { Embeddings } from "../embedding/embeddings.ts";
import { EMBEDDING_VERSION } from "../embedding/quate.ts";
import { nearestToEach } from "../embedding/similar.ts";
import type { GraphCache } from "../graph-cache.ts";
import { Visit } from "../topics/coverage.ts";
import { profileChains } from "./profile.ts";

export function searchRoute(graphs: GraphCache, embeddings: Embeddings): Route {
  async function visitOf(request: { graph: string; topics: string[]; visited: Uint8Array }): Promise<Visit> {
    checkBatch("topics", request.topics);
    const graph = await graphs.graph(request.graph);
    const slices = [];
    for (const topic of request.topics.length > 0 ? request.topics : [""])
      slices.push(await graphs.slice(graph, topic));
    return new Visit(slices, request.visited);
  }

  return implement(SearchService, {
    async prepareEmbedding(request) {
      void embeddings.of(await graphs.graph(request.graph));
      return { embeddingVersion: EMBEDDING_VERSION };
    },

    async findSimilar(request) {
      checkBatch("entities", request.entities);
      const count = inRange("count", request.count || 10, 1, 1000);
      if ((request.embeddingVersion || EMBEDDING_VERSION) !== EMBEDDING_VERSION) {
        throw notFound(`There is no embedding ${quote(request.embeddingVersion)}.`);
      }
      const graph = await graphs.graph(request.graph);
      const { subjects } = await graphs.slice(graph, request.topic);
      const entities = request.entities.map((id) => {
        const entity = graph.findNode(id);
        if (entity === undefined) throw notFound(`The graph has no entity ${quote(id)}.`);
        return entity;
      });
      const found = await nearestToEach(await embeddings.soon(graph), entities, subjects, count);
      return { similar: found.map((places) => ({ entities: places.map((place) => graph.node(place).id) })) };
    },

    async measureCoverage(request) {
      const visit = await visitOf(request);
      for (const id of request.entities) visit.add(visit.graph.findNode(id));
      return { ...visit.measure(), visited: visit.save() };
    },

    async profileChains(request) {
      checkBatch("chains", request.chains);
      for (const { facts, numbers } of request.chains) checkHops(numbers.length || facts.length);
      return profileChains(await visitOf(request), request);
    },
  });
}
