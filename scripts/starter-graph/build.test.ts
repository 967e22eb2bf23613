import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "../../libs/paths.ts";

const folder = mkdtempSync(join(tmpdir(), "starter-"));
afterAll(() => rmSync(folder, { recursive: true }));
execFileSync(process.execPath, ["--import", "tsx", packageFile("scripts/starter-graph/build.ts"), folder]);

const table = (name: string): Record<string, string>[] =>
  parse(readFileSync(join(folder, `${name}.tsv`)), { delimiter: "\t", quote: false, columns: true });
const labels = new Map([...table("entities"), ...table("relations")].map(({ id, label }) => [id, label]));
const facts = [...table("triples"), ...table("literals")].map((row) => ({
  subject: labels.get(row.subject),
  relation: labels.get(row.relation),
  object: row.value ?? labels.get(row.object),
}));

test("there are at least 10,000 facts, all different and all labelled", () => {
  expect(facts.length).toBeGreaterThanOrEqual(10_000);
  expect(new Set(facts.map((fact) => JSON.stringify(fact))).size).toBe(facts.length);
  expect(facts.filter((fact) => !Object.values(fact).every(Boolean))).toEqual([]);
});

test("topics name types that exist", () => {
  const named = table("topics").flatMap(({ criteria }) => criteria!.replace("type: ", "").split(" | "));
  expect(table("types").map(({ label }) => label)).toEqual(expect.arrayContaining(named));
});

test("no two subjects share a value of an identifying relation", () => {
  const identifying = table("relations").flatMap((row) => (row.identifying === "yes" ? [row.label] : []));
  const values = facts.filter((fact) => identifying.includes(fact.relation)).map((f) => `${f.relation} ${f.object}`);
  expect(values.length).toBeGreaterThan(500);
  expect(new Set(values).size).toBe(values.length);
});

test.each<[string, string, string[]]>([
  ["Australia", "capital", ["Canberra"]],
  ["Sweden", "shares a land border with", ["Finland", "Norway"]],
  ["Osaka", "country", ["Japan"]],
  ["hydrogen", "IUPAC group number", ["1"]],
  ["helium", "IUPAC group number", ["18"]],
  ["boron", "IUPAC group number", ["13"]],
  ["barium", "IUPAC group number", ["2"]],
  ["gold", "IUPAC group number", ["11"]],
  ["gold", "period number", ["6"]],
  ["iron", "most abundant isotope's mass number", ["56"]],
  ["Rust", "most common file extension", [".rs"]],
  ["uppercase letter A", "decimal ASCII code", ["65"]],
  ["1980", "prime factor", ["2", "3", "5", "11"]],
  // Disputed, ambiguous, wrong or out of date in a package, or given away.
  ["Israel", "capital", []],
  ["Georgia", "capital", []],
  ["Turkey", "continent", []],
  ["Serbia", "shares a land border with", []],
  ["Sri Lanka", "shares a land border with", []],
  ["Bulgaria", "ISO 4217 currency code", []],
  ["Hyderabad", "country", []],
  ["Srinagar", "country", []],
  ["lutetium", "IUPAC group number", []],
  ["Mexico", "capital", []],
  ["Tunisia", "capital", []],
  ["97", "largest prime factor", []],
])("%s, %s: %j", (subject, relation, objects) => {
  const found = facts.filter((fact) => fact.subject === subject && fact.relation === relation);
  expect(found.map(({ object }) => object)).toEqual(objects);
});
