import type { Service } from "../../libs/service.ts";
import { answerRoute } from "./answers/service.ts";
import { appealRoute } from "./appeals/service.ts";
import { chainRoute } from "./chains/service.ts";
import { Embeddings } from "./embedding/embeddings.ts";
import { evidenceRoute } from "./evidence/service.ts";
import { graphRoute, removalRoute } from "./graph/service.ts";
import { Library } from "./library.ts";
import { searchRoute } from "./search/service.ts";
import type { Sources } from "./sources/fetch.ts";
import type { GraphStore } from "./store/store.ts";

export interface KgDependencies {
  store: GraphStore;
  /** How much memory the open graphs may take. */
  memoryBytes: number;
  sources: Sources;
}

export function createKg({ store, memoryBytes, sources }: KgDependencies): Service {
  const library = new Library(store, memoryBytes);
  const embeddings = new Embeddings(store);
  return {
    routes: [
      graphRoute(library, store, sources),
      removalRoute(library, store),
      evidenceRoute(library),
      chainRoute(library, embeddings),
      answerRoute(library),
      appealRoute(library),
      searchRoute(library, embeddings),
    ],
    check: () => store.check(),
    stop: () => embeddings.stop(),
  };
}
