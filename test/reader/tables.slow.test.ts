import { expect, test } from "vitest";
import { provider, Site } from "./support.ts";

const ROWS = [
  "Product,Size,Price,Weight (kg),Foldable,Shelf,Supplier cost",
  "Glide,Small,$199,2.1,Yes,North wall,$71.13",
  "Glide,Large,$249,2.9,No,South wall,$88.41",
  "Sweep,Small,$129,1.4,No,Back room,$45.77",
  "Sweep,Large,$159,1.8,Yes,Front desk,$52.19",
  "Mop,Small,$59,0.7,Yes,East wall,$20.03",
];
const TABLE = { "products.csv": `${ROWS.join("\n")}\n` };
const PRICE = {
  relation: "price",
  weight: 9,
  question: "What do I pay for {subject}?",
  "yes-no": "Do I pay {object} for {subject}?",
};
const COLUMNS = { Price: PRICE, Foldable: { relation: "collapsible" } };
const GOOD = { type: "cleaner", name: "{Size} {Product}", columns: COLUMNS };

function proposes(...mappings: object[]): void {
  provider.reset();
  provider.respond = () => ({ content: JSON.stringify({ mapping: mappings.shift() }) });
}

const questionsOf = (site: Site): Promise<string[]> =>
  site.use(async (api) => {
    const texts: string[] = [];
    for await (const { questions } of api.hunts.previewQuestions({ settings: { graph: "g", questions: 90 } }))
      texts.push(...questions.map(({ text }) => text));
    return texts;
  });

test("a proposal becomes an ordinary mapping, which later imports keep", async () => {
  proposes(GOOD);
  const site = new Site(TABLE);
  const first = await site.import();
  expect(provider.calls[0]!.prompt).toContain("North wall");
  expect(provider.calls[0]!.prompt).not.toMatch(/Supplier|71\.13/);
  const texts = await questionsOf(site);
  expect(texts).toEqual(
    expect.arrayContaining(["What do I pay for a small Glide, in dollars?", "Is a large Glide collapsible?"]),
  );
  expect(texts.join()).not.toMatch(/wall|weigh/);

  for (const again of [
    await site.import(),
    await site.import({}),
    await new Site(TABLE).import({ mapping: first.mapping }),
  ])
    expect(again.graph!.version).toBe(first.graph!.version);
  expect(provider.calls).toHaveLength(1);
  // Only a user can choose to send a column that looks private.
  expect(first.mapping).toMatch(/guessed: \[[^\]]*Price/);
  expect((await site.import({ reader: "none" })).graph!.version).toBe(
    (await new Site(TABLE).import({})).graph!.version,
  );
});

test.each([
  ["a private column", { columns: { ...COLUMNS, "Supplier cost": {} } }, /no column "Supplier cost"/],
  ["a name that rows share", { name: "{Product} cleaner" }, /rows are named/],
  ["the wrong kind", { columns: { Shelf: { kind: "date" } } }, /few cells of "Shelf"/],
  ["no placeholder", { columns: { Price: { question: "What do I pay?" } } }, /must hold \{subject\}/],
  ["a value in the wording", { columns: { Price: { question: "Is $199 the price of {subject}?" } } }, /gives away/],
])("a proposal with %s is sent back", async (_, fault, problem) => {
  proposes({ ...GOOD, ...fault }, GOOD);
  const result = await new Site(TABLE).import();
  expect(provider.calls[1]!.prompt).toMatch(problem);
  expect(result.reader).toMatchObject({ calls: 2, counts: { "tables mapped": 1 } });
  expect(result.text).not.toContain("71.13");
});

test("after two bad proposals the guess stands", async () => {
  proposes({ ...GOOD, name: "{Colour}" }, { ...GOOD, name: "{Colour}" });
  const site = new Site(TABLE);
  const guessed = await site.import({});
  const result = await site.import();
  expect(result.graph!.version).toBe(guessed.graph!.version);
  expect(result.notes.join()).toMatch(/refused twice.*no column "Colour"/);
});

test("the user's mapping wins, and what it leaves out is not shown", async () => {
  proposes(GOOD);
  const site = new Site(TABLE);
  const mapping = "leave-out: [Shelf]\ncolumns:\n  Price: { wording: 'How dear is {subject}?' }\n";
  const first = await site.import({ reader: "model", mapping });
  expect(provider.calls[0]!.prompt).not.toMatch(/Shelf|North wall/);
  expect(await questionsOf(site)).toEqual(
    expect.arrayContaining(["How dear is a small Glide, in dollars?", "Is a large Glide collapsible?"]),
  );
  expect((await site.import({ mapping })).graph!.version).toBe(first.graph!.version);
});
