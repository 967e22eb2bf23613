// The console in a real browser, served by `halluhunter view`. The tests follow one user, in order.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { percent } from "../../apps/console/format.ts";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { QueueFilter } from "../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { connectHttp } from "../../libs/rpc/http-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const MARKUP = "<script>document.title = 'run'</script><img src=x>";

const folder = scratch();
const hold = join(folder, "hold");
const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
const api = createClients(PUBLIC_API, connectHttp(origin));
const flags = ["--headless", "--http-port", `${port}`, "--data-dir", folder, "--config", join(folder, "config.yaml")];
const server = new Daemon(join(folder, "view.log"), process.execPath, [MAIN, "view", ...flags]);

/**
 * Wrong on so many questions in eight, always the same ones. While `hold` exists it stops at ten replies.
 * Those are right, because the appeal of a wrong one would wait behind the calls that are held.
 */
const target = (eighths) => `
  import { createHash } from "node:crypto";
  import { existsSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  let calls = 0;
  export default async ({ question: { id, expected, purpose } }) => {
    if (purpose) return "I do not know.";
    const isHeld = () => existsSync(${JSON.stringify(hold)});
    if (++calls <= 10 && isHeld()) return expected;
    while (isHeld()) await setTimeout(20);
    if (createHash("sha256").update(id).digest()[0] % 8 >= ${eighths}) return expected;
    return ({ Yes: "No", No: "Yes", A: "B" }[expected] ?? "A") + ". " + ${JSON.stringify(MARKUP)};
  };`;

/** The made-up world, under ids like Wikidata's. */
function worldFiles() {
  const properties = { born: "P19", member: "P463", founder: "P112", inception: "P571" };
  const world = writeWorld(folder);
  return readdirSync(world).map((name) => {
    const text = readFileSync(join(world, name), "utf8")
      .replace(/\be(\d+)\b/g, "Q$1")
      .replace(/\b(born|member|founder|inception)(?=\t)/g, (relation) => properties[relation]);
    return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
  });
}

