import { expect, test } from "vitest";
import { read } from "./support.ts";

const mapped = (text: string) => ({ mapping: { name: "m.yaml", text } });
const facts = async (text: string, options = {}, name = "a.csv") =>
  (await read({ [name]: text }, options)).facts.map((fact) => fact.replace(/ \[.*/, ""));

test.each([",,Total,9", ",6,,9"])("the total %j is no variant", async (total) => {
  expect(await facts(`Name,Stock,Colour,Price\nA,1,red,2\nB,2,blue,3\nC,3,red,4\n${total}\n`)).toHaveLength(9);
});

test("a row that has expired or is not yet valid gives no fact", async () => {
  const rows = [
    "A,1,2001-01-01,2001-12-31",
    "B,2,2500-01-01,",
    "C,3,2001-01-01,2001-12-31",
    "C,4,2002-01-01,9999-12-31",
  ];
  const wide = await facts(`Product,Price,Valid from,Valid until\n${rows.join("\n")}`);
  expect(wide).toEqual(["C | price | 4"]);
  const triples = rows.map((row) => row.replace(",", ",price,")).join("\n");
  expect(await facts(`subject,relation,object,start,end\n${triples}`)).toEqual(["C | price | 4"]);
  const moves = "subject,relation,object,start\nA,made in,Peru,2500\nB,made in,Mali,950\n";
  expect(await facts(moves)).toEqual(["B | made in | Mali"]);
  expect(await facts("Name,Expiry date,Holder\nA,2001-01-01,Acme\n")).toHaveLength(2);
});

const FIGURES = "Name,Revenue,Staff\nA,120,7\nB,3.5,9\n";

test.each([
  `Results in USD millions\n${FIGURES}`,
  `"Results (in millions of USD, except staff)"\n\n${FIGURES}`,
  `Results 2024 - USD m\n${FIGURES}`,
  `${FIGURES}\nAll amounts in millions.\n`,
])("the scale in %j is not lost", async (text) => {
  const refusal = await facts(text).catch(({ message }) => message);
  expect(refusal).toMatch(/^a.csv, line \d: .* gives a scale/);
  const mended = await facts(text, mapped(/columns: .*\}/.exec(refusal)![0]));
  expect(mended.slice(0, 2).join()).toMatch(/^A \| revenue \| 120000000( USD)?,A \| staff \| 7$/);
});

test("a title without a scale is passed over, and one above triples is refused", async () => {
  expect(await facts(`Top 10 million sellers, one in a million\n${FIGURES}`)).toHaveLength(4);
  await expect(facts("In USD millions\nsubject,relation,object\nA,revenue,5\n")).rejects.toThrow("gives a scale");
});

test.each([
  ["Name,Price,,Colour\n,new,old,", ["price new | 1", "price old | 2"]],
  ["Name,Price,Price,Colour\nName,new,old,Colour", ["price new | 1", "price old | 2"]],
  [",Price (EUR),Price (EUR),\nName,net,gross,Colour", ["price gross | 2 EUR", "price net | 1 EUR"]],
  ["Name,Sales (millions),,Colour\n,2023,2024,", ["sales 2023 | 1000000", "sales 2024 | 2000000"]],
  ["Name,Sales,Weight,Colour\n,USD millions,kg,", ["sales | 1000000 USD", "weight | 2 kg"]],
  ["name,price,stock,colour\nProduct name,List price,In stock,Shade", ["price | 1", "stock | 2"]],
  ["Printed by:,Ann\nName,Price,Stock,Colour", ["price | 1", "stock | 2"]],
])("the header %j", async (header, wanted) => {
  expect(await facts(`${header}\nA,1,2,red\n`)).toEqual(["colour | red", ...wanted].map((fact) => `A | ${fact}`));
});

test("groups whose reach is not known are refused", () =>
  expect(facts(",Price,,\nName,EU,US,Colour\nA,1,2,red\n")).rejects.toThrow(/line 1: .* two rows.*"Price EU"/));

test("a flag in the upper row of a header keeps its rows back", async () => {
  const text = "Name,Price,,,,,,Hidden\n,a1,b,c,d,e,f,\nA,1,2,3,4,5,6,\nB,1,2,3,4,5,6,yes\n";
  expect(new Set((await facts(text)).map((fact) => fact[0]))).toEqual(new Set("A"));
});

test("a private heading stays private when it is joined to another", async () => {
  const table = "Name,Price,Margin,,Web,Web\n,,EU,US,Hidden,Cost\nA,9,1,2,no,3\nB,8,1,2,yes,3\n";
  expect(await facts(table)).toEqual(["A | price | 9", "A | web hidden | no"]);
  const record = JSON.stringify({ name: "A", price: 9, supplier: { country: "Peru" }, eu: { cost: 4 } });
  expect(await facts(record, {}, "a.json")).toEqual(["A | price | 9"]);
});

test("a folder's literals give no fact from a placeholder", async () => {
  const rows = [
    ...["A,P1,quantity,-1,", "B,P1,quantity,30,", "A,P2,quantity,-1,", "A,P3,time,9999-12-31,11"],
    ...["B,P3,time,0000-00-00,", "C,P3,time,0001-01-01,9", "D,P3,time,1970-01-01,9"],
  ];
  const { facts, job } = await read({
    "literals.csv": `subject,relation,kind,value,precision\n${rows.join("\n")}`,
    "relations.csv": "id,label\nP1,price\nP2,electric charge\nP3,founded\n",
  });
  expect(facts.map((fact) => fact.replace(/ \| [^|]*$/, "")).join()).toBe(
    "A | electric charge,B | price,C | founded,D | founded",
  );
  expect(job.builder.skipped.placeholder).toBe(3);
});

test("the records of an API's response are read, with their nested fields", async () => {
  const price = [
    { currency: "USD", amount: 12 },
    { currency: "EUR", amount: 11 },
  ];
  const item = { id: "a", name: "A", price, specs: { weight: { value: 3.2, unit: "kg" }, finish: "matt" } };
  const text = JSON.stringify({ meta: { page: 1 }, data: [item] }, null, 1);
  expect(await facts(text, {}, "a.json")).toEqual([
    "A | finish | matt",
    "A | price in EUR | 11 EUR",
    "A | price in USD | 12 USD",
    "A | weight | 3.2 kg",
  ]);
  const maker = JSON.stringify({ company: "Acme", products: [{ name: "A" }] });
  expect(await facts(maker, {}, "a.json")).toEqual(["Acme | products | A"]);
});
