import { expect, test } from "vitest";
import { Random } from "../../../libs/random.ts";
import { GraphBuilder } from "../graph/builder.ts";
import { Graph } from "../graph/graph.ts";
import { Containment } from "./containment.ts";

test.each([1, 2, 3, 4, 5])("on random graph %i, with cycles, it agrees with the transitive closure", (seed) => {
  const random = new Random(seed);
  const builder = new GraphBuilder();
  const within = new Set();
  for (let i = 0; i < 45; i++) {
    const [subject, object] = [`n${random.below(25)}`, `n${random.below(25)}`];
    const relation = ["Part of", "contains", "spouse"][random.below(3)];
    builder.addFact(subject, relation, object);
    if (relation !== "spouse") within.add(relation === "contains" ? `${object} ${subject}` : `${subject} ${object}`);
  }
  const graph = new Graph("v", builder.finish());
  const ids = graph.content.nodes.map(({ id }) => id);
  for (const middle of ids)
    for (const a of ids)
      for (const b of ids) if (within.has(`${a} ${middle}`) && within.has(`${middle} ${b}`)) within.add(`${a} ${b}`);

  const containment = new Containment(graph);
  const found = ids.flatMap((a, i) => ids.flatMap((b, j) => (containment.liesWithin(i, j) ? `${a} ${b}` : [])));
  expect(found.length).toBeGreaterThan(30);
  expect(new Set(found)).toEqual(new Set([...within].filter((pair) => new Set(pair.split(" ")).size === 2)));
});

test("it answers the same after it has run out of room", () => {
  const [depth, leaves] = [400, 3000];
  const builder = new GraphBuilder();
  for (let i = 0; i < depth; i++) builder.addFact(`level${i}`, "part of", `level${i + 1}`);
  for (let i = 0; i < leaves; i++) builder.addFact(`leaf${i}`, "part of", `level${1 + (i % 2)}`);
  const graph = new Graph("v", builder.finish());
  const containment = new Containment(graph);
  const within = (i, level) => containment.liesWithin(graph.findNode(`leaf${i}`), graph.findNode(`level${level}`));
  for (let i = 0; i < 2 * leaves; i++)
    expect([within(i % leaves, 1), within(i % leaves, depth)]).toEqual([i % 2 === 0, true]);
});
