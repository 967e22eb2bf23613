// How the rows of a wide table are named and dated, and which of its columns are asked.
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dayAfter } from "../../libs/days.ts";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { siblingsOf } from "../../services/kg/chains/siblings.ts";
import { VARIANT_OF } from "../../services/kg/graph/content.ts";
import { Graph } from "../../services/kg/graph/graph.ts";
import { holdsOn } from "../../services/kg/graph/timeline.ts";
import { GraphCache } from "../../services/kg/graph-cache.ts";
import type { ImportOptions } from "../../services/kg/import/job.ts";
import { periodKey, settlePeriods } from "../../services/kg/import/tables/validity.ts";
import { SqliteGraphStore } from "../../services/kg/store/sqlite.ts";
import { scratch } from "../support/processes.ts";
import { factsOf, type Imported, read } from "./support.ts";

const mapped = (text: string): ImportOptions => ({ mapping: { name: "m.yaml", text } });
const table = (text: string, mapping?: string): Promise<Imported> =>
  read({ "a.csv": text.replace(/^\s+/gm, "") }, mapping === undefined ? {} : mapped(mapping));
const plain = (facts: string[]): string[] =>
  facts.filter((fact) => !fact.includes("| variant of |")).map((fact) => fact.replace(/ \[.*/, ""));
const facts = async (text: string, mapping?: string): Promise<string[]> => plain((await table(text, mapping)).facts);

const DRINKS = `Category,Drink,Size,Milk,Calories,Caffeine (mg),Origin
  Hot,Latte,Small,Soy Milk,90,60,Peru
  Hot,Latte,Small,Oat Milk,110,60,Peru
  Hot,Latte,Large,Soy Milk,170,120,Peru
  Hot,Latte,Large,Oat Milk,210,120,Peru
  Hot,Filter,Small,,3,140,Kenya
  Hot,Filter,Large,,5,280,Kenya
  Cold,Tonic,Small,,70,0,Italy
  Cold,Tonic,Large,,140,0,Italy`;

describe("a row is named as a person would", () => {
  test("each value is asked once, with only the choices that it depends on", async () => {
    const all = await facts(DRINKS);
    expect(all.filter((fact) => fact.includes("Latte") && !fact.includes("| size |"))).toEqual([
      "Latte | category | Hot",
      "Latte | origin | Peru",
      "large Latte with oat milk | calories | 210",
      "large Latte with soy milk | calories | 170",
      "large Latte | caffeine | 120 mg",
      "small Latte with oat milk | calories | 110",
      "small Latte with soy milk | calories | 90",
      "small Latte | caffeine | 60 mg",
    ]);
    expect(all).toEqual(expect.arrayContaining(["small Filter | calories | 3", "Tonic | caffeine | 0 mg"]));
  });

  test("a variant has aliases, evidence and a link to its thing", async () => {
    const { content, facts } = await table(DRINKS);
    const graph = new Graph("", content);
    const variant = graph.findNode("large Latte with oat milk")!;
    expect(graph.node(variant)).toMatchObject({
      types: ["drink"],
      aliases: expect.arrayContaining(["Latte Large Oat Milk"]),
    });
    expect(facts).toContain("large Latte with oat milk | variant of | Latte");
    const { table: sources, facts: places } = content.evidence!;
    expect(places).not.toContain(0);
    const [fact] = graph.factsFrom(variant, graph.findRelation(VARIANT_OF));
    expect(sources[places[fact!]!]).toMatchObject({ file: "a.csv", place: "line 5" });
  });

  test.each([
    [
      "Product,Region,Price\nGlide,EU,4\nGlide,Japan,5\nPulse,UK,6",
      ["Glide in Japan", "Glide in the EU", "Pulse in the UK"],
    ],
    ["Product,Price,Size\nTee,10,S\nTee,12,L", ["Tee in size L", "Tee in size S"]],
    [
      "SKU,Name,Storage (GB),Price\na1,Nova,64,1\na2,Nova,256,2",
      ["Nova with 256 GB storage", "Nova with 64 GB storage"],
    ],
    ["Room,Season,Rate,Beds\nSuite,High,300,2\nSuite,Low,200,2", ["Suite in high season", "Suite in low season"]],
    ["From,To,Fare,Kiosk\nAyr,Bath,4,\nAyr,Cork,9,", ["Ayr to Bath", "Ayr to Cork"]],
    ["Country,Year,Population\nPeru,2000,26\nPeru,2020,33", ["Peru in 2000", "Peru in 2020"]],
    [
      "Make,Model,Gearbox,Price\nAro,One,manual,1\nAro,One,automatic,2\nAro,Two,manual,3\nBex,One,manual,4",
      ["Aro One with automatic gearbox", "Aro One with manual gearbox", "Aro Two", "Bex One"],
    ],
    [
      "Policy,Sum insured,Price,Agent\nA,500,1,\nA,900,2,\nB,500,3,\nB,900,4,",
      ["A (sum insured 500)", "A (sum insured 900)", "B (sum insured 500)", "B (sum insured 900)"],
    ],
    ["Town,Year,Population\nAyr,2020,4\nEly,2020,2\nRye,2020,1", ["Ayr in 2020", "Ely in 2020", "Rye in 2020"]],
    ["Route,Fare,Operator\n12,2,Ace\n14,3,Bee", ["Route 12", "Route 14"]],
    ["SKU,Colour,Price\nK-1,red,4\nK-2,blue,5", ["K-1", "K-2"]],
  ])("%j", async (text, names) => {
    const priced = (await facts(text)).filter((fact) => /\| (price|rate|fare|population) \|/.test(fact));
    expect(priced.map((fact) => fact.split(" | ")[0])).toEqual(names);
  });

  test("a name that needs its category brings it to the rest of that category", async () => {
    const rows = "Shakes,Mocha,1\nShakes,Mint,2\nCakes,Mocha,3\nBuns,Cheese,4\nBuns,Onion,5\nBuns,Poppy,6";
    expect((await facts(`Category,Item,Price\n${rows}`)).filter((fact) => /M/.test(fact))).toEqual([
      "Mint (Shakes) | price | 2",
      "Mocha (Cakes) | price | 3",
      "Mocha (Shakes) | price | 1",
    ]);
  });

  test.each([
    ['name: "{Size} cup of {Drink} made with {Milk}"', "small cup of Latte made with soy milk"],
    ["name: [Drink, Size, Milk]", "small Latte with soy milk"],
    ["key: [Drink, Size, Milk]", "small Latte with soy milk"],
    ["key: Drink + Size + Milk\nname: Drink + Size + Milk", "Latte Small Soy Milk"],
  ])("the mapping %j", async (mapping, name) =>
    expect(await facts(DRINKS, mapping)).toContain(`${name} | calories | 90`),
  );

  test("a topic holds the variants of its things, and a question knows its subject's siblings", async () => {
    const graphs = new GraphCache(new SqliteGraphStore(await openSqlite(join(scratch(), "kg.db"))), 2 ** 26);
    await graphs.add("menu", (await table(DRINKS)).content);
    const graph = await graphs.graph("menu");
    const { subjects, facts } = await graphs.slice(graph, "category: Cold");
    expect([...subjects].map((node) => graph.node(node).label)).toEqual(["Tonic", "large Tonic", "small Tonic"]);
    expect(facts.map((fact) => graph.content.predicates[fact]!)).not.toContain(graph.findRelation(VARIANT_OF));
    expect(siblingsOf(graph, graph.findNode("large Tonic")!)).toEqual(["small Tonic"]);
  });

  test("a value that a name spells out is not asked of it", async () => {
    const rows = "One,Manual (M6),6,1\nOne,Auto (S8),8,2\nTwo,Auto (S7),7,3\nSix,Auto (S8),8,4";
    const gears = (await facts(`Car,Transmission,Gears,Price\n${rows}`)).filter((fact) => fact.includes("gears"));
    expect(gears).toEqual(["Six | gears | 8", "Two | gears | 7"]);
  });

  test("a preview shows no row that is kept back", async () => {
    const { job } = await table("Name,Colour,Successor,Hidden\nLamp,red,Nova,\nNova,blue,,yes");
    expect(JSON.stringify(job.tables)).toMatch(/^(?!.*Nova).*red/);
  });

  test("the guessed mapping gives the same version", async () => {
    const { version, job } = await table(DRINKS);
    expect((await table(DRINKS, job.guessedMapping)).version).toBe(version);
  });

  test("a private column tells no rows apart, and a few rows that stay alike lose only what differs", async () => {
    const others = [..."CDEFGHIJ"].map((name, i) => `${name},Ace,${i + 3},${i + 1}`).join("\n");
    const { facts, job } = await table(`Name,Supplier,Price,Width\nA,Ace,1,9\nA,Bee,2,9\n${others}`);
    expect(plain(facts).filter((fact) => fact.startsWith("A"))).toEqual(["A | width | 9"]);
    expect(job.notes.join()).toContain('line 3: 2 rows are named "A", but they differ in "Price"');
    expect(JSON.stringify([job.tables, job.notes])).not.toMatch(/Ace|Bee/);
  });

  test.each([
    [
      "Name,Goals,Assists\nAnn,1,2\nAnn,3,0\nBo,2,2\nBo,0,1",
      undefined,
      /line 3: 2 rows are named "Ann".*name: \["Name","Goals"\]/,
    ],
    ["id,colour,width,price\n1,red,4,5\n2,red,5,6", undefined, "no column names the rows"],
    [DRINKS, "name: [Drink, Size]", /2 rows are named "small Latte".*"Milk"/],
    [DRINKS, 'name: "{Drink} {Cup}"', 'm.yaml names the column "Cup"'],
    [DRINKS, 'name: "[{Drink} {Size}"', "is not a pattern"],
    [DRINKS, "columns: { Origin: { kind: quantity } }", 'few cells of "Origin" are a quantity'],
    [DRINKS, "columns: { Origin: { weight: 0 } }", "columns.Origin.weight must be a number above 0"],
    [DRINKS, 'columns: { Origin: { wording: "Is {subject} from {object}?" } }', "must hold {subject} and no other"],
  ])("is refused: %#", (text, mapping, cause) => expect(table(text, mapping)).rejects.toThrow(cause));
});

describe("what is asked", () => {
  const rows = Array.from(
    { length: 30 },
    (_, i) =>
      `Lamp ${i},lamp-${i},${40 + i},${i % 4},Acme,${i ? "" : "gold"},${i % 2 > 0},${i % 2 ? "R,Rear" : "F,Front"},40000${i},EUR`,
  );
  const EXPORT = `Title,Handle,Price,Hooks,Maker,Trim,Taxable,Switch,Switch desc,Barcode,Currency\n${rows.join("\n")}`;

  test("ids, codes, flags, constants and near-empty columns are left out, and a price weighs most", async () => {
    const { job, content, facts } = await table(EXPORT);
    expect(Object.fromEntries(job.screen.leftOut)).toEqual({
      ...{ Handle: "an id", Maker: "the same in every row", Trim: "nearly empty" },
      ...{ Taxable: "for a system's own use", Switch: "a code", Barcode: "a code" },
    });
    expect(content.relations.map(({ id, weight = 1 }) => `${id} ${weight}`)).toEqual([
      "hooks 1",
      "price 5",
      "switch 1",
    ]);
    expect(facts).toContain("Lamp 0 | price | 40 EUR [quantity]");
    expect(content.types).toMatchObject([{ id: "product", closed: true }]);
  });

  test("a mapping asks, weighs and words a column, and says that the list is not whole", async () => {
    const { content } = await table(
      EXPORT,
      'type: lamp\ncomplete: false\ncolumns:\n  Maker: { weight: 2, critical: true, wording: "Who makes {subject}?" }',
    );
    const wording = { object: "Who makes {subject}?" };
    expect(content.relations.find(({ id }) => id === "maker")).toMatchObject({ weight: 2, critical: true, wording });
    expect(content.types).toEqual([{ id: "lamp", label: "lamp" }]);
  });
});

describe("dated rows", () => {
  const on = async (text: string, day: string): Promise<string[]> =>
    plain(factsOf((await table(text)).job.builder.finish(day)));
  const WIDE =
    "Product,Price,Valid from,Valid until\nA,1,2020-01-01,\nA,2,2022-01-01,\nA,3,2022-06-01,2022-06-30\nA,,2024-01-01,";
  const TRIPLES =
    "subject,relation,object,start,end\nA,price,1,,\nA,price,2,2022-01-01,2023-12-31\nA,price,3,2022-06-01,2022-06-30";

  test.each([
    ["2021-12-31", "1", "1"],
    ["2022-06-30", "3", "3"],
    ["2022-07-01", "2", "2"],
    ["2024-01-01", undefined, "1"],
  ])("on %s", async (day, wide, triples) => {
    expect(await on(WIDE, day)).toEqual(wide ? [`A | price | ${wide}`] : []);
    expect(await on(TRIPLES, day)).toEqual([`A | price | ${triples}`]);
  });

  test("an earlier value is a former one, and one that never changed is not", async () => {
    const graph = new Graph(
      "",
      (await table("Product,Price,Since,Colour\nA,1,2020-01-01,red\nA,2,2021-01-01,red")).content,
    );
    const former = (relation: string): string[] =>
      graph
        .formerValues(graph.findNode("A")!, graph.findRelation(relation)!)
        .map(({ object }) => graph.node(object).label);
    expect([former("price"), former("colour")]).toEqual([["1"], []]);
  });

  test("the dates of events name them", async () => {
    expect(await facts("Course,Start date,Fee\nWelding,2020-03-02,90\nWelding,2020-09-07,95")).toEqual([
      "Welding starting on 2020-03-02 | fee | 90",
      "Welding starting on 2020-09-07 | fee | 95",
    ]);
  });

  test("on each day, the period that counts is the last to start of those that cover it", () => {
    const day = fc.integer({ min: 10, max: 20 }).map((date) => `2020-01-${date}`);
    const period = fc.record({ from: fc.oneof(day, fc.constant("")), until: fc.oneof(day, fc.constant("")) });
    const periods = fc.array(
      period.filter(({ from, until }) => !until || from <= until),
      { minLength: 1, maxLength: 6 },
    );
    const property = fc.property(periods, (all) => {
      const settled = [...settlePeriods(all)];
      for (let date = "2020-01-09"; date < "2020-01-22"; date = dayAfter(date)) {
        const best = all
          .filter((each) => holdsOn(each, date))
          .sort((a, b) => b.from.localeCompare(a.from) || (a.until || "9").localeCompare(b.until || "9"))
          .slice(0, 1);
        const holding = settled.flatMap(([key, parts]) => parts.filter((part) => holdsOn(part, date)).map(() => key));
        expect(holding).toEqual(best.map(periodKey));
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

test("a heading's plural mark is no unit", async () => {
  expect(await facts("Name,Cell(s),Charge time(s)\nAro,4,90\nBel,6,70")).toEqual(
    expect.arrayContaining(["Aro | cells | 4", "Aro | charge time | 90 s"]),
  );
});

test("a pattern cannot make the insurer optional", async () => {
  const text = "Service,price|Aetna,price|Cigna\nScan,100,120\nBed,900,";
  expect(await facts(text, 'name: "{Service}[ under {Group}]"')).toContain("Bed under Aetna | price | 900");
});

test("wording for one table is not used of another's rows", async () => {
  const files = { "bikes.csv": "Name,Cost\nAro,40\nBel,60", "vans.csv": "Name,Cost\nCub,400\nDax,600" };
  const worded = (text: string): string =>
    `{ columns: { Cost: { wording: "What does ${text} for {subject} cost?" } } }`;
  const wordings = async (vans: string) => {
    const { content } = await read(files, mapped(`tables: { bikes: ${worded("power")}, vans: ${worded(vans)} }`));
    return content.relations.flatMap(({ wording }) => wording?.object ?? []);
  };
  expect([await wordings("power"), await wordings("diesel")]).toEqual([["What does power for {subject} cost?"], []]);
});

test("what a price is per stays in its heading", async () => {
  expect(await facts("Plan,Price per user/month\nSolo,4\nTeam,9")).toContain("Solo | price per user per month | 4");
});
