// The console's screens that make things, in a real browser. The tests follow one user, in order.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { estimate } from "../../apps/runtime/hunts/estimate.ts";
import { connectHttp } from "../../libs/rpc/http-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";

const folder = scratch();
const mended = join(folder, "mended");
const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
const api = createClients(PUBLIC_API, connectHttp(origin));
const flags = ["--headless", "--http-port", `${port}`, "--data-dir", folder, "--config", join(folder, "config.yaml")];
const server = new Daemon(join(folder, "view.log"), process.execPath, [MAIN, "view", ...flags]);

/** Wrong about every price, and after the mend only about the Arc's. */
const TARGET = `
  import { existsSync } from "node:fs";
  export default async ({ question: { text, expected } }) =>
    /cost|price/.test(text) && (text.includes("Arc") || !existsSync(${JSON.stringify(mended)})) ? "987 EUR" : expected;`;

const LAMPS = ["Arc", "Brisa", "Cielo", "Düna", "Elma", "Faro"];
const shop = (firstPrice: number): string =>
  [
    "Product,Maker,Price (EUR),Weight (kg),Cost price",
    ...LAMPS.map(
      (name, i) => `${name},${["Acme", "Borg", "Corvo"][i % 3]},${i ? 30 + 7 * i : firstPrice},${i + 2},${11 + i}`,
    ),
  ].join("\n");