describe.skipIf(lacksBrowser("the console's test"))("the console", () => {
  let browser: Browser;
  let page: Page;
  const [requests, complaints] = [[], []];
  const click = (role, name) => page.getByRole(role, { name, exact: true }).click();
  const shows = (text) => page.getByText(text).first().waitFor();
  const state = (word) => page.getByRole("status").getByText(word, { exact: true }).waitFor();

  beforeAll(async () => {
    writeFileSync(join(folder, "old.mjs"), target(2));
    writeFileSync(join(folder, "new.mjs"), target(6));
    writeFileSync(
      join(folder, "config.yaml"),
      "targets: { old: { target-module: old.mjs }, new: { target-module: new.mjs } }",
    );
    server.start();
    browser = await launchBrowser();
    page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && complaints.push(message.text()));
    await until("the console's address", () => server.log.includes(origin));
  });
  afterAll(() => browser?.close());

  test("it starts empty, under a policy that allows only its own origin", async () => {
    const response = await page.goto(origin);
    expect(response.headers()["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
    await shows("No hunts yet");
    await click("button", "Give your name");
    await page.getByLabel("Name", { exact: true }).fill("Zoë");
    await page.keyboard.press("Enter");
  });

  test("a bad file is explained; a graph is uploaded and its questions are previewed", async () => {
    await click("link", "Graphs");
    await click("link", "Bring facts");
    await page
      .getByLabel("Choose files")
      .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("<html>") });
    expect(await page.getByRole("alert").innerText()).toContain("a.csv, line 1");

    await page.getByLabel("Choose files").setInputFiles(worldFiles());
    await page.getByLabel("Name", { exact: true }).fill("world");
    await page.keyboard.press("Enter");
    await click("button", "Store the graph");
    await click("link", "Preview its questions");
    await page.getByRole("table", { name: "Questions" }).waitFor();
    expect(await page.getByRole("rowheader").count()).toBe(24);
  });

  test("a hunt is started, paused, resumed and watched to its end", async () => {
    writeFileSync(hold, "");
    await click("link", "New hunt");
    await page.getByLabel("Target", { exact: true }).selectOption("old");
    await page.getByLabel("Name", { exact: true }).fill("before");
    await page.getByRole("checkbox", { name: /^Open answer/ }).uncheck();
    await page.getByLabel("Rounds").fill("2");
    await page.getByLabel("Questions a round").fill("40");
    await page.getByLabel("Strategy").selectOption("random");
    await click("button", "Start the hunt");
    await shows("Round 0 · 10 of 80");
    await click("button", "Pause");
    await state("paused");
    rmSync(hold);
    await click("button", "Resume");
    await state("finished");

    const { summary } = await api.hunts.getSummary({ huntId: "before" });
    expect(summary.hunt).toMatchObject({ judged: 80, startedBy: "Zoë" });
    await page
      .locator(".figure", { hasText: percent(summary.rounds[0].tally.accuracy) })
      .first()
      .waitFor();
    await page.locator('svg[aria-label="Accuracy by round"]').waitFor();
  });

  test("records are filtered and exported", async () => {
    const { findings } = (await api.hunts.getHunt({ id: "before" })).hunt;
    await click("link", "Records");
    await page.getByLabel("Verdict", { exact: true }).selectOption({ label: "incorrect" });
    await until("the findings", async () => (await page.getByRole("rowheader").count()) === findings);
    await page.reload();
    await shows(`${findings} matches`);
    await click("button", "Export");
    await page.getByLabel("Format").selectOption("jsonl");
    const [download] = await Promise.all([page.waitForEvent("download"), click("button", "Download")]);
    expect(readFileSync(await download.path(), "utf8").match(/\n/g)).toHaveLength(80);
  });

  test("findings are reviewed from the keyboard, with their sources, and a reply's markup stays text", async () => {
    const { records } = await api.reviews.listQueue({ huntId: "before" });
    const [{ subject, subjectLabel, relation }] = records[0].question.facts;
    await click("link", "Review findings");
    expect(await page.getByRole("region", { name: "Reply" }).innerText()).toContain(MARKUP);
    expect(await page.getByRole("link", { name: subjectLabel }).getAttribute("href")).toBe(
      `https://www.wikidata.org/wiki/${subject}#${relation}`,
    );

    // A real error; a bad question with a note; a wrong fact that is undone and becomes a wrong verdict.
    await page.keyboard.type("1n");
    await page.keyboard.type("4 ways to read it\n");
    await page.keyboard.type("34u2");
    await shows(`3 of ${records.length} reviewed`);
    const stored = async () => {
      const reviewed = await api.reviews.listQueue({ huntId: "before", filter: QueueFilter.REVIEWED });
      return reviewed.records.map(({ slot, review }) => [slot, review.mark, review.note, review.reviewer]);
    };
    await expect.poll(stored, { timeout: 60_000 }).toEqual([
      [records[0].slot, ReviewMark.REAL_ERROR, "", "Zoë"],
      [records[1].slot, ReviewMark.BAD_QUESTION, "4 ways to read it", "Zoë"],
      [records[2].slot, ReviewMark.WRONG_VERDICT, "", "Zoë"],
    ]);
  });

  test("the hunt is run again on another target, and the two runs are compared", async () => {
    await click("link", "before");
    await click("link", "Run again");
    await page.getByLabel("Target", { exact: true }).selectOption("new");
    await page.getByLabel("Name", { exact: true }).fill("after");
    await click("button", "Start the hunt");
    await state("finished");
    await page.getByRole("main").getByRole("link", { name: "Compare" }).click();
    await shows(/is worse/i);
    expect(await page.getByLabel("A: to compare with").inputValue()).toBe("before");
    expect(await page.getByRole("main").innerText()).toContain(MARKUP);
  });

  test("both runs are on one trend chart, whose dots lead to them", async () => {
    await click("link", "Trends");
    const chart = page.getByRole("article", { name: "Round 0 on world" });
    await chart.locator("svg a", { hasText: "after" }).click();
    await page.getByRole("heading", { name: "after", exact: true }).waitFor();
  });

  test("a hunt is cancelled from the list, after a question", async () => {
    writeFileSync(hold, "");
    const { settings } = (await api.hunts.getHunt({ id: "after" })).hunt.manifest;
    await api.hunts.startHunt({ id: "needless", settings });
    await page.goto(`${origin}/#/hunts`);
    await click("button", "Cancel needless");
    await click("button", "Cancel the hunt");
    await page.getByRole("row", { name: /needless.*cancelled/ }).waitFor();
  });

  test("it says when a hunt does not exist, and waits for a server that has gone", async () => {
    await page.goto(`${origin}/#/hunts/none`);
    await shows('There is no hunt "none"');
    await server.stop();
    await click("link", "Graphs");
    await shows("Waiting for the server");
    server.start();
    await page.getByRole("link", { name: "world" }).waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("all the while, no request left the origin and no script failed or was blocked", async () => {
    expect(requests.filter((url) => !url.startsWith(`${origin}/`) || url.endsWith("/x"))).toEqual([]);
    expect(complaints).toEqual([]);
  });
});
