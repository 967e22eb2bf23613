// Hunts of an assistant that answers with passages from the example pages.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { halluhunter, readSummary } from "../support/cli.ts";
import { huntPages } from "../support/page-assistant.ts";
import { scratch } from "../support/processes.ts";

const folder = join(import.meta.dirname, "../../examples/policies");
const pages = Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), "utf8")]));
const CHANGES = {
  "30 days": "14 days",
  "€9.90": "€11.90",
  "18 months": "30 months",
  "6 months": "9 months",
  "15%": "25%",
};

test.each(["quotes", "retells"] as const)(
  "an assistant that %s is caught on five changed values, and on no other",
  async (style) => {
    const change = (page: string) => Object.entries(CHANGES).reduce((text, [from, to]) => text.replace(from, to), page);
    const served = Object.fromEntries(Object.entries(pages).map(([file, page]) => [file, change(page)]));
    const { records } = await huntPages(pages, served, style);
    const valuesWith = (verdict: string, type = "") =>
      new Set(
        records
          .filter((each) => each.verdict === verdict && each.type.includes(type))
          .map(({ facts }) => facts[0]!.object),
      );
    expect(valuesWith("incorrect")).toEqual(new Set(Object.keys(CHANGES)));
    for (const type of ["yes-no", "mc", "wh"]) expect(valuesWith("correct", type).size).toBeGreaterThan(12);
  },
);

test("hunt --graph FOLDER counts facts, questions and errors by page and section", async () => {
  const cwd = scratch();
  const wrong = 'question.text.includes("restocking") ? "€9" : question.expected';
  writeFileSync(join(cwd, "target.mjs"), `export default async ({ question }) => ${wrong};`);
  const flags = "--target-module target.mjs --types wh --rounds 1 --questions 50 --out out --data-dir data".split(" ");
  await halluhunter(cwd, ["hunt", "--graph", folder, ...flags]);
  expect(readSummary(join(cwd, "out")).pages.find(({ file }) => file === "returns.md").sections).toEqual([
    { place: "Returns and refunds", facts: 2, questions: 2, errors: 0 },
    { place: "Returns and refunds > Opened products", facts: 1, questions: 1, errors: 1 },
    { place: "Returns and refunds > Damaged parcels", facts: 1, questions: 1, errors: 0 },
  ]);
});