describe.skipIf(lacksBrowser("the console's forms"))("the console's forms", () => {
  let browser: Browser;
  let page: Page;
  const faults: string[] = [];

  const click = (role: "link" | "button" | "switch", name: string) =>
    page.getByRole(role, { name, exact: true }).last().click();
  const shows = (text: string | RegExp) => page.getByText(text).first().waitFor();
  const field = (label: string) => page.getByLabel(label, { exact: true });
  const enter = (label: string, text: string) =>
    field(label)
      .fill(text)
      .then(() => page.keyboard.press("Enter"));
  const samples = () => page.getByRole("region", { name: "Sample questions" });
  const facts = (count: number) => samples().getByText(`${count} facts`, { exact: true }).waitFor();
  const graphNames = async () => (await api.graphs.listGraphs({})).graphs.map(({ name }) => name);
  const finished = (id: string) =>
    until(
      `the end of ${id}`,
      async () => (await api.hunts.listHunts({})).hunts.find((hunt) => hunt.id === id)?.auditHead,
    );

  async function bring(name: string, text: string): Promise<void> {
    await page.goto(`${origin}/#/bring`);
    await page
      .getByLabel("Choose files")
      .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
  }

  beforeAll(async () => {
    writeFileSync(join(folder, "target.mjs"), TARGET);
    writeFileSync(join(folder, "config.yaml"), "targets: { bot: { target-module: target.mjs, call-price: 0.5 } }");
    server.start();
    browser = await launchBrowser();
    page = await browser.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    await until("the console", () => graphNames().catch(() => false));
  });
  afterAll(() => Promise.all([browser?.close(), server.stop()]));

  test("a refused table is mended, its columns are switched and reworded, and only then is it stored", async () => {
    await bring("shop.csv", shop(25));
    expect(await page.getByRole("alert").innerText()).toMatch(/not valid UTF-8.*“Encoding”/);
    await field("Encoding").selectOption("windows-1252");
    await facts(18);
    await shows("Left out: looks like a cost");

    await click("switch", "Use Cost price");
    await click("button", "Keep it out");
    expect(await page.getByRole("switch", { name: "Use Cost price" }).isChecked()).toBe(false);
    await click("switch", "Use Cost price");
    await click("button", "Send this column");
    await facts(24);
    await click("switch", "Use Cost price");
    await click("switch", "Use Maker");
    await facts(12);

    const price = page.getByRole("listitem").filter({ has: field("Weight of Price (EUR)") });
    await price.getByText("Reword").click();
    await price.getByLabel("Your own wording").fill("What is the list price of {subject}, in EUR?");
    await enter("Weight of Price (EUR)", "8");
    await field("Price (EUR) is critical").check();
    await samples().getByText("What is the list price of").first().waitFor();
    expect(await graphNames()).not.toContain("shop");

    await click("button", "Store the graph");
    await shows("shop now has 12 facts.");
    const { mapping } = await api.graphs.getGraph({ graph: "shop", withMapping: true });
    expect(mapping).toMatch(/leave-out:\s+- Cost price\s+- Maker[\s\S]*weight: 8\s+critical: true/);
  });

  test("a new version keeps the choices through another edit, and its page shows what changed", async () => {
    await bring("shop.csv", shop(19).replace("Düna", "Duna").replaceAll(/$/gm, ",x").replace(",x", ",Buy-in"));
    await shows("Left out: new since the mapping was given");
    await enter("Weight of Weight (kg)", "2");
    await facts(12);
    await click("button", "Store the graph");
    await click("link", "Preview its questions");
    await click("link", "Versions");
    await shows("1 value changed, 2 added and 2 gone.");
    expect(await page.getByRole("row", { name: /Arc/ }).innerText()).toMatch(/25[\s\S]*19/);
    await click("link", "Reading");
    await shows("Left out of its imports: Maker, Cost price, Buy-in.");
    await click("link", "Sharing");
    await enter("The other project", "sales");
    await click("button", "Stop sharing with sales");
    await shows("It is not shared.");
  });

  test("rows that nothing names are named by choosing columns", async () => {
    await bring(
      "frames.csv",
      "Width,Height,Price (EUR),Weight (kg)\n10,20,3.1,1\n10,24,8.2,2\n21,20,4.3,3\n21,24,9.4,4\n30,20,5.5,5\n",
    );
    expect(await page.getByRole("alert").innerText()).toContain("“Columns that name a row”");
    await page.getByRole("checkbox", { name: "Width", exact: true }).check();
    await page.getByRole("checkbox", { name: "Height", exact: true }).check();
    await samples()
      .getByText(/price of.*\d/)
      .first()
      .waitFor();
    await click("button", "Store the graph");
    await click("link", "Preview its questions");
    await click("button", "Delete");
    await click("button", "Delete it");
    await page.getByRole("table", { name: "Graphs" }).waitFor();
    expect(await graphNames()).not.toContain("frames");
  });

  test("a folder of pages shows its facts with their quotes, and both sides of a disagreement", async () => {
    const pages = join(folder, "help");
    mkdirSync(pages);
    const returns = (days: number): string => `# Returns\n\nYou can return any item within ${days} days of delivery.\n`;
    writeFileSync(join(pages, "returns.md"), returns(30));
    writeFileSync(join(pages, "old-returns.md"), returns(14));
    writeFileSync(join(pages, "warranty.md"), "# Warranty\n\nEvery lamp has a warranty of 2 years.\n");
    await page.goto(`${origin}/#/bring`);
    await page.getByLabel("Choose a folder").setInputFiles(pages);
    const quotes = (name: string) => page.getByRole("region", { name }).getByRole("blockquote");
    expect(await quotes("Facts by page").innerText()).toContain("Every lamp has a warranty of 2 years");
    expect((await quotes("Disagreements").allInnerTexts()).join()).toMatch(/14 days.*30 days/);
  });

  test("a hunt starts with the preview's choices, a budget and a gate, at the cost that was shown", async () => {
    await page.goto(`${origin}/#/graphs/shop`);
    for (const kind of [/^Yes\/No/, /^Multiple choice/]) await page.getByRole("checkbox", { name: kind }).uncheck();
    await click("button", "Preview");
    await page.waitForURL(/types=3/);
    await click("link", "New hunt");
    await field("Name").fill("first");
    await field("Rounds").fill("1");
    await field("Questions a round").fill("12");
    await field("Most calls").fill("5");
    await field("Least accuracy, %").fill("90");
    await field("Critical columns").check();
    await shows("would spend its budget and pause");
    await shows("Up to 1 round of 12 questions");
    const shown = await page.getByRole("complementary", { name: "Calls and cost" }).innerText();
    await click("button", "Start the hunt");
    await click("button", "Raise the budget");
    await enter("Most calls", "500");
    await finished("first");

    const settings = (await api.hunts.getHunt({ id: "first" })).hunt!.manifest!.settings!;
    expect(settings).toMatchObject({ types: [3], gate: { minAccuracy: 0.9, neverWrong: ["critical"] } });
    const { calls, cost } = await estimate(api, settings, ["bot"]);
    expect(shown).toMatch(new RegExp(`${calls}\\s+calls at most\\s+${cost!.toFixed(2)}`));
  });

  test("a mend is verified", async () => {
    writeFileSync(mended, "");
    await click("button", "Verify a mend");
    await click("button", "See the cost");
    await field("Name").fill("again");
    await click("button", "Start the hunt");
    await shows("5 of 6 findings are mended");
    expect(await page.getByRole("table", { name: "Still wrong" }).getByRole("rowheader").innerText()).toContain("Arc");
  });

  test("a suite is frozen, a baseline approved, and a schedule set with both, changed and deleted", async () => {
    await page.goto(`${origin}/#/hunts/first`);
    await click("button", "Freeze a suite");
    await enter("Name", "core");
    await page.getByRole("link", { name: "Run core" }).waitFor();
    await page.goto(`${origin}/#/hunts/first`);
    await click("button", "Approve as baseline");
    await enter("Name", "live");
    await page.getByRole("table", { name: "Baselines" }).getByText("live").waitFor();

    await click("link", "Schedules");
    await click("link", "New schedule");
    await field("Graph or suite").selectOption("suite core");
    await field("Name").fill("nightly");
    await field("Baseline").selectOption("live");
    await field("Time zone").selectOption("Europe/Berlin");
    await click("button", "Set the schedule");
    await click("link", "nightly");
    await field("Days").selectOption("1-5");
    await click("button", "Set the schedule");
    await shows("Monday to Friday at 02:30 (Europe/Berlin)");
    const [status] = (await api.schedules.listSchedules({})).schedules;
    expect(status!.schedule).toMatchObject({
      cron: "30 2 * * 1-5",
      settings: { suite: "core", gate: { baseline: "live" } },
    });
    await click("button", "Delete nightly");
    await click("button", "Delete it");
    await shows("No schedules yet");
    expect(faults).toEqual([]);
  });
});
