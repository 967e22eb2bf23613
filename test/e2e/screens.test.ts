// The console on a server with projects: the home page, search and reports, and then every screen under axe.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { SuiteSource } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { tokenHeaders } from "../../libs/rpc/caller.ts";
import { connectHttp } from "../../libs/rpc/http-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { expectAccessible } from "../support/accessibility.ts";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";

const CATALOGUE = resolve("examples/catalogue.csv");
const folder = scratch();
const broken = join(folder, "broken");
const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
const server = new Daemon(join(folder, "log"), process.execPath, [MAIN, "serve", "--config", "c.yaml"], {
  cwd: folder,
});

/** It makes things up while `broken` exists. */
const TARGET = `
  import { existsSync } from "node:fs";
  import { createAssistant } from ${JSON.stringify(resolve("examples/assistant/assistant.mjs"))};
  const [sound, faulty] = [createAssistant([]), createAssistant(["invents"])];
  export default (call) => (existsSync(${JSON.stringify(broken)}) ? faulty : sound)(call);`;

describe.skipIf(lacksBrowser("the test of every screen"))("the console's screens", () => {
  let browser: Browser;
  let page: Page;
  let token: string;
  const errors = [];
  const send = (url, request) => fetch(url, { ...request, headers: { ...request.headers, ...tokenHeaders(token) } });
  const api = createClients(PUBLIC_API, connectHttp(origin, send));
  const shows = (text) => page.getByText(text).first().waitFor();
  const open = (path) => page.goto(`${origin}/#/${path}`);

  async function hunt(id, types = [QuestionType.WH, QuestionType.INVENTED]) {
    const settings = { graph: "catalogue", target: "shop", types, rounds: 1, questions: 20, seed: 1 };
    await api.hunts.startHunt({ id, settings: { ...settings, strategy: "random", gate: { minAccuracy: 0.9 } } });
    await until(id, async () => (await api.hunts.getHunt({ id })).hunt.endTime);
  }

  beforeAll(async () => {
    writeFileSync(join(folder, "shop.mjs"), TARGET);
    const ports = { "http-port": port, "grpc-port": await freePort(), "caller-requests-per-second": 10_000 };
    const config = { ...ports, targets: { shop: { "target-module": "shop.mjs" } } };
    writeFileSync(join(folder, "c.yaml"), JSON.stringify(config));
    await halluhunter(folder, ["graph", "import", CATALOGUE]);
    token = (await halluhunter(folder, ["key", "create", "root", "--role", "admin"])).stdout.trim();
    await halluhunter(folder, ["key", "create", "ci", "--role", "viewer", "--project", "support"]);
    server.start();
    browser = await launchBrowser();
    page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    await until("the server", async () => (await fetch(`${origin}/readyz`)).ok);
  });
  afterAll(async () => {
    await browser?.close();
    expect(errors).toEqual([]);
  });

  test("signing in passes axe", async () => {
    await open("");
    await page.getByLabel("API key").waitFor();
    await expectAccessible(page);
    await page.getByLabel("API key").fill(token);
    await page.keyboard.press("Enter");
    await page.getByLabel("Project").waitFor();
  });

  test("the home page follows a problem: new, not verified, mended and back", async () => {
    async function expectState(state) {
      await page.reload();
      await expect.poll(() => page.locator(".tracked .badge").allInnerTexts(), { timeout: 20_000 }).toEqual([state]);
    }
    writeFileSync(broken, "");
    await hunt("first");
    await expectState("new");
    await shows("gate failed");
    rmSync(broken);
    await hunt("other", [QuestionType.WH]);
    await expectState("not verified");
    await hunt("mended");
    await expectState("mended");
    await shows("1 mended");
    writeFileSync(broken, "");
    await hunt("back");
    await expectState("back");
  });

  test("a search is in the address, and so is each record", async () => {
    await page.getByRole("link", { name: "Findings of hunt back" }).click();
    const [finding] = (await api.recordSearch.searchRecords({ huntId: "back", verdict: VerdictKind.INCORRECT }))
      .records;
    await page.getByLabel("Search").fill(finding.question.text.toUpperCase());
    await shows(/^1 match$/);
    await page.reload();
    await shows(/^1 match$/);
    expect(await page.getByLabel("Kind", { exact: true }).inputValue()).toBe("invented");
    await page.getByRole("link", { name: finding.question.text }).click();
    await page.reload();
    await page.getByRole("heading", { name: `Record 0/${finding.slot}` }).waitFor();
    await shows(finding.question.text);
  });

  test("a term opens its meaning", async () => {
    await open("");
    await page.getByRole("button", { name: "gate", exact: true }).click();
    await shows("The checks that a hunt must pass");
    await page.keyboard.press("Escape");
  });

  test("a hunt's report is downloaded", async () => {
    await open("hunts/back");
    const button = page.getByRole("button", { name: "Download the report" });
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    expect(download.suggestedFilename()).toBe("back-report.html");
    expect(readFileSync(await download.path(), "utf8")).toContain("things that do not exist");
    await api.suites.createSuite({ name: "core", source: SuiteSource.FIRST_ROUND, huntId: "mended" });
    await api.gates.approveBaseline({ name: "live", huntId: "mended" });
  });

  test("the mapping editor passes axe", async () => {
    await open("bring");
    await page.getByLabel("Choose files").setInputFiles(CATALOGUE);
    await page.getByText("Reword").first().click();
    await page.getByText("How to read it").click();
    await expectAccessible(page);
  });

  test.each([
    ["", ".tracked"],
    ["hunts", "table"],
    ["hunts/back", ".report section"],
    ["hunts/back/records", "table"],
    ["hunts/back/records/0/0", ".finding"],
    ["review", "table"],
    ["review/back", ".finding"],
    ["trends", ".chart svg"],
    ["compare?a=mended&b=back", ".report"],
    ["start", ".figures"],
    ["graphs", "table"],
    ["graphs/catalogue", "table"],
    ["graphs/catalogue/sharing", "form"],
    ["suites", "table"],
    ["suites/new", "form"],
    ["schedules/set", ".figures"],
    ["spending", "table"],
  ])("#/%s passes axe", async (path, sign) => {
    await page.goto("about:blank");
    await open(path);
    await page.locator(`main ${sign}`).first().waitFor();
    await expectAccessible(page);
  });
});
