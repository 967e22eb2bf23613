import fc from "fast-check";
import { expect, test } from "vitest";
import { GraphBuilder } from "../../services/kg/graph/builder.ts";
import { versionOf } from "../../services/kg/graph/content.ts";
import { Graph } from "../../services/kg/graph/graph.ts";
import { tidy } from "../../services/kg/graph/labels.ts";
import { dateLiteral, quantityLiteral, textLiteral } from "../../services/kg/graph/literal.ts";
import { KNOWN, RANKS } from "../../services/kg/graph/qualifiers.ts";
import { rdfDate } from "../../services/kg/import/wikibase/time.ts";
import { parseCriteria, resolveCriteria } from "../../services/kg/topics/criteria.ts";
import { exportText, read } from "./support.ts";

const SEEDED = { seed: 4, numRuns: 150 };

const text = fc.oneof(
  fc.constantFrom("a", "b", "1960", "=1+1", '"} DELETE', "x|y", "Q1"),
  fc.string({ unit: "binary", maxLength: 5 }).map(tidy).filter(Boolean),
);
const literal = fc.oneof(
  text.map(textLiteral),
  fc
    .tuple(fc.constantFrom("1960-03-04", "1965", "-0043-03"), fc.integer({ min: 3, max: 11 }))
    .map(([date, precision]) => dateLiteral(date, precision)),
  fc
    .tuple(fc.constantFrom("1960", "-1.50"), fc.constantFrom("", "kg", "Q9"), fc.constantFrom("", "1"))
    .map((parts) => quantityLiteral(...parts)),
);
const when = fc.constantFrom("", "unknown", "1960/8", "-0059", "2001-02-03");
const qualifiers = fc.record({
  rank: fc.constantFrom(...RANKS),
  known: fc.constantFrom(...KNOWN),
  periods: fc.array(fc.record({ start: when, end: when, time: when }), { maxLength: 2 }),
});
const facts = fc.array(
  fc.tuple(
    text,
    fc.constantFrom("r", "P1", "partOf"),
    fc.oneof(text, literal),
    fc.option(qualifiers, { nil: undefined }),
  ),
  { minLength: 1, maxLength: 30 },
);
const entities = fc.uniqueArray(
  fc.record({ id: text, label: text, description: text, aliases: fc.array(text), types: fc.array(text) }),
  { selector: ({ id }) => id },
);

function build(given, described = []) {
  const builder = new GraphBuilder();
  for (const fact of given) builder.addFact(...fact);
  for (const entity of described) builder.describeEntity(entity);
  return builder.finish();
}

test("order and repeats do not change a version", () => {
  fc.assert(
    fc.property(facts, entities, (given, described) => {
      expect(versionOf(build([...given.toReversed(), ...given], described.toReversed()))).toBe(
        versionOf(build(given, described)),
      );
    }),
    SEEDED,
  );
});

test("an export imports again as the same version", async () => {
  await fc.assert(
    fc.asyncProperty(facts, entities, async (given, described) => {
      const content = build(given, described);
      expect((await read({ "e.jsonl": exportText(content) })).version).toBe(versionOf(content));
    }),
    SEEDED,
  );
});

test("an export that is cut off, or from a later format, is refused", async () => {
  const whole = exportText(build([["a", "r", "b"]]));
  await expect(read({ "e.jsonl": whole.replace('{"end":true}\n', "") })).rejects.toThrow("cut off");
  await expect(read({ "e.jsonl": whole.replace(":1,", ":2,") })).rejects.toThrow("Upgrade");
});

test("a fact, its kind, a label and each qualifier are part of the version", () => {
  const plain = { rank: "normal", known: "unsaid", periods: [] };
  const graphs = [
    ...["1960", "1961", textLiteral("1960"), dateLiteral("1960"), quantityLiteral("1960")].map((object) =>
      build([["a", "r", object]]),
    ),
    ...[{ rank: "preferred" }, { known: "all" }, { periods: [{ start: "1999", end: "", time: "" }] }].map((some) =>
      build([["a", "r", "1960", { ...plain, ...some }]]),
    ),
    build([["a", "r", "1960"]], [{ id: "a", label: "A", description: "", aliases: [], types: [] }]),
  ];
  expect(new Set(graphs.map(versionOf)).size).toBe(graphs.length);
  expect(versionOf(build([["a", "r", "1960", plain]]))).toBe(versionOf(graphs[0]));
});

test.each([
  ["1582-10-15", "1582-10-05"],
  ["1700-03-11", "1700-02-29"],
  ["1917-11-07", "1917-10-25"],
  ["0337-05-23", "0337-05-22"],
])("the Gregorian %s is the Julian %s", (gregorian, julian) =>
  expect(rdfDate(`${gregorian}T00:00:00Z`, 11, true).value).toBe(julian),
);

test("criteria take labels or ids, and match whole names", () => {
  const graph = new Graph(
    "",
    build([
      ["a", "dbo:madeBy", "X200"],
      ["b", "dbo:madeBy", "X200_Pro"],
      ["a", "low", quantityLiteral("-5")],
      ["b", "low", quantityLiteral("5")],
    ]),
  );
  const objects = (criteria) => resolveCriteria(graph, parseCriteria(criteria)).map((condition) => condition.objects);
  expect(objects("Made By: x200")).toEqual([["X200"]]);
  expect(objects("dbo:madeBy: X200 Pro | X200; low: 5")).toEqual([["X200_Pro", "X200"], ["5"]]);
  expect(() => objects("colour: red")).toThrow('no relation "colour"');
  expect(() => objects('made by: "} DELETE')).toThrow("no entity");
  for (const bad of ["emperor", "occupation:", ";"]) expect(() => parseCriteria(bad)).toThrow("is not a criterion");
  expect(() => parseCriteria(`a: ${"b".repeat(2000)}`)).toThrow("at most 2000");
});
