// A hunt of 100,000 replies of 8 KB, and then each way of reading it, all under a heap of 256 MB.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { withApi } from "../../apps/runtime/connect.ts";
import { databaseIn } from "../../apps/runtime/data-dir.ts";
import { launchBrowser } from "../support/browser.ts";
import { MAIN, REPORT_USAGE } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const REPLIES = 100_000;
const ROUNDS = 10;
const REPLY_BYTES = 8192;
const HEAP_MEGABYTES = 256;

/** Wrong half the time, and always at length. */
const TARGET = `export default async ({ question: { id, expected } }) => {
  const answer = parseInt(id[0], 16) % 2 ? expected : expected === "Yes" ? "No" : "Yes";
  return (answer + ".\\n\\n" + (id + " words, words. ").repeat(${REPLY_BYTES / 16})).slice(0, ${REPLY_BYTES});
};`;

const megabytes = (bytes: number): number => Math.round(bytes / 1e5) / 10;

function measure(folder: string, name: string, ...flags: string[]): void {
  const output = join(folder, "output");
  const stdout = openSync(output, "w");
  const node = [`--max-old-space-size=${HEAP_MEGABYTES}`, "--import", REPORT_USAGE];
  const args = [...node, MAIN, ...name.split(" "), ...flags, "--data-dir", folder];
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    encoding: "utf8",
    stdio: ["ignore", stdout, "pipe"],
  });
  closeSync(stdout);
  if (status !== 0) throw new Error(`${name}: ${stderr}`);
  const used = JSON.parse(stderr.trim().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  const cpu = ((used.userCPUTime + used.systemCPUTime) / 1e6).toFixed(1);
  console.log(
    `${name}: ${cpu} CPU s, peak ${megabytes(used.maxRSS * 1024)} MB resident, printed ${megabytes(statSync(output).size)} MB`,
  );
}

async function timed(name: string, work: () => Promise<unknown>): Promise<void> {
  const started = performance.now();
  await work();
  console.log(`${name}: ${Math.round(performance.now() - started)} ms`);
}

export async function run(): Promise<void> {
  const folder = scratch();
  writeFileSync(join(folder, "target.mjs"), TARGET);
  const graph = ["--graph", writeWorld(folder, Math.ceil(REPLIES * 0.7)), "--types", "yes-no", "--strategy", "random"];
  const size = ["--rounds", String(ROUNDS), "--questions", String(REPLIES / ROUNDS)];
  measure(folder, "hunt --id large", ...graph, ...size, "--target-module", "target.mjs");
  console.log(`the store: ${megabytes(statSync(databaseIn(folder)).size)} MB`);
  for (const format of ["jsonl", "csv", "promptfoo", "preference"]) {
    measure(folder, `export large --format ${format}`, "--skip-suites");
  }
  measure(folder, "audit verify large");

  await withApi({ "data-dir": folder, flags: {} }, { needs: ["audit"] }, async ({ reviews }) => {
    await timed("a page of the review queue", () => reviews.listQueue({ huntId: "large", pageSize: 50 }));
    await timed("its counts", () => reviews.countReviews({ huntId: "large" }));
  });
  const report = join(folder, "hunts/large/report.html");
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await timed(`opening the report of ${megabytes(statSync(report).size)} MB`, () =>
    page.goto(pathToFileURL(report).href),
  );
  await browser.close();
  measure(folder, "delete large");
}
