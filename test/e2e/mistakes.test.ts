// A first day with one's own spreadsheet and endpoint, and the mistakes that come with it.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { halluhunter, parseLines } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

const provider = await new Provider().start();
afterAll(() => provider.stop());

const SHEET = [
  "Item #,Model,Category,Warranty (yrs),In Stock?,Folds,Product Manager",
  "BK-1,Fjord 5 Plus,Road,2,Yes,Y,Mei Chen",
  "BK-2,Metro SL,Urban,5,No,N,Tom Oakes",
  "BK-3,Nomad,Cargo,3,Yes,N,Ada Lind",
  "BK-4,Pixie,Junior,8,No,Y,Raj Patel",
].join("\n");

let folder: string;
const write = (name, text) => writeFileSync(join(folder, name), text);
const run = (...args) => halluhunter(folder, args);
const ask = (...args) => run("questions", "--graph=bikes.csv", "--count=200", ...args);
const texts = ({ stdout }) => parseLines(stdout).map(({ text }) => text);
beforeEach(() => {
  folder = scratch();
  write("bikes.csv", SHEET);
  provider.reset();
});

test("rows go by their names, and a template words a column of yes and no", async () => {
  const plain = await ask();
  expect(plain.stderr).toMatch(/by "Model", as in "Fjord 5 Plus"\./);
  expect(texts(plain)).toEqual(
    expect.arrayContaining(["Is the Nomad in stock?", "How long is the warranty on the Pixie, in years?"]),
  );
  expect(texts(plain).filter((text) => /BK-|\b(yes|no)\b| in\?|(Plus|SL) \d/.test(text))).toEqual([]);

  write("c.yaml", 'templates: { folds: { object: "Does {subject} fold?" } }');
  const worded = parseLines((await ask("--config=c.yaml", "--types=wh")).stdout);
  expect(worded).toContainEqual(expect.objectContaining({ text: "Does Nomad fold?", expected: "no" }));
});

test("a file is read with the mapping that it was last imported with", async () => {
  await run("graph", "import", "bikes.csv", "--mapping=m.yaml");
  write("m.yaml", readFileSync(join(folder, "m.yaml"), "utf8").replace("relation: category", "relation: class"));
  expect(texts(await ask())).toContain("What is the class of the Nomad?");
  rmSync(join(folder, "m.yaml"));
  await run("graph", "import", "bikes.csv");
  expect(texts(await ask())).toContain("What is the class of the Nomad?");
  write("m.yaml", "leave-out: []");
  await run("graph", "import", "bikes.csv", "--mapping=m.yaml");
  expect(texts(await ask())).toContain("What is the category of the Nomad?");
});

test.each([
  ["--exclude=product manger", 2, 'Did you mean "product manager"?'],
  ["--topic=catgory: Road", 2, 'Did you mean "category"?'],
  ["--topic=category: Urbn", 2, 'Did you mean "Urban"?'],
  ["--topic=cargo", 2, 'criteria like "category: Cargo"'],
  [
    "--config=c.yaml",
    0,
    'warning: templates names "waranty", but bikes has no such relation. Did you mean "warranty"?',
  ],
])("%s is put right", async (flag, code, message) => {
  write("c.yaml", 'templates: { waranty: { object: "How long is {subject} covered?" } }');
  expect(await ask(flag)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test("a hunt at a wrong address goes on at the right one, and can be listed and cancelled", async () => {
  provider.respond = ({ url }) => (url.startsWith("/v1/") ? undefined : { status: 404, body: "Not found" });
  const flags = ["--graph=bikes.csv", "--types=yes-no", "--rounds=1", "--questions=6", "--model=fake"];
  const wrong = await run("hunt", ...flags, "--id=a", `--base-url=${new URL(provider.url).origin}`);
  expect(wrong).toMatchObject({ code: 3, stderr: expect.stringContaining("That takes a new --base-url") });
  expect((await run("resume", "a", "--model=other")).stderr).toContain("asks fake, not other");
  expect(await run("resume", "a", "--budget-cost=5")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no price/),
  });
  expect((await run("resume", "a", `--base-url=${provider.url}`)).code).toBe(0);

  await run("hunt", ...flags, "--id=b", `--base-url=${provider.url}`, "--budget-calls=2");
  expect((await run("cancel", "b")).code).toBe(0);
  expect((await run("list")).stdout).toMatch(/\nb .* fake +bikes +cancelled .*\na .* finished +6 /);
  expect((await run("delete", "a")).code).toBe(0);
  expect((await run("audit", "verify")).code).toBe(0);
});
