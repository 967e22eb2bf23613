import { afterEach, expect, test, vi } from "vitest";
import { openSqlite } from "../../../libs/db/sqlite.ts";
import { diffGraphs } from "../changes/diff.ts";
import { GraphCache } from "../graph-cache.ts";
import { SqliteGraphStore } from "../store/sqlite.ts";
import { GraphBuilder } from "./builder.ts";
import { versionOf } from "./content.ts";
import { evidenceOf } from "./evidence.ts";
import { Graph } from "./graph.ts";
import { quantityLiteral } from "./literal.ts";
import { heldDuring } from "./qualifiers.ts";

const ROWS = [
  ["kettle", "30", "2024", ""],
  ["kettle", "35", "2025-03-01", ""],
  ["kettle", "39", "2026-06", ""],
  ["toaster", "20", "", "2026-02"],
  ["mixer", "90", "2026-06-01", "9999-12-31"],
] as const;

function priceList(day: string) {
  const builder = new GraphBuilder();
  builder.addFact("kettle", "colour", "red");
  for (const [i, [name, price, from, until]] of ROWS.entries()) {
    const source = { file: "prices.csv", place: `row ${i + 2}`, quote: "" };
    builder.addFact(name, "price", quantityLiteral(price, "USD")!, heldDuring(from, until), source);
  }
  return builder.finish(day);
}

const former = (graph: Graph, name: string) =>
  graph
    .formerValues(graph.findNode(name)!, graph.findRelation("price")!)
    .map(({ object, until }) => [graph.node(object).literal!.value, until]);

afterEach(() => void vi.useRealTimers());

test("the row that holds is the fact, and earlier ones are former values", () => {
  const graph = new Graph("", priceList("2026-02-28"));
  expect(graph.facts.length).toBe(3);
  expect(former(graph, "kettle")).toEqual([["30", "2025-02-28"]]);
  expect(former(graph, "toaster")).toEqual([]);
  expect(former(new Graph("", priceList("2026-03-01")), "toaster")).toEqual([["20", "2026-02-28"]]);
});

test("the version changes only on a day when a row begins or has ended", () => {
  const days = ["2025-03-01", "2026-02-28", "2026-03-01", "2026-05-31", "2026-06-01", "2040-01-01"];
  const versions = days.map((day) => versionOf(priceList(day)));
  expect(versions.map((each) => versions.indexOf(each))).toEqual([0, 0, 2, 2, 4, 4]);
});

test("a stored graph moves on with the calendar, while a pinned version stays", async () => {
  const graphs = new GraphCache(new SqliteGraphStore(await openSqlite(":memory:")), 1e8);
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2026-01-01") });
  const { entry } = await graphs.add("prices", priceList("2026-01-01"));
  vi.setSystemTime(new Date("2026-07-01"));
  const [then, now] = [await graphs.graph(`prices@${entry.version}`), await graphs.graph("prices")];
  expect(now.version).toBe(versionOf(priceList("2026-07-01")));
  expect([...diffGraphs(then, now)]).toEqual([
    { subject: "kettle", relation: "price", gone: ["35 USD"], added: ["39 USD"] },
    { subject: "mixer", relation: "price", gone: [], added: ["90 USD"] },
    { subject: "toaster", relation: "price", gone: ["20 USD"], added: [] },
  ]);
  const [fact] = now.factsFrom(now.findNode("kettle")!, now.findRelation("price"));
  expect(evidenceOf(await graphs.evidence("prices"), fact!)?.place).toBe("row 4");
  expect((await graphs.versionsBefore(await graphs.find("prices")))[0]?.version).toBe(entry.version);
});
