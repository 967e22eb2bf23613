import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { numberFormat, readCell } from "../../services/kg/import/tables/xlsx-cell.ts";
import { read } from "./support.ts";

const mapped = (text: string) => ({ mapping: { name: "m.yaml", text } });
const objects = (facts: string[]) => facts.map((fact) => fact.split(" | ")[2]!.replace(/ \[.*/, ""));

test.each([
  ["Sizes", ["38,40", "42"], ["38", "40", "42"]],
  ["Colours", ["black, white", "mint"], ["black", "white", "mint"]],
  ["Price", ["38,40", "42"], ["38.4", "42"]],
  ["Revenue (USD millions)", ["120"], ["120000000 USD"]],
  ["Sales (€ '000)", ["4.5"], ["4500 EUR"]],
  ["Price (CAD)", ["$12", "15", "€9"], ["12 CAD", "15 CAD", "9 EUR"]],
  ["Funding", ["$1.2M", "$500K"], ["1200000 dollars", "500000 dollars"]],
  ["Length (m)", ["5"], ["5 m"]],
  ["Loss", ["(1200)", "45"], ["-1200", "45"]],
  ["Price", ["-1", "30"], ["30"]],
  ["Temperature", ["-1", "30", "-9999"], ["-1", "30"]],
  ["Release date", ["0000-00-00", "1900-01-00", "31/12/9999", "1970-01-01", "2020-01-01"], ["1 January 2020"]],
  ["Died", ["1899-12-30", "1903-05-06"], ["30 December 1899", "6 May 1903"]],
  ["Shipped", ["1899-12-30", "2020-05-06"], ["6 May 2020"]],
  ["Born", ["1970-01-01", "1972-05-06"], ["1 January 1970", "6 May 1972"]],
])("%s: %j", async (heading, cells, wanted) => {
  const text = `Name,${heading}\n${cells.map((cell, i) => `n${i},"${cell}"\n`).join("")}`;
  expect(objects((await read({ "a.csv": text })).facts)).toEqual(wanted);
});

test("what could be a list or a number is refused", () =>
  expect(read({ "a.csv": 'Name,Floors\na,"1,2"\nb,"2,3"\n' })).rejects.toThrow("could be a list or one number"));

test("one attribute in two units is two relations", async () => {
  expect((await read({ "a.csv": "Name,Weight (kg),Weight (lb),Colour\nA,1,2.2,red\n" })).facts.slice(1)).toEqual([
    "A | weight in kg | 1 kg [quantity]",
    "A | weight in lb | 2.2 lb [quantity]",
  ]);
});

test.each([
  ['"$"#,##0.00', 29.752066, "29.75 $"],
  ["0.0%", 0.65349, "65.3%"],
  ['0.0,,"M"', 1_234_567, "1.2 million"],
  ["#,##0;(#,##0)", -1200, "-1200"],
  ["00000", 123, "00123"],
  [";;;", 5, ""],
  [57, 45_352, "2024-03"],
  [55, 45_352, "2024-03"],
])("the format %j shows %d as %j", (code, number, text) => {
  const show = typeof code === "number" ? numberFormat(code, undefined, false) : numberFormat(164, code, false);
  expect(show(number).text).toBe(text);
});

test("an ISO date cell is as precise as its format", () => {
  expect(readCell("2024-03-01T00:00:00", "d", numberFormat(17, undefined, false), false).text).toBe("2024-03");
});

test("a workbook gives what it shows, and hidden columns only when they are named", async () => {
  const cell = (text: string, style = 0) => `<c t="inlineStr" s="${style}"><is><t>${text}</t></is></c>`;
  const row = (cells: string[], more = "") =>
    `<row${more}>${cells.map((each) => (each.startsWith("<") ? each : cell(each))).join("")}</row>`;
  const rich = '<c t="inlineStr"><is><r><rPr><strike/></rPr><t>Spain</t></r><r><t> Peru</t></r></is></c>';
  const parts = {
    "xl/workbook.xml": '<workbook><sheet name="Old" state="hidden" r:id="a"/><sheet name="New" r:id="a"/></workbook>',
    "xl/_rels/workbook.xml.rels": '<a><Relationship Id="a" Target="1.xml"/></a>',
    "xl/styles.xml": '<a><fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs></a>',
    "xl/1.xml": `<a><col min="4" max="4" hidden="1"/>${[
      row(["Name", "Category", "Made in", "Colour"]),
      row(["A", "lamp", rich, "red"]),
      row(["B", "<c/>", cell("Chad", 1), "red"]),
      row(["C", "fan", "Mali", "red"], ' hidden="1"'),
      row([cell("D", 1), "fan", "Mali", "red"]),
    ].join("")}<mergeCell ref="B2:B3"/></a>`,
  };
  const files = { "a.xlsx": zipSync(Object.fromEntries(Object.entries(parts).map(([k, v]) => [k, strToU8(v)]))) };
  const { facts, job } = await read(files);
  expect(facts).toEqual(["A | category | lamp", "A | made in | Peru", "B | category | lamp"]);
  expect(job.notes.join()).toMatch(/hidden sheets: "Old".*1 hidden row and 3 struck-out cells/);
  expect(job.screen.leftOut.get("Colour")).toBe("hidden in the workbook");
  expect((await read(files, mapped("send: [Colour]"))).facts).toContain("A | colour | red");
});

test("of dated prices, today's is the fact", async () => {
  const rows = ["1,2001-01-01,2001-12-31", "2,2002-01-01,", "3,2003-01-01,9999-12-31", "4,2500-01-01,"];
  const text = `subject,relation,object,start,end\n${rows.map((row) => `A,price,${row}\n`).join("")}`;
  expect((await read({ "a.csv": text })).facts).toEqual(["A | price | 3 [quantity]"]);
});
