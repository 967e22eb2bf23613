import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { type Files, read } from "./support.ts";

const mapped = (text: string) => ({ mapping: { name: "m.yaml", text } });
const bare = (facts: string[]) =>
  facts.map((fact) => fact.replace(/ \[.*/, "")).filter((fact) => !fact.includes("variant of"));

/** The facts, which must be the same again when the guess is given as the mapping. */
async function facts(given: Files | string, mapping?: string): Promise<string[]> {
  const files = typeof given === "string" ? { "a.csv": given } : given;
  const { facts, job } = await read(files, mapping ? mapped(mapping) : {});
  if (!mapping) expect((await read(files, mapped(job.guessedMapping))).facts).toEqual(facts);
  return bare(facts);
}
const about = async (pattern: RegExp, ...input: Parameters<typeof facts>) =>
  (await facts(...input)).filter((fact) => pattern.test(fact));

const SHOP = `Handle,Title,Maker,Published,Option1 Name,Option1 Value,Price,Image Src
tee,Tee,Acme,true,Colour,Red,10,https://img.example/1
tee,,,,,Blue,12,
tee,,,,,,,https://img.example/2
cap,Cap,Brim,true,Title,Default Title,5,
bag,Bag,Brim,false,Colour,Red,70,
bag,,,,,Green,80,
`;

test("variants go on from their product, and are kept back with it", async () => {
  expect(await about(/price|maker/, SHOP)).toEqual([
    ...[
      "Cap | maker | Brim",
      "Cap | price | 5",
      "Tee in blue | price | 12",
      "Tee in red | price | 10",
      "Tee | maker | Acme",
    ],
  ]);
});

test("one nameless row is a choice for the user", async () => {
  const text = "Name,Maker,Price\nLamp,Acme,10\n,Brim,12\nFan,Acme,7\n";
  await expect(facts(text)).rejects.toThrow(/a.csv, line 3: .*"shape: variants".*"shape: plain"/);
  expect(await about(/price/, text, "shape: plain")).toEqual(["Fan | price | 7", "Lamp | price | 10"]);
  expect(await about(/Lamp.*price/, text, "shape: variants")).toHaveLength(2);
});

test.each([
  "Category,Product,Price\nTea,Sencha,5\n,Assam,4\nCoffee,Mokka,7\n,Java,8\n",
  "Product,Price\nTea,\nSencha,5\nAssam,4\nCoffee,\nMokka,7\nJava,8\n",
])("a category holds for the rows below it in %j", async (text) => {
  expect(await about(/Assam|Java/, text)).toEqual([
    "Assam | category | Tea",
    "Assam | price | 4",
    "Java | category | Coffee",
    "Java | price | 8",
  ]);
});

test.each([
  "Product,Price EU (EUR),Price US (USD)\nLamp,10,12\nFan,7,\n",
  "Product,price_eu,price_us\nLamp,10 EUR,12 USD\nFan,7 EUR,\n",
  "Product,Price,\n,EU,US\nLamp,10 EUR,12 USD\nFan,7 EUR,\n",
  "Product,Region,Price\nLamp,EU,10 EUR\nLamp,US,12 USD\nFan,EU,7 EUR\n",
  { "EU.csv": "Product,Price\nLamp,10 EUR\nFan,7 EUR\n", "US.csv": "Product,Price\nLamp,12 USD\n" },
])("prices are asked by region in %j", async (input) => {
  expect(await facts(input)).toEqual([
    "Fan in the EU | price | 7 EUR",
    "Lamp in the EU | price | 10 EUR",
    "Lamp in the US | price | 12 USD",
  ]);
});

test.each([
  "Service,Aster Health,,Boreal Health,\n,Price,Copay,Price,Copay\nScan,100,10,110,20\n",
  "Service,price|Aster Health,copay|Aster Health,price|Boreal Health,copay|Boreal Health\nScan,100,10,110,20\n",
])("each insurer has its group of columns in %j", async (text) => {
  expect(await about(/copay/, text)).toEqual([
    "Scan with Aster Health | copay | 10",
    "Scan with Boreal Health | copay | 20",
  ]);
});

test("units and languages are not regions, and a left-out column joins no group", async () => {
  const text = "Name,Height CM,Height IN,Price EU,Price UK,Price US\nLamp,30,12,1,2,3\n";
  const found = (await facts(text, "leave-out: [Price US]")).join();
  expect(found).toMatch(/Lamp \| height.*30/);
  expect(found).toContain("Lamp in the UK | price | 2");
  expect(found).not.toMatch(/US|\| 3\b/);
});

test("figures under bare years need a measure", async () => {
  const text = "Company,2023,2024\nAcme,1,2\nBrim,3,4\n";
  await expect(facts(text)).rejects.toThrow('"measure: price"');
  expect(await facts(text, "measure: staff")).toContain("Brim in 2024 | staff | 4");
});

const PLANS = `,Starter,Pro,Pro+,Partner (internal)
Price,$5,$15,$30,$1
Single sign-on,—,✓,✓,✓
Storage,,,,
Limit,5 GB,50 GB,Unlimited,1 GB
Projects,,,,
Limit,1,10,20,1
Margin,1,2,3,4
`;

test("plans as columns, with sections, dashes and private parts", async () => {
  expect(await about(/^(Starter|Partner)/, PLANS)).toEqual([
    "Starter plan | price | 5 dollars",
    "Starter plan | projects limit | 1",
    "Starter plan | single sign-on | no",
    "Starter plan | storage limit | 5 GB",
  ]);
});

test("a mapping turns a table, or stops it from being turned", async () => {
  const text = "Town,Ada,Bo\nOslo,1,2\nRome,3,4\n";
  expect(await facts(text)).toContain("Rome | bo | 4");
  expect(await facts(text, "shape: sideways")).toContain("Bo | rome | 4");
  expect((await facts(PLANS, "shape: plain\nname: Name\nleave-out: [Pro+]").catch(String)).toString()).not.toContain(
    "Starter plan",
  );
});

test("rows of attributes and values", async () => {
  const rows = [
    "Lamp,Weight,1.2,kg",
    "Lamp,Colour,black,",
    "Lamp,Colour,white,",
    "Fan,Weight,4,kg",
    "Fan,Admin password,x1,",
  ];
  const text = `Product,Attribute,Value,Unit\n${rows.join("\n")}\n`;
  expect(await facts(text)).toEqual([
    "Fan | weight | 4 kg",
    "Lamp | colour | black",
    "Lamp | colour | white",
    "Lamp | weight | 1.2 kg",
  ]);
  await expect(facts(`${text}Fan,Weight,5,kg\n`)).rejects.toThrow(
    /line 7: "Weight" has another value at a.csv, line 5/,
  );
});

test("tables below one another are read apart", async () => {
  const text = "Rooms\nRoom,Price,Guests\nDouble,120,2\nSuite,240,4\n\nExtras\nItem,Fee\nParking,15\nBreakfast,12\n";
  expect(await about(/Suite|Parking/, text)).toEqual([
    "Parking | fee | 15",
    "Suite | guests | 4",
    "Suite | price | 240",
  ]);
});

const EXPORT = {
  "products.csv": "id,name,brand_id,supplier_id,published\n1,Tent,2,1,yes\n2,Pack,1,1,yes\n3,Stove,1,1,no\n",
  "brands.csv": "id,name,founded\n1,Valda,1990\n2,Norpeak,2001\n",
  "suppliers.csv": "id,name,town\n1,Harlow,Leeds\n",
  "features.csv": "id,name\n1,waterproof\n2,light\n",
  "product_features.csv": "feature_id,product_id\n1,1\n2,1\n2,3\n",
  "variants.csv": "id,product_id,colour\n1,1,green\n2,1,red\n3,3,steel\n",
  "prices.csv": "variant_id,price\n1,189\n2,191\n3,40\n",
  "customers.csv": "id,name,town\n1,Ann Lee,Oslo\n",
};

test("a database export is joined on its keys, without its private tables and rows", async () => {
  expect(await facts(EXPORT)).toEqual([
    ...["Norpeak | founded | 2001", "Pack | brand | Valda", "Tent in green | price | 189", "Tent in red | price | 191"],
    ...["Tent | brand | Norpeak", "Tent | colour | green", "Tent | colour | red", "Tent | feature | light"],
    ...["Tent | feature | waterproof", "Valda | founded | 1990"],
  ]);
});

test("a mapping describes each table", async () => {
  const mapping = "tables:\n  brands: { columns: { founded: { relation: first year } } }\n  prices: { skip: true }";
  expect(await about(/year|price/, EXPORT, mapping)).toEqual([
    "Norpeak | first year | 2001",
    "Valda | first year | 1990",
  ]);
  await expect(facts(EXPORT, "tables: { brand: {} }")).rejects.toThrow('names the table "brand"');
});

test("tables that share keys keep their things apart, and never give two answers", async () => {
  const files = { "lamps.csv": "Code,Name,Price\nA1,Lumo,10\n", "fans.csv": "Code,Name,Price\nA1,Brisa,20\n" };
  expect(await facts(files)).toEqual(["Brisa | price | 20", "Lumo | price | 10"]);
  const clash = { "a.csv": "Name,Price,Colour\nLumo,10,red\n", "b.csv": "Name,Tag,Colour\nLumo,11,red\n" };
  expect(await facts(clash, "tables: { b: { columns: { Tag: { relation: price } } } }")).toEqual([
    "Lumo | colour | red",
  ]);
});

test("nested JSON: envelopes, variants and records under their names", async () => {
  const variant = (title: string, amount: number) => ({
    node: { id: title, title, price: { amount, currencyCode: "USD" } },
  });
  const node = { id: "p1", title: "Tee", vendor: "Acme", variants: { edges: [variant("S", 10), variant("L", 12)] } };
  const response = JSON.stringify({ data: { products: { edges: [{ node }], pageInfo: { hasNextPage: false } } } });
  expect(await about(/price|vendor/, { "a.json": response })).toEqual([
    "Tee in size L | price | 12 USD",
    "Tee in size S | price | 10 USD",
    "Tee | vendor | Acme",
  ]);
  const keyed = JSON.stringify({ plans: { Basic: { seats: 1 }, Pro: { seats: 5 } } });
  expect(await facts({ "a.json": keyed })).toEqual(["Basic | seats | 1", "Pro | seats | 5"]);
});

const FEED = {
  "routes.txt": "route_id,route_short_name,route_long_name\nr,7,Harbour Line\n",
  "stops.txt": "stop_id,stop_name\na,Quay\nb,Market\nc,Hill\n",
  "calendar.txt":
    "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n" +
    "w,1,1,1,1,1,0,0,20200101,20201231\ns,0,0,0,0,0,1,0,20200101,20201231\nold,1,1,1,1,1,1,1,20190101,20191231\n",
  "trips.txt":
    "route_id,service_id,trip_id,trip_headsign,direction_id\nr,w,1,Hill,0\nr,w,2,Hill,0\nr,s,3,Hill,0\nr,w,4,Quay,1\nr,old,5,Hill,0\n",
  "stop_times.txt": `trip_id,departure_time,stop_id,stop_sequence,timepoint
1,7:00:00,a,1,1\n1,7:10:00,b,2,1\n1,7:20:00,c,3,1\n2,24:05:00,a,1,1\n2,24:15:00,b,2,0\n2,24:25:00,c,3,1
3,10:00:00,a,1,1\n3,10:20:00,c,2,1\n4,8:00:00,c,1,1\n4,8:10:00,b,2,1\n4,8:20:00,a,3,1\n5,5:00:00,a,1,1\n5,5:20:00,c,2,1\n`,
  "frequencies.txt": "trip_id,start_time,end_time,headway_secs,exact_times\n3,10:00:00,12:00:00,1800,1\n",
  "fare_attributes.txt": "fare_id,price,currency_type\nf,2.50,EUR\n",
};

test("a timetable gives first and last departures by direction and day, running days and fares", async () => {
  const found = await facts(FEED);
  expect(
    found.filter((fact) => / departure \|/.test(fact)).map((fact) => fact.replace("the Harbour Line from ", "")),
  ).toEqual([
    "Hill toward Quay on weekdays | first departure | 08:00",
    "Hill toward Quay on weekdays | last departure | 08:00",
    "Market toward Hill on weekdays | first departure | 07:10",
    "Market toward Quay on weekdays | first departure | 08:10",
    "Market toward Quay on weekdays | last departure | 08:10",
    "Quay toward Hill on Saturdays | first departure | 10:00",
    "Quay toward Hill on Saturdays | last departure | 11:30",
    "Quay toward Hill on weekdays | first departure | 07:00",
    "Quay toward Hill on weekdays | last departure | 00:05",
  ]);
  expect(found).toEqual(
    expect.arrayContaining([
      "Harbour Line | fare | 2.5 EUR",
      "Harbour Line | runs on Saturdays | yes",
      "Harbour Line | runs on Sundays | no",
    ]),
  );
  const broken = { ...FEED, "stop_times.txt": FEED["stop_times.txt"].replace("7:10:00", "ten past") };
  await expect(facts(broken)).rejects.toThrow('stop_times.txt, line 3: "ten past" is not a time');
});

function workbook(sheets: Record<string, string>): Uint8Array {
  const names = Object.keys(sheets);
  const cell = (text: string) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  const rows = (text: string) => text.split("\n").map((line) => `<row>${line.split(",").map(cell).join("")}</row>`);
  const parts = {
    "xl/workbook.xml": `<workbook>${names.map((name, i) => `<sheet name="${name}" r:id="${i}"/>`).join("")}</workbook>`,
    "xl/_rels/workbook.xml.rels": `<all>${names.map((_, i) => `<Relationship Id="${i}" Target="${i}.xml"/>`).join("")}</all>`,
    ...Object.fromEntries(
      names.map((name, i) => [`xl/${i}.xml`, `<worksheet>${rows(sheets[name]!).join("")}</worksheet>`]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

test("every sheet with a table is read, and the others are named", async () => {
  const files = {
    "a.xlsx": workbook({
      Front: "Price list\nAuthor:,Ann\nVersion:,3\nStatus:,final",
      Lamps: "Name,Price,Colour\nLumo,10,red\nNova,12,blue",
      Delivery: "Method,Fee\nPost,3\nCourier,9",
      Scraps: "Name,Price,Price\nLumo,1,2",
      Internal: "Name,Rebate,Note\nLumo,4,x",
    }),
  };
  expect(await about(/Lumo|Post/, files)).toEqual(["Lumo | colour | red", "Lumo | price | 10", "Post | fee | 3"]);
  expect((await read(files)).job.notes.join()).toMatch(
    /cover or notes: "Front".*"Internal".*"Scraps", which could not/,
  );
  expect(bare((await read(files, { sheet: "delivery" })).facts)).toEqual(["Courier | fee | 9", "Post | fee | 3"]);
});
