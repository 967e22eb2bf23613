import { hash } from "node:crypto";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { exportRecords } from "../../services/kg/graph/export.ts";
import { GraphCache } from "../../services/kg/graph-cache.ts";
import type { ImportOptions } from "../../services/kg/import/job.ts";
import { whyPrivate } from "../../services/kg/import/privacy/detect.ts";
import { importUpload } from "../../services/kg/import/reading.ts";
import { SqliteGraphStore } from "../../services/kg/store/sqlite.ts";
import { scratch } from "../support/processes.ts";
import { exportText, factsOf, read, sourceOf } from "./support.ts";

const mapped = (text: string): ImportOptions => ({ mapping: { name: "m.yaml", text } });
const KEY = `sk-${"a1".repeat(10)}`;

test.each([
  ["adminPassword", "tulip"],
  ["API_KEY 2", "tulip"],
  ["Purchase cost (EUR)", "12"],
  ["Unit cost", "12"],
  ["Margin %", "30"],
  ["Supplier name", "Acme"],
  ["Status (internal)", "late"],
  ["Salary", "50000"],
  ["Mobile", "0171 2345678"],
  ["Extra", KEY],
  ["Extra", "postgres://app:tulip@db/shop"],
  ["Owner", "Ann <ann@example.org>"],
  ["Owner", "+49 171 2345678"],
  ["Owner", "(202) 555-0143"],
])("%s: %s is private", (heading, value) => expect(whyPrivate(heading, [value], true)).toBeDefined());

test.each([
  ["Internal storage", "128 GB"],
  ["Password length", "12"],
  ["Max tokens", "4096"],
  ["Shipping cost", "4.90"],
  ["Margin of victory", "12"],
  ["Phone", "Pixel 8"],
  ["Support phone", "+44 20 7946 0000"],
  ["Credit card", "yes"],
  ["ISBN", "978-3-16-148410-0"],
  ["Longitude", "+119.66025712"],
  ["Founded", "+1969-07-20T00:00:00Z"],
  ["Part", "SK-2000-XL-BLACK-EDITION"],
])("%s: %s is public", (heading, value) => expect(whyPrivate(heading, [value], true)).toBeUndefined());

describe("what looks private is left out", () => {
  const SHOP = "Name,Colour,Price,Cost\nLamp,red,40,17\nFan,blue,30,11\n";

  test("a cost is private beside a price, until the mapping names it", async () => {
    expect((await read({ "a.csv": SHOP })).facts.join()).not.toContain("cost");
    expect((await read({ "a.csv": SHOP.replace("Price", "Width") })).facts.join()).toContain("cost");
    for (const text of ["send: [Cost]", "columns: { Cost: { kind: quantity } }"])
      expect((await read({ "a.csv": SHOP }, mapped(text))).facts).toContain("Lamp | cost | 17 [quantity]");
    await expect(read({ "a.csv": SHOP }, mapped("send: [Cost]\nleave-out: [Cost]"))).rejects.toThrow("under both");
  });

  test("a guess does not name a column, with or without its list of them", async () => {
    const { guessedMapping } = (await read({ "a.csv": SHOP })).job;
    const later = { "a.csv": SHOP.replace("red", KEY) };
    for (const text of [guessedMapping, guessedMapping.replace(/^guessed:.*/m, "")])
      expect((await read(later, mapped(text))).facts.join()).not.toContain("colour");
  });

  test("it gives no name, alias or description", async () => {
    const rows = ["ann", "bo"].map(
      (who, i) => `${who}@example.org,${KEY}${i},call +44 7700 90012${i},Desk ${who},Oslo`,
    );
    const { content, facts } = await read({ "a.csv": `Name,Aliases,Summary,Seat,City\n${rows.join("\n")}\n` });
    expect(facts).toEqual(["Desk ann | city | Oslo", "Desk bo | city | Oslo"]);
    expect(exportText(content)).not.toMatch(/@|sk-|7700/);
  });

  test("a stray value goes, and its column stays", async () => {
    const rows = Array.from(
      { length: 10 },
      (_, i) => `Lamp ${i},${i ? "red" : "ann@example.org"},${i + 1},${i === 1 ? KEY : "Bright"}`,
    );
    const { content, facts } = await read({ "a.csv": `Name,Colour,Width,Summary\n${rows.join("\n")}\n` });
    expect(facts).toHaveLength(19);
    expect(exportText(content)).not.toMatch(/@|sk-/);
  });

  test.each([
    ["a.jsonl", '{"name":"Lamp","colour":"red","apiKey":"tulip"}\n'],
    ["a.csv", "subject,relation,object\nLamp,colour,red\nLamp,api_key,tulip\n"],
    ["a.ttl", '@prefix : <http://e.org/> . :Lamp :colour :red ; :apiKey "tulip" .'],
  ])("in %s", async (file, text) => {
    const { facts, job } = await read({ [file]: text });
    expect(facts.join()).toMatch(/^Lamp \| colour \| red$/);
    expect([...job.screen.leftOut.values()]).toEqual(["looks like a secret"]);
    expect((await read({ [file]: text }, mapped("send: [api key]"))).facts).toHaveLength(2);
    await expect(read({ [file]: text }, mapped("leave-out: [color]"))).rejects.toThrow('"color"');
  });

  test("a column that is sent does not bring a private name with it", async () => {
    const rows = Array.from({ length: 10 }, (_, i) => `${i ? `Lamp ${i}` : "ann@example.org"},red,${i + 1},9`);
    const { content } = await read(
      { "a.csv": `Name,Colour,Margin,Width\n${rows.join("\n")}\n` },
      mapped("send: [Margin]"),
    );
    expect(exportText(content)).toMatch(/^[^@]*margin[^@]*$/);
  });

  test("Wikidata's relations are public", async () => {
    const files = { "triples.tsv": "Q1\tP9\tQ2\n", "relations.tsv": "id\tlabel\nP9\tsupplier\n" };
    expect((await read(files)).facts).toHaveLength(1);
  });

  test.each([
    ["Do not publish", "", "x"],
    ["Confidential?", "no", "until May"],
    ["Published", "TRUE", "FALSE"],
  ])("%s keeps a row back, and any mention of it", async (heading, open, closed) => {
    const text = `Name,Colour,Successor,${heading}\nLamp,red,Nova,${open}\nNova,blue,,${closed}\n`;
    const { content, facts } = await read({ "a.csv": text });
    expect(facts).toContain("Lamp | colour | red");
    expect(exportText(content)).not.toMatch(/Nova|blue/);
  });
});

