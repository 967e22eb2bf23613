import type { Graph } from "../graph/graph.ts";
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

const studies = new WeakMap<Graph, Study>();

export function studyOf(graph: Graph): Study {
  let study = studies.get(graph);
  if (!study) {
    study = { graph, links: new Links(graph), names: new Names(graph), pools: new Pools(graph) };
    studies.set(graph, study);
  }
  return study;
}
