// How quickly the console's pages open on a hunt of 100,000 records, beside one of 1,000.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { table } from "../../apps/runtime/terminal.ts";
import { launchBrowser } from "../support/browser.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const SIZES = [1000, 100_000];
const ROUNDS = 5;
const DECISIONS = 100;

/** Wrong on about a quarter, in replies of 200 characters. */
const TARGET = `export default async ({ question: { id, expected } }) =>
  (/[0-3]$/.test(id) ? ({ Yes: "No", No: "Yes", A: "B" }[expected] ?? "A") : expected) + ". " + "So it is. ".repeat(20);`;

type Step = (page: Page, id: string) => Promise<unknown>;

const opening =
  (path: (id: string) => string, sign: string): Step =>
  async (page, id) => {
    await page.goto(new URL(path(id), page.url()).href);
    await page.locator(sign).first().waitFor();
  };

const STEPS: Record<string, Step> = {
  "results, first time": opening((id) => `#/hunts/${id}`, ".chart svg"),
  records: opening((id) => `#/hunts/${id}/records`, '[aria-label="Records"]'),
  "results again": opening((id) => `#/hunts/${id}`, ".chart svg"),
  "review queue": opening((id) => `#/review/${id}`, ".finding"),
  [`${DECISIONS} decisions, each saved`]: async (page) => {
    for (let made = 1; made <= DECISIONS; made++) {
      await Promise.all([page.waitForResponse(/ReviewRecord/), page.keyboard.press("1")]);
    }
  },
  "compared with its twin": opening((id) => `#/compare?a=${id}-twin&b=${id}`, ".report"),
};

export async function run(): Promise<void> {
  const folder = scratch();
  writeFileSync(join(folder, "target.mjs"), TARGET);
  const common = ["--graph", writeWorld(folder, 40_000), "--target-module", "target.mjs", "--types", "yes-no,mc"];
  for (const size of SIZES) {
    for (const [id, rounds] of [
      [`h${size}`, ROUNDS],
      [`h${size}-twin`, 1],
    ]) {
      const search = ["--strategy", "random", "--rounds", `${rounds}`, "--questions", `${size / ROUNDS}`];
      const { code, stderr } = await halluhunter(folder, [
        "hunt",
        ...common,
        ...search,
        "--concurrency",
        "256",
        "--id",
        `${id}`,
      ]);
      if (code !== 0) throw new Error(stderr);
    }
  }

  const port = await freePort();
  const flags = ["--headless", "--http-port", `${port}`, "--data-dir", join(folder, ".halluhunter")];
  const server = new Daemon(join(folder, "view.log"), process.execPath, [MAIN, "view", ...flags]).start();
  await until("the console", () => server.log.includes("http:"));
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${port}`);
    const rows = Object.keys(STEPS).map((name) => [name]);
    for (const size of SIZES) {
      for (const [i, step] of Object.values(STEPS).entries()) {
        const started = performance.now();
        await step(page, `h${size}`);
        rows[i]!.push(`${Math.round(performance.now() - started)} ms`);
      }
    }
    console.log(table([["records", ...SIZES.map(String)], ...rows]));
  } finally {
    await browser.close();
    await server.stop();
  }
}
