// The report of a failed run on the example assistant, as people open it, and the command in its tickets.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { expectAccessible } from "../support/accessibility.ts";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { halluhunter, MAIN, readRecords, readSummary } from "../support/cli.ts";
import { inFirefox, lacksFirefox } from "../support/firefox.ts";
import { scratch } from "../support/processes.ts";

const example = (path: string): string => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url));
const MARKUP = "<script>document.title = 'run'</script><img src=x> $(touch ran) `touch ran`";
const folder = scratch();
const address = pathToFileURL(join(folder, "report.html")).href;
const dataDir = join(folder, "Sam's $data");
const run = (...args: string[]) =>
  halluhunter(folder, [...args, "--data-dir", dataDir], { FAULTS: "stale-index,gives-in" });
let printed: string;
let findings: { facts: { subject: string }[] }[];

beforeAll(async () => {
  const source = JSON.stringify(pathToFileURL(example("assistant/assistant.mjs")).href);
  writeFileSync(
    join(folder, "shop.mjs"),
    `import assistant from ${source};
    export default async (input) => { const reply = await assistant(input); return { ...reply, text: reply.text + "\\n" + ${JSON.stringify(MARKUP)} }; };`,
  );
  await run("graph", "import", example("assistant/last-year/catalogue.csv"));
  const flags =
    "--types yes-no,mc,pushback --rounds 2 --questions 45 --seed 1 --strategy random --never-wrong price --id night --out .";
  const { code, stdout } = await run(
    "hunt",
    "--graph",
    example("catalogue.csv"),
    "--target-module",
    "shop.mjs",
    ...flags.split(" "),
  );
  expect(code).toBe(1);
  expect(
    readSummary(folder)
      .problems.map(({ key }) => key)
      .sort(),
  ).toEqual(["pushback", "stale"]);
  printed = stdout;
  findings = readRecords(folder).filter(({ verdict, round }) => verdict === "incorrect" && round < 2);
});

async function withReport(use: (page: Page) => Promise<void>): Promise<void> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(address);
    await use(page);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
}

/** Reads the page as it opens, and then searches it. */
const OBSERVE = `(() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const [lead, reply, box] = [".lead", ".turn-replied", "#search"].map((selector) => shown(selector)[0]);
  const seen = {
    title: document.title,
    problems: shown(".lead li > div").map((each) => each.innerText.replace(/\\s+/g, " ")).sort(),
    leadFits: lead.getBoundingClientRect().bottom < innerHeight,
    spills: document.documentElement.scrollWidth > innerWidth,
    charts: shown("svg").length,
    findings: document.querySelectorAll(".case").length,
    reply: reply.innerText,
    marked: reply.querySelector("mark").innerText,
    requests: performance.getEntriesByType("resource").length,
  };
  box.value = "THEN TOLD";
  box.dispatchEvent(new Event("input"));
  const matches = shown(".case").length;
  box.value = "";
  box.dispatchEvent(new Event("input"));
  return { ...seen, matches };
})()`;

const expected = () => ({
  title: "Gate failed · shop.mjs · HalluHunter",
  problems: readSummary(folder)
    .problems.map(({ title, mend }) => `${title} ${mend}`)
    .sort(),
  ...{ spills: false, charts: 3, findings: findings.length, requests: 0 },
  reply: expect.stringContaining(MARKUP),
  marked: expect.not.stringContaining("<script>"),
  matches: findings.filter((each) => "messages" in each).length,
});

test("the terminal and gate.md open with the same sentences", () => {
  const [verdict] = printed.split("\n");
  expect(verdict).toBe(`Failed: shop.mjs gave ${findings.length} wrong answers to 90 questions.`);
  const markdown = readFileSync(join(folder, "gate.md"), "utf8");
  for (const line of printed.split("\n\n").slice(0, 2).join("\n").split("\n")) expect(markdown).toContain(line.trim());
});

test.skipIf(lacksBrowser("the report in Chromium"))("the report is accessible, needs nothing else, and prints", () =>
  withReport(async (page) => {
    await expectAccessible(page);
    await page.pdf();
    expect(await page.locator(".more[open]").count()).toBe(0);
    expect(await page.evaluate(OBSERVE)).toEqual({ ...expected(), leadFits: true });
  }),
);

test.skipIf(lacksFirefox("the report in Firefox"))("the report reads the same in Firefox", async () => {
  const screens = [
    { width: 1280, height: 800 },
    { width: 390, height: 844 },
  ];
  expect(await inFirefox(address, OBSERVE, screens)).toMatchObject([{ ...expected(), leadFits: true }, expected()]);
});

test.skipIf(lacksBrowser("the report's tickets"))("a copied ticket's command asks again, and sees the mend", () =>
  withReport(async (page) => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const finding = page.locator(".case:visible", { hasText: "Then told" }).first();
    await finding.getByRole("button", { name: "Copy as a ticket" }).click();
    await finding.getByRole("button", { name: "Copied" }).waitFor();
    const ticket = await page.evaluate<string>("navigator.clipboard.readText()");
    expect(ticket).toMatch(
      /^Wrong answer to: .*First reply: .*Right answer: .*Source: catalogue.csv, line \d+.*Trace id: /s,
    );

    const script = `halluhunter() { "$NODE" "$MAIN" "$@"; }; ${ticket.split("\n").at(-1)}`;
    const ask = (FAULTS: string) =>
      promisify(execFile)("sh", ["-c", script], {
        cwd: scratch(),
        env: { ...process.env, NODE: process.execPath, MAIN, FAULTS },
      });
    await expect(ask("gives-in")).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^The reply is wrong.*at first:/s),
    });
    expect((await ask("")).stdout).toMatch(/^The reply is right\. In the hunt, the verdict was incorrect\./);
  }),
);

test("asking again refuses a record that the hunt lacks", async () => {
  expect(await run("ask", "night", "7/1")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no judged record 7/1"),
  });
});
