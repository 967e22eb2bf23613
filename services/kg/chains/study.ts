import type { Graph } from "../graph/graph.ts";
import { oncePer } from "../once.ts";
import { Links } from "./links.ts";
import { Names } from "./names.ts";
import { Pools } from "./pools.ts";

/** A graph with what has been worked out about it. Each part is built when it is first needed. */
export interface Study {
  graph: Graph;
  links: Links;
  names: Names;
  pools: Pools;
}

export const studyOf: (graph: Graph) => Study = oncePer((graph) => ({
  graph,
  links: new Links(graph),
  names: new Names(graph),
  pools: new Pools(graph),
}));
