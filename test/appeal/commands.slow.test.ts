// Authority, the dry run and the report, through the command.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { halluhunter, readRecords, readSummary } from "../support/cli.ts";
import { withTargets } from "../support/hunting.ts";
import { scratch } from "../support/processes.ts";
import { importGraph, OWN, PUBLIC, people, TRIPLES, towns } from "./support.ts";

const statements = (subject: string, relation: string) => `<${subject}> <${relation}> <${subject}_2> .\n`;

test.each([
  ["facts.csv", TRIPLES, OWN],
  ["facts.csv", "subject,relation,object\nQ1,revenue,Q2\nQ3,revenue,Q4\n", OWN],
  ["facts.csv", "subject,relation,object\nQ1,P19,Q2\nQ3,P19,Q4\n", PUBLIC],
  ["facts.nt", statements("http://dbpedia.org/resource/Oslo", "http://dbpedia.org/ontology/country"), PUBLIC],
  ["facts.nt", statements("http://example.com/kettle", "http://schema.org/brand"), OWN],
  ["facts.nt", statements("http://dbpedia.org.example.com/kettle", "http://schema.org/brand"), OWN],
])("the default authority follows from the ids (%#)", async (file, text, authority) => {
  await withTargets({}, async (api) =>
    expect((await importGraph(api, undefined, text, "g", file)).authority).toBe(authority),
  );
});

test("a chosen authority changes no version, and outlasts new imports and an export", async () => {
  const folder = scratch();
  const json = async (...args) => JSON.parse((await halluhunter(folder, ["graph", ...args, "--json"])).stdout);
  writeFileSync(join(folder, "people.csv"), TRIPLES);
  const { version, authority } = await json("import", "people.csv");
  expect(authority).toBe("own");
  expect(await json("import", "people.csv", "--authority", "public")).toMatchObject({ version, authority: "public" });
  writeFileSync(join(folder, "people.csv"), `${TRIPLES}Ann,tutor,Bob\n`);
  expect((await json("stats", "people.csv")).authority).toBe("public");
  writeFileSync(join(folder, "copy.jsonl"), (await halluhunter(folder, ["graph", "export", "people"])).stdout);
  expect((await json("import", "copy.jsonl")).authority).toBe("public");
  expect((await json("stats", "starter")).authority).toBe("public");
  const refused = await halluhunter(folder, ["graph", "import", "people.csv", "--authority", "mine"]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("--authority must be among own, public") });
});

test("the dry run bounds a hunt's calls, and the report links what it disputed", async () => {
  const folder = scratch();
  const iri = (name: string) => `<http://dbpedia.org/resource/${name}>`;
  const facts = people.map(
    (person, i) => `${iri(person)} <http://dbpedia.org/ontology/birthPlace> ${iri(towns[i % 15])} .\n`,
  );
  writeFileSync(join(folder, "people.nt"), facts.join(""));
  writeFileSync(
    join(folder, "firm.mjs"),
    `export default ({ question: { purpose, expected } }) =>
      purpose === "control" ? expected : { Yes: "No", No: "Yes", A: "B" }[expected] ?? "A";`,
  );
  const hunt = (...more) =>
    halluhunter(folder, [
      "hunt",
      ...["--graph", "people.nt", "--target-module", "firm.mjs", "--types", "mc"],
      ...["--rounds", "1", "--questions", "8"],
      ...more,
    ]);
  const planned = async (...more) =>
    JSON.parse((await hunt("--dry-run", "--json", ...more)).stdout).hunts[0].purposes.map(
      ({ purpose, calls }) => `${purpose} ${calls}`,
    );
  expect(await planned()).toEqual(["target 8", "control 20", "appeal 16"]);
  expect(await planned("--no-appeal")).toEqual(["target 8"]);

  const { stdout } = await hunt("--out", "out");
  expect(stdout).toContain(
    "The target passed its control questions. Of 8 suspected errors appealed in 16 calls: 8 disputed.",
  );
  expect(readSummary(join(folder, "out"))).toMatchObject({
    ...{ findings: 0, disputed: 8, appeals: { earned: true }, rounds: [{ accuracy: 0 }] },
    usage: { calls: 32, purposes: { control: { calls: 8 }, appeal: { calls: 16 } } },
  });
  const [
    {
      facts: [{ subject }],
    },
  ] = readRecords(join(folder, "out"));
  expect(readFileSync(join(folder, "out", "report.html"), "utf8")).toContain(`href="${subject}"`);

  await halluhunter(folder, ["graph", "import", "people.nt", "--authority", "own"]);
  expect(await planned()).toEqual(["target 8"]);
});
