import { breathe } from "../../../libs/async.ts";
import { Fault, quote } from "../../../libs/errors.ts";
import { SearchService } from "../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange } from "../../../libs/rpc/validate.ts";
import type { Embeddings } from "../embedding/embeddings.ts";
import { EMBEDDING_VERSION } from "../embedding/quate.ts";
import { nearest } from "../embedding/similar.ts";
import type { Library } from "../library.ts";
import { measureCoverage } from "../topics/coverage.ts";

export function searchRoute(library: Library, embeddings: Embeddings): Route {
  return implement(SearchService, {
    async prepareEmbedding(request) {
      void embeddings.of(await library.graph(request.graph));
      return { embeddingVersion: EMBEDDING_VERSION };
    },

    async findSimilar(request) {
      checkBatch("entities", request.entities);
      const count = inRange("count", request.count || 10, 1, 1000);
      if ((request.embeddingVersion || EMBEDDING_VERSION) !== EMBEDDING_VERSION) {
        throw new Fault("not_found", `There is no embedding ${quote(request.embeddingVersion)}.`);
      }
      const graph = await library.graph(request.graph);
      const { subjects } = await library.slice(graph, request.topic);
      const vectors = await embeddings.soon(graph);
      const similar = [];
      for (const id of request.entities) {
        const entity = graph.findNode(id);
        if (entity === undefined) throw new Fault("not_found", `The graph has no entity ${quote(id)}.`);
        similar.push({ entities: nearest(vectors, entity, subjects, count).map((place) => graph.node(place).id) });
        await breathe();
      }
      return { similar };
    },

    async measureCoverage(request) {
      checkBatch("topics", request.topics);
      const graph = await library.graph(request.graph);
      const slices = [];
      for (const topic of request.topics.length > 0 ? request.topics : [""])
        slices.push(await library.slice(graph, topic));
      const asked = request.entities.flatMap((id) => graph.findNode(id) ?? []);
      return measureCoverage(graph, slices, asked);
    },
  });
}
