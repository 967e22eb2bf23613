import { permutation, Random } from "../../../libs/random.ts";
import { lowerBound } from "../graph/sort.ts";
import type { Slice } from "../topics/slice.ts";

export interface Draw {
  subjects: readonly string[];
  relations: readonly string[];
  seed: string;
  offset: number;
  count: number;
}

/** The facts to draw from, as runs of the slice's own arrays, so that a draw does not cost more as the graph grows. */
function runsOf(slice: Slice, { subjects, relations }: Draw): Uint32Array[] {
  const { graph } = slice;
  const places = (ids: readonly string[], find: (id: string) => number | undefined): number[] =>
    [...new Set(ids.flatMap((id) => find(id) ?? []))].sort((a, b) => a - b);
  const wanted = places(relations, (id) => graph.findRelation(id));
  if (subjects.length === 0) return relations.length === 0 ? [slice.facts] : wanted.map((r) => slice.factsWith(r));
  const runs = places(subjects, (id) => graph.findNode(id)).map((subject) => slice.factsFrom(subject));
  if (relations.length === 0) return runs;
  return runs.map((run) => run.filter((fact) => wanted.includes(graph.content.predicates[fact]!)));
}

/** One page of a seeded shuffle. Each chain is a list of facts. */
export function drawChains(slice: Slice, draw: Draw): { chains: number[][]; more: boolean } {
  const runs = runsOf(slice, draw);
  let size = 0;
  const ends = runs.map((run) => {
    size += run.length;
    return size;
  });
  const shuffled = permutation(size, new Random(draw.seed));
  const end = Math.min(draw.offset + draw.count, size);
  const chains: number[][] = [];
  for (let place = draw.offset; place < end; place++) {
    const index = shuffled(place);
    const run = lowerBound(0, runs.length, (i) => ends[i]! <= index);
    chains.push([runs[run]![index - (ends[run - 1] ?? 0)]!]);
  }
  return { chains, more: end < size };
}
