import { deflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { GraphBuilder } from "../graph/builder.ts";
import { Graph } from "../graph/graph.ts";
import { textLiteral } from "../graph/literal.ts";
import { Visit } from "./coverage.ts";
import { sliceOf } from "./slice.ts";

async function sliceOfFive() {
  const builder = new GraphBuilder();
  for (const [subject, object] of ["ab", "ac", "bc", "da", "de"]) builder.addFact(subject, "r", object);
  builder.addFact("a", "motto", textLiteral("no entity"));
  const graph = new Graph("v", builder.finish());
  return sliceOf(graph, "", undefined);
}
const slice = await sliceOfFive();

function visit(asked, saved = new Uint8Array()) {
  const made = new Visit([slice], saved);
  for (const id of asked) made.add(slice.graph.findNode(id));
  return made;
}

test.each([
  ["", 0, 0],
  // d points at a, and is no neighbour: edges are directed.
  ["a", 2 / 4, 3 / 5],
  ["ab", 1 / 3, 3 / 5],
  ["abc", 0, 3 / 5],
  ["ad", 1, 1],
  ["abcde", undefined, 1],
])("with S = {%s}, coverage is %d and reach %d", (asked, coverage, reach) => {
  expect(visit(asked).measure()).toMatchObject({ coverage, reach });
});

test("undirected coverage also counts what points at S", () => {
  expect(visit("a").measure().undirectedCoverage).toBe(3 / 4);
});

test("a saved visit goes on where it stopped", () => {
  expect(visit("b", visit("d").save()).measure()).toEqual(visit("bd").measure());
});

test("a frontier lists the neighbours that are not next to S yet", () => {
  const [a, b, e] = [..."abe"].map((id) => slice.graph.findNode(id));
  expect(visit("c").frontierOf(a, "directed")).toMatchObject({ near: false, far: [b], weight: 1 });
  expect(visit("a").frontierOf(slice.graph.findNode("d"), "undirected")).toMatchObject({
    near: true,
    far: [e],
    weight: 1,
  });
  expect(visit("a").frontierOf(a, "directed")).toBeUndefined();
});

test.each([new Uint8Array([1, 2, 3]), deflateRawSync(Buffer.alloc(4)), deflateRawSync(Buffer.alloc(10 ** 6))])(
  "what was not saved for this graph is refused",
  (saved) => expect(() => visit("", saved)).toThrow(/visited must be/),
);
