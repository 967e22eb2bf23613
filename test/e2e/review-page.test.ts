// The review page in a real browser, when saves are slow or fail and when two people share a queue.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import { QueueFilter } from "../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { connectHttp } from "../../libs/rpc/http-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const { REAL_ERROR, WRONG_VERDICT, BAD_QUESTION, WRONG_FACT } = ReviewMark;
const SAVE = /ReviewRecord/;

const folder = scratch();
const [hold, stale] = [join(folder, "hold"), join(folder, "stale")];
const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
const api = createClients(PUBLIC_API, connectHttp(origin));
const flags = ["--headless", "--http-port", `${port}`, "--data-dir", folder, "--config", join(folder, "config.yaml")];
const server = new Daemon(join(folder, "view.log"), process.execPath, [MAIN, "view", ...flags]);

/** `weak` is always wrong, and stops at three replies while `hold` exists. `prod` is right until `stale` exists. */
const target = (isWrong) => `
  import { existsSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  let held = 0;
  const holding = () => existsSync(${JSON.stringify(hold)});
  export default async ({ question: { expected } }) => {
    if (holding() && ++held > 3) while (holding()) await setTimeout(20);
    if (!(${isWrong})) return expected;
    return { Yes: "No", No: "Yes" }[expected] ?? "Well, let me think about it.\\nI believe the answer is Quxford.";
  };`;

