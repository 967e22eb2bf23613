// What the reports lead with, and the order of their findings.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { summaryText } from "../../apps/cli/output/summary.ts";
import { writeResults } from "../../apps/runtime/results/results.ts";
import { withTargets } from "../support/hunting.ts";
import { scratch } from "../support/processes.ts";
import { hunt, importGraph, OWN, people, scripted, TRIPLES } from "./support.ts";

test("reports give errors for every call made, and list firm beliefs about well-known subjects first", async () => {
  const [famous, firm] = [new Set(people.slice(10, 40)), new Set(people.filter((_, i) => i % 2))];
  const links = [...famous].flatMap((name) =>
    Array.from({ length: 14 }, (_, i) => `Book ${name}${i},depicts,${name}\n`),
  );
  const target = scripted({ own: ({ facts }) => (firm.has(facts[0].subject) ? "Yes" : "No") });
  await withTargets({ target: target.definition }, async (api) => {
    await importGraph(api, OWN, TRIPLES + links.join(""));
    const settings = { questions: 20, questionSettings: { exclude: ["place of birth", "depicts"] } };
    const { summary, records } = await hunt(api, settings);
    const out = scratch();
    const findings = await writeResults(api, summary, out);
    const read = (file) => readFileSync(join(out, file), "utf8");

    expect(target.of("control").length * target.of("appeal").length).toBeGreaterThan(0);
    const json = JSON.parse(read("summary.json"));
    expect(Object.entries(json)[0]).toEqual(["realErrorsPer1000Calls", (1000 * 20) / target.asked.length]);
    expect(summaryText(summary, findings)).toMatch(/^Real errors per 1,000 paid calls: \d+ \(20 errors in \d+ calls/m);

    const ranks = findings.map(
      ({ question: { facts } }) => 2 * +firm.has(facts[0].subject) + +famous.has(facts[0].subject),
    );
    expect(new Set(ranks).size).toBe(4);
    expect(ranks).toEqual(ranks.toSorted((a, b) => b - a));
    expect(json.topFindings[0].text).toBe(findings[0].question.text);
    const lines = read("records.jsonl").trim().split("\n");
    expect(lines.map((line) => JSON.parse(line).id)).toEqual(records.map(({ id }) => id));
  });
});
