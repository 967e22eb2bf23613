import { expect, test } from "vitest";
import { GraphBuilder } from "../graph/builder.ts";
import { Graph } from "../graph/graph.ts";
import { textLiteral } from "../graph/literal.ts";
import { measureCoverage } from "./coverage.ts";
import { sliceOf } from "./slice.ts";

async function coverageOf(asked) {
  const builder = new GraphBuilder();
  for (const [subject, object] of ["ab", "ac", "bc", "da", "de"]) builder.addFact(subject, "r", object);
  builder.addFact("a", "motto", textLiteral("no entity"));
  const graph = new Graph("v", builder.finish());
  return measureCoverage(
    graph,
    [await sliceOf(graph, "", undefined)],
    [...asked].map((id) => graph.findNode(id)),
  );
}

test.each([
  ["", 0, 0],
  // d points at a, and is no neighbour: edges are directed.
  ["a", 2 / 4, 3 / 5],
  ["ab", 1 / 3, 3 / 5],
  ["abc", 0, 3 / 5],
  ["ad", 1, 1],
  ["abcde", undefined, 1],
])("with S = {%s}, coverage is %d and reach %d", async (asked, coverage, reach) => {
  expect(await coverageOf(asked)).toEqual({ coverage, reach });
});
