import type { Graph } from "../graph/graph.ts";
import type { Slice } from "./slice.ts";

export interface Coverage {
  /** The paper's weighted coverage, |N(S)| / (|V| - |S|). Undefined when S is V. */
  coverage: number | undefined;
  /** The share of V in or next to S. Unlike the coverage, it only rises. */
  reach: number;
}

const OUTSIDE = 0;
const IN_TOPIC = 1;
const NEIGHBOUR = 2;
const ASKED = 3;

/** V is the entities of the slices' facts, and an edge leads from subject to object. */
export function measureCoverage(graph: Graph, slices: Slice[], asked: number[]): Coverage {
  const { subjects, objects } = graph.content;
  // Literals lie past the end of this array, so they are never marked or counted.
  const marks = new Uint8Array(graph.entityCount);
  for (const { facts } of slices) for (const fact of facts) marks[subjects[fact]!] = marks[objects[fact]!] = IN_TOPIC;
  for (const entity of asked) if (marks[entity] !== OUTSIDE) marks[entity] = ASKED;
  for (const entity of asked) {
    for (const slice of slices) {
      for (const fact of slice.factsFrom(entity)) {
        if (marks[objects[fact]!] === IN_TOPIC) marks[objects[fact]!] = NEIGHBOUR;
      }
    }
  }
  const counts = [0, 0, 0, 0];
  for (const mark of marks) counts[mark]!++;
  const [, distant, near, visited] = counts as [number, number, number, number];
  return {
    coverage: distant + near > 0 ? near / (distant + near) : undefined,
    reach: (visited + near) / Math.max(visited + near + distant, 1),
  };
}
