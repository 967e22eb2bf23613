import type { Service } from "../../libs/service.ts";
import { answerRoute } from "./answers/service.ts";
import { appealRoute } from "./appeals/service.ts";
import { chainRoute } from "./chains/service.ts";
import { changesRoute } from "./changes/service.ts";
import { checkRoute } from "./check/service.ts";
import { Embeddings } from "./embedding/embeddings.ts";
import { graphRoute, removalRoute } from "./graph/service.ts";
import { GraphCache } from "./graph-cache.ts";
import type { Gateway } from "./import/reader/calls.ts";
import { searchRoute } from "./search/service.ts";
import type { Sources } from "./sources/fetch.ts";
import type { GraphStore } from "./store/store.ts";

export interface KgDependencies {
  store: GraphStore;
  /** How much memory the open graphs may take. */
  memoryBytes: number;
  sources: Sources;
  /** For imports that name a reader. */
  gateway: Gateway;
}

export function createKg({ store, memoryBytes, sources, gateway }: KgDependencies): Service {
  const graphs = new GraphCache(store, memoryBytes);
  const embeddings = new Embeddings(store);
  return {
    routes: [
      graphRoute(graphs, store, sources, gateway),
      removalRoute(graphs, store, gateway),
      changesRoute(graphs),
      chainRoute(graphs, embeddings),
      answerRoute(graphs, store),
      appealRoute(graphs),
      checkRoute(graphs, store, gateway),
      searchRoute(graphs, embeddings),
    ],
    check: () => store.check(),
    stop: () => embeddings.stop(),
  };
}
