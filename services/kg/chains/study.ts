import { oncePer } from "../../../libs/collections.ts";
import { profileGraph } from "../../../libs/fairness/relations.ts";
import type { Study as FairnessStudy } from "../../../libs/fairness/study.ts";
import type { Graph } from "../graph/graph.ts";
import { evenSample } from "../graph/sort.ts";
import { describedObjects } from "./described.ts";
import { Links } from "./links.ts";
import { Names } from "./names.ts";
import { Pools } from "./pools.ts";
import { isTimeless } from "./time.ts";

/** A graph with what has been worked out about it. Indexes are built when they are first needed. */
export interface Study extends FairnessStudy {
  graph: Graph;
  links: Links;
  names: Names;
  pools: Pools;
}

/** Tests each type and each node against each pattern once. The patterns must be constants. */
function typeTester(graph: Graph): Study["hasType"] {
  const [MATCHES, DIFFERS] = [1, 2];
  const testerOf = oncePer((pattern: RegExp) => {
    const matching = graph.content.types.filter(({ label }) => pattern.test(label.toLowerCase()));
    return { types: new Set(matching.map(({ id }) => id)), results: new Uint8Array(graph.entityCount) };
  });
  return (node, pattern) => {
    if (node >= graph.entityCount) return false;
    const { types, results } = testerOf(pattern);
    results[node] ||= graph.node(node).types.some((type) => types.has(type)) ? MATCHES : DIFFERS;
    return results[node] === MATCHES;
  };
}

const profileOf = oncePer(profileGraph);

export const studyOf: (graph: Graph) => Study = oncePer((graph) => ({
  graph,
  links: new Links(graph),
  names: new Names(graph),
  pools: new Pools(graph),
  get profile() {
    return profileOf(graph);
  },
  describedObjects: describedObjects(graph),
  hasType: typeTester(graph),
  isTimeless: (fact) => isTimeless(graph.qualifiersOf(fact)),
  sampleFactsTo: (object, relation, most) => evenSample(graph.factsTo(object, relation), most),
}));
