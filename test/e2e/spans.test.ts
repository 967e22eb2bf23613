// What a user sees of long replies and of ungraded ones, and a judge model on a file.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { halluhunter, parseLines, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";

const TARGET = `
const filler = "Thanks for your patience while I looked through our catalogue. ".repeat(30);
export default async ({ question: { facts, expected } }) => {
  if (facts[0].relation.includes("price")) return "Этот товар стоит совсем недорого.";
  return filler + "\\nAnswer: " + (expected === "A" ? "B" : expected) + " <img src=x>\\n" + filler;
};`;

test("a hunt shows the span of a long reply, and the ungraded replies with their cluster", async () => {
  const folder = scratch();
  const rows = Array.from({ length: 40 }, (_, i) => `Lamp ${i + 100},${200 + 37 * i},${1900 + 3 * i},${5 + 11 * i}`);
  writeFileSync(join(folder, "lamps.csv"), ["product,price (USD),launch year,weight (g)", ...rows].join("\n"));
  writeFileSync(join(folder, "target.mjs"), TARGET);
  const flags = "--graph lamps.csv --target-module target.mjs --types mc --rounds 1 --questions 90 --id h --out out";
  const { stdout } = await halluhunter(folder, ["hunt", ...flags.split(" ")]);
  expect(stdout).toMatch(/replied: {2}….*«Answer: B.*».*…/);
  expect(stdout).toMatch(
    /could not be graded.*\nThey cluster on questions about "price".*\n.*\n.*\n.*replied: {2}Этот/,
  );

  const { ungraded, ungradedClusters, ungradedExamples } = readSummary(join(folder, "out"));
  expect(ungradedClusters).toMatchObject([{ label: "price", ungraded, questions: ungraded, shareElsewhere: 0 }]);
  expect(ungradedExamples[0]).toMatchObject({ verdict: "unreadable", reply: expect.stringContaining("Этот") });

  const report = readFileSync(join(folder, "out", "report.html"), "utf8");
  expect(report).toMatch(/Problems.*<mark[^>]*>Answer: B.*Ungraded replies.*They cluster.*Этот/s);
  expect(report).not.toContain("<img");
  const csv = await halluhunter(folder, ["export", "h", "--format", "csv"]);
  expect(csv.stdout).toMatch(/,span,.*,Answer: B[^,\n]*,/s);
});

test("judging a file fills the judge model's concurrency, and keeps the order of the lines", async () => {
  const folder = scratch();
  const lines = Array.from({ length: 450 }, (_, i) => ({
    ...{ i, type: "yes-no", question: `Is lamp ${i} blue?`, gold: ["Yes"] },
    response: i % 10 === 0 ? "Этот товар именно такого цвета." : "Yes",
  }));
  writeFileSync(join(folder, "in.jsonl"), lines.map((line) => JSON.stringify(line)).join("\n"));
  // It answers nobody until all 45 calls are waiting.
  writeFileSync(
    join(folder, "grader.mjs"),
    `const waiting = [];
    export default () => new Promise((resolve) => {
      if (waiting.push(resolve) === 45) for (const each of waiting) each("CORRECT");
    });`,
  );
  writeFileSync(join(folder, "c.yaml"), "targets:\n  grader: {target-module: grader.mjs, concurrency: 45}\n");
  const { stdout } = await halluhunter(folder, ["judge", "in.jsonl", "--config", "c.yaml", "--judge-model", "grader"]);
  expect(parseLines(stdout).map(({ i, verdict }) => [i, verdict])).toEqual(lines.map(({ i }) => [i, "correct"]));
});