describe("no import sends more than the last", () => {
  const SHOP = "Name,Colour,Maker,Width\nLamp,red,Acme,4\nFan,blue,Bolt,3\n";
  const MAPPING = mapped("leave-out: [Maker]\ncolumns: { Colour: { relation: shade } }");
  let [store, library] = [] as unknown as [SqliteGraphStore, GraphCache];
  beforeEach(async () => {
    store = new SqliteGraphStore(await openSqlite(join(scratch(), "kg.db")));
    library = new GraphCache(store, 2 ** 26);
  });

  async function send(
    name: string,
    data: string | Buffer,
    options: ImportOptions = {},
    earlierMappings: string[] = [],
  ) {
    const files = [sourceOf("upload", data)];
    await importUpload(library, store, { name, files, digest: hash("sha256", data), options, earlierMappings });
    return factsOf((await library.graph(name)).content).join("\n");
  }

  test("the mapping holds for the name, and for a copy under any name", async () => {
    const first = await send("shop", SHOP, MAPPING);
    expect(first).toContain("shade");
    expect(first).not.toContain("Acme");
    expect(await send("shop", SHOP)).toBe(first);
    expect(await send("copy", SHOP)).toBe(first);
    expect(await send("edited", `${SHOP}Mop,red,Acme,9\n`)).not.toContain("Acme");
    expect(await send("other", "Name,Maker,Year,Doors\nCar,Acme,1990,4\n")).toContain("Acme");
  });

  test("a copy follows a later mapping of its original", async () => {
    await send("copy", SHOP);
    await send("shop", SHOP, MAPPING);
    expect(await send("copy", SHOP)).not.toContain("Acme");
  });

  test("only a mapping that says so brings a column back", async () => {
    await send("shop", SHOP, MAPPING);
    expect(await send("shop", SHOP.replace("Maker", "Made by"))).not.toContain("Acme");
    expect(
      await send("shop", SHOP, { mapping: { name: "old.yaml", text: "leave-out: []", stored: true } }),
    ).not.toContain("Acme");
    expect(await send("shop", SHOP, mapped("type: product"))).not.toContain("Acme");
    expect(await send("shop", SHOP, mapped("leave-out: []"))).toContain("Acme");
  });

  test("an export carries the mapping", async () => {
    const first = await send("shop", SHOP, MAPPING);
    const graph = await library.graph("shop");
    const records = [...exportRecords(graph, await library.evidence("shop"), (await store.readings()).get("shop"))];
    await library.remove("shop", graph.version);
    expect(await send("moved", records.map((each) => JSON.stringify(each)).join("\n"))).toBe(first);
    expect(await send("moved", SHOP)).toBe(first);
  });

  test("a graph that was stored without its mapping gains no column", async () => {
    await library.add("shop", (await read({ "a.csv": SHOP }, mapped("leave-out: [Maker]"))).content);
    expect(await send("copy", SHOP, {}, ["leave-out: [Maker]"])).not.toContain("Acme");
    await library.remove("copy", (await library.find("copy")).version);
    expect(await send("shop", SHOP)).toMatch(/^(?!.*Acme).*colour.*width/s);
  });

  test("an encoding holds for the same bytes alone", async () => {
    const text = SHOP.replace("Acme", "Zürich");
    const first = await send("shop", Buffer.from(text, "latin1"), { encoding: "windows-1252" });
    expect(first).toContain("Zürich");
    expect(await send("shop", Buffer.from(text, "latin1"))).toBe(first);
    expect(await send("shop", text)).toBe(first);
    await expect(send("shop", Buffer.from(`${text}\n`, "latin1"))).rejects.toThrow("--encoding");
  });
});