describe.skipIf(lacksBrowser("the review page's test"))("reviewing in the console", () => {
  let browser: Browser;
  let world: string;
  const errors = [];

  /** Each test has its own graph, since a review changes what later hunts on a graph ask. */
  async function start(id, settings = {}) {
    const { graph = id } = settings;
    if (graph === id) await importPath(api, world, graph);
    const usual = { target: "weak", types: [QuestionType.YES_NO], strategy: "random", rounds: 1, questions: 6 };
    await api.hunts.startHunt({ id, settings: { ...usual, graph, ...settings } });
  }
  const ended = (id) => until(id, async () => (await api.hunts.getHunt({ id })).hunt.endTime);
  const hunt = (id, settings) => start(id, settings).then(() => ended(id));
  const reviews = async (huntId) =>
    (await api.reviews.listQueue({ huntId, filter: QueueFilter.ALL })).records.map(({ review }) => review);
  const stored = (id) => expect.poll(() => reviews(id), { timeout: 30_000 });
  const storedMarks = (id) =>
    expect.poll(async () => (await reviews(id)).map((review) => review?.mark ?? 0), { timeout: 30_000 });

  async function open(path, first = "Real error") {
    const page = await browser.newPage();
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => errors.push(error.message));
    const shows = (text) => page.getByText(text).first().waitFor();
    await page.goto(`${origin}/#/${path}`);
    await shows(first);
    const button = (name) => page.getByRole("button", { name });
    return { page, shows, button, type: (keys) => page.keyboard.type(keys) };
  }

  /** Holds the page's next save, and fails it when the returned function is called. */
  async function failNextSave(page) {
    let fail: () => void;
    const failed = new Promise<void>((resolve) => {
      fail = resolve;
    });
    await page.route(SAVE, (route) => failed.then(() => route.fulfill({ status: 503 })), { times: 1 });
    return fail;
  }

  beforeAll(async () => {
    writeFileSync(join(folder, "weak.mjs"), target("true"));
    writeFileSync(join(folder, "prod.mjs"), target(`existsSync(${JSON.stringify(stale)})`));
    writeFileSync(
      join(folder, "config.yaml"),
      "targets: { weak: { target-module: weak.mjs }, prod: { target-module: prod.mjs } }",
    );
    world = writeWorld(folder);
    server.start();
    browser = await launchBrowser();
    await until("the console's address", () => server.log.includes(origin));
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  test("findings join the queue while the hunt runs, and it is complete only at the end", async () => {
    writeFileSync(hold, "");
    await start("live");
    await until("the queue", () => api.reviews.countReviews({ huntId: "live" }));
    const { page, shows, type } = await open("review/live", "0 of 3 reviewed");
    await page.getByRole("list", { name: "Queue" }).getByRole("listitem").nth(2).waitFor();
    await type("111");
    await shows("Waiting for findings");
    rmSync(hold);
    await shows("3 of 6 reviewed");
    await page.getByRole("list", { name: "Queue" }).getByRole("listitem").nth(5).waitFor();
    await type("333");
    await shows("Every finding is reviewed");
    await storedMarks("live").toEqual([...Array(3).fill(REAL_ERROR), ...Array(3).fill(BAD_QUESTION)]);
  });

  test("a second reviewer is shown the first one's decision, and undo restores it", async () => {
    await hunt("shared");
    const [a, b] = [await open("review/shared"), await open("review/shared")];
    await a.type("nSee the register\n4");
    const theirs = { mark: WRONG_FACT, note: "See the register" };
    await stored("shared").toMatchObject({ 0: theirs });
    await b.type("1");
    await b.page.getByRole("dialog").getByText("See the register").waitFor();
    await b.type("u1\n");
    expect((await reviews("shared")).slice(0, 2)).toMatchObject([theirs, undefined]);
    await b.button("Replace with mine").click();
    await a.page.getByRole("list", { name: "Queue" }).getByText("Real error").waitFor();
    await b.type("u");
    await stored("shared").toMatchObject({ 0: theirs });

    const [{ slot }] = (await api.reviews.listQueue({ huntId: "shared", filter: QueueFilter.ALL })).records;
    const mark = ["review", "mark", "shared", "--record", `0/${slot}`, "--mark", "real-error", "--data-dir", folder];
    const { code, stderr } = await halluhunter(folder, mark);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/replaces the earlier review: wrong-fact.*the register/)]);
  });

  test("pending and failed saves show on any page, and the hunt's figures catch up", async () => {
    await hunt("slow");
    const { page, shows, type, button } = await open("review/slow");
    const fail = await failNextSave(page);
    await type("11111");
    await shows("Saving 5 decisions");
    await shows("0 of 6 reviewed");
    await page.getByRole("link", { name: "slow" }).click();
    await page.getByRole("link", { name: "Records" }).waitFor();
    await shows("Saving 5 decisions");
    fail();
    await shows("1 decision not saved");
    await button("Try again").click();
    await shows(/5 reviewed/);
    await storedMarks("slow").toEqual([...Array(5).fill(REAL_ERROR), 0]);
  });

  test("after a late failure, keys wait and then mean the finding on the screen", async () => {
    await hunt("late");
    const { page, shows, type, button } = await open("review/late");
    const fail = await failNextSave(page);
    await type("133");
    fail();
    await shows("1 decision not saved");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await type("41\n ");
    await storedMarks("late").toEqual([0, BAD_QUESTION, BAD_QUESTION, 0, 0, 0]);
    await button("Try again").click();
    await type("41");
    await storedMarks("late").toEqual([REAL_ERROR, BAD_QUESTION, BAD_QUESTION, WRONG_FACT, REAL_ERROR, 0]);
  });

  test("an accepted answer is required, and deciding again keeps it, the fact and the note", async () => {
    await hunt("detail", { types: [QuestionType.WH], hops: [2] });
    const { page, shows, type } = await open("review/detail");
    await type("2\n \n");
    await page.getByRole("dialog").waitFor();
    await type("Quxford\nknA short form\njk");
    const first = { mark: WRONG_VERDICT, answer: "Quxford", note: "A short form" };
    await stored("detail").toMatchObject({ 0: first });
    await type("2\n4");
    await page.keyboard.press("ArrowDown");
    await type("\nk4\nnNot sure\n");
    await shows("Your note is not saved yet");
    await type("jk1u3");
    await stored("detail").toMatchObject({ 0: first, 1: { fact: 2 }, 2: { mark: BAD_QUESTION, note: "Not sure" } });
  });

  test("a double click decides once, and the end of the queue leads back to what was skipped", async () => {
    await hunt("end");
    const { shows, type, button } = await open("review/end");
    await button("Bad question").dblclick();
    await type("j11114");
    await shows("1 finding still to review");
    await button("Go to the first one skipped").click();
    await type("24");
    await shows("Every finding is reviewed");
    await storedMarks("end").toEqual([BAD_QUESTION, WRONG_VERDICT, ...Array(4).fill(REAL_ERROR)]);
  });

  test("Compare pairs a drop with the same target's previous run, the earlier one as A", async () => {
    const like = { graph: "good", target: "prod", questions: 40 };
    await hunt("good", like);
    await hunt("rival", { ...like, target: "weak" });
    writeFileSync(stale, "");
    await hunt("drop", like);
    rmSync(stale);
    for (const id of ["drop", "good"]) {
      const { page } = await open(`compare?b=${id}`, /B is worse/);
      expect(await page.getByLabel("A: to compare with").inputValue()).toBe("good");
      expect(await page.getByLabel("B: the run in question").inputValue()).toBe("drop");
    }
    await open("compare?b=rival", "These are different targets");
  });

  test("a wordy reply that was marked right is not broken, in its own run or another with that reply", async () => {
    const like = { graph: "right", target: "prod", types: [QuestionType.WH] };
    await hunt("right", like);
    for (const id of ["wordy", "wordy-too"]) await hunt(id, { ...like, target: "weak" });
    const broke = async (b) => (await api.comparisons.compareHunts({ a: "right", b })).comparison.broke.length;
    expect(await broke("wordy")).toBe(6);
    await api.reviews.reviewRecord({ huntId: "wordy", mark: WRONG_VERDICT, answer: "Quxford, the town" });
    expect([await broke("wordy"), await broke("wordy-too")]).toEqual([5, 5]);
  });

  test("Trends marks where reviews came between two runs", async () => {
    const like = { graph: "unreviewed", types: [QuestionType.WH] };
    await hunt("unreviewed", like);
    await hunt("steady", like);
    await api.reviews.reviewRecord({ huntId: "steady", mark: WRONG_VERDICT, answer: "Quxford" });
    await hunt("taught", like);
    const { page } = await open("trends", "Round 0 on unreviewed");
    const chart = page.getByRole("article", { name: "Round 0 on unreviewed" });
    await chart.getByText("A dashed line joins").waitFor();
    await chart.locator("svg a", { hasText: /taught.*1 review/s }).waitFor();
    expect(await chart.locator("svg [stroke-dasharray] path").count()).toBe(1);
  });
});
