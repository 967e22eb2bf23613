import type { Study as FairnessStudy } from "../../../libs/fairness/study.ts";
import type { Graph } from "../graph/graph.ts";
import { evenSample } from "../graph/sort.ts";
import { oncePer } from "../once.ts";
import { Links } from "./links.ts";
import { Names } from "./names.ts";
import { Pools } from "./pools.ts";
import { isTimeless } from "./time.ts";

/** A graph with what has been worked out about it. Each part is built when it is first needed. */
export interface Study extends FairnessStudy {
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
  isTimeless: (fact) => isTimeless(graph.qualifiersOf(fact)),
  sampleFactsTo: (object, relation, most) => evenSample(graph.factsTo(object, relation), most),
}));
