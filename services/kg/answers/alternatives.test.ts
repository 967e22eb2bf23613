import { expect, test } from "vitest";
import { GraphBuilder } from "../graph/builder.ts";
import { Graph } from "../graph/graph.ts";
import { quantityLiteral } from "../graph/literal.ts";
import { heldDuring, PLAIN, type Qualifiers } from "../graph/qualifiers.ts";
import type { GraphEntry } from "../store/store.ts";
import { datedValues, earlierVersions } from "./former.ts";
import { siblingValues } from "./siblings.ts";

type Row = [subject: string, relation: string, object: string | number, qualifiers?: Qualifiers];

/** The graph of these rows, and its first row's fact. */
function graphOf(rows: Row[]): [Graph, number, false] {
  const builder = new GraphBuilder();
  for (const [subject, relation, object, qualifiers] of rows) {
    builder.describeRelation({ id: relation, label: relation, description: "", complete: true });
    for (const id of [subject, object])
      if (typeof id === "string") builder.describeEntity({ id, label: id, description: "", aliases: [], types: [] });
    builder.addFact(subject, relation, typeof object === "number" ? quantityLiteral(`${object}`) : object, qualifiers);
  }
  const graph = new Graph("v", builder.finish("2025-06-01"));
  const [[subject, relation, object]] = rows;
  return [graph, graph.findFact({ subject, relation, object: `${object}` }), false];
}

const during = (start: string, end = ""): Qualifiers => ({ ...PLAIN, periods: [{ start, end, time: "" }] });

test("a dated row has been wrong since the next one began, and one to come is not former", () => {
  const rows = [2024, 2020, 2030].map((year, i): Row => ["Orbit", "price", 90 + i, heldDuring(`${year}-03-01`, "")]);
  expect(datedValues(...graphOf(rows))).toMatchObject([{ label: "91", since: "2024-03-01" }]);
});

test("a period is former if it had ended by the year that is asked about", () => {
  const terms: Row[] = [
    ["Halden", "head", "Mira", during("2010", "2018")],
    ["Halden", "head", "Tom", during("2001", "2010-04-02")],
    ["Halden", "head", "Ana", during("2018")],
  ];
  expect(datedValues(...graphOf(terms))).toMatchObject([{ label: "Tom", since: "2010-04-02" }]);
  const today: Row = ["Halden", "head", "Ana"];
  expect(datedValues(...graphOf([today, ...terms.slice(0, 2)])).map(({ label }) => label)).toEqual(["Mira", "Tom"]);
});

test("after a rollback, the version that was rolled back is an earlier one", () => {
  const [a, b, c] = ["a", "b", "c"].map((version, i) => ({ version, facts: 1, importedAt: i * 864e5 }) as GraphEntry);
  expect(earlierVersions([a, b, c], b, false)).toEqual([{ version: "a", replacedOn: "1970-01-02" }]);
  expect(earlierVersions([a, b, c], b, true)).toEqual([
    { version: "c", replacedOn: "" },
    { version: "a", replacedOn: "1970-01-02" },
  ]);
});

const others = (relation: string, valueAt: (i: number) => string | number): Row[] =>
  ["Fern", "Halo", "Juno", "Pico", "Reed", "Sage"].map((name, i) => [name, relation, valueAt(i)]);
const pair = (relation: string, own: string | number, theirs: string | number): Row[] => [
  ["Orbit 5", relation, own],
  ["Orbit 4", relation, theirs],
];

test.each<[string, Row[], string[]]>([
  ["a namesake's price", [...pair("price", 249, 199), ...others("price", (i) => 50 + i)], ["Orbit 4"]],
  [
    "another region's term",
    [
      ["EU", "return window", 14],
      ["US", "return window", 30],
    ],
    ["US"],
  ],
  [
    "another column's price",
    [
      ["Team", "monthly price", 12],
      ["Team", "annual price", 118],
    ],
    ["Team, annual price"],
  ],
  ["no warranty that most have", [...pair("warranty", 24, 12), ...others("warranty", () => 12)], []],
  ["no small count", [...pair("ports", 1, 2), ...others("ports", (i) => 3 + i)], []],
  ["no colour out of three", [...pair("colour", "red", "blue"), ...others("colour", () => "grey")], []],
])("siblings' values: %s", (_, rows, siblings) => {
  expect(siblingValues(...graphOf(rows)).map(({ sibling }) => sibling)).toEqual(siblings);
});
