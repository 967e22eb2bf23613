// The console of a server that authenticates, in a real browser and with a real OpenID provider.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Role } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { tokenHeaders } from "../../libs/rpc/caller.ts";
import { connectHttp } from "../../libs/rpc/http-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { MAIN } from "../support/cli.ts";
import { startIssuer } from "../support/issuer.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const port = await freePort();
const root = `http://127.0.0.1:${port}/`;
const issuer = await startIssuer(root);
const server = new Daemon(join(folder, "serve.log"), process.execPath, [MAIN, "serve", "--config", "c.yaml"], {
  cwd: folder,
});
const apiWith = (token) =>
  createClients(
    PUBLIC_API,
    connectHttp(root, (url, request) =>
      fetch(url, { ...request, headers: { ...request.headers, ...tokenHeaders(token) } }),
    ),
  );
const operator = apiWith(await issuer.tokenFor("operator"));
afterAll(() => issuer.stop());

describe.skipIf(lacksBrowser("the sign-in test"))("signing in", () => {
  let browser: Browser;
  let page: Page;
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const shows = (text) => page.getByText(text).first().waitFor();
  async function signInAs(account) {
    await click("Continue to sign in");
    await page.getByLabel("Account").fill(account);
    await click("Continue");
  }

  beforeAll(async () => {
    writeFileSync(join(folder, "yes.mjs"), "export default async () => 'Yes';");
    const config = {
      "data-dir": ".",
      "grpc-port": 0,
      "http-port": port,
      "target-module": "yes.mjs",
      oidc: issuer.config,
    };
    writeFileSync(join(folder, "c.yaml"), stringify(config));
    server.start();
    browser = await launchBrowser();
    page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    await until("the server", () => operator.hunts.listHunts({}));
    await importPath(operator, writeWorld(folder), "world");
    const settings = { graph: "world", target: "default", types: [QuestionType.YES_NO], rounds: 1, questions: 8 };
    await operator.hunts.startHunt({ id: "h", settings });
    await until("the hunt", async () => (await operator.hunts.getHunt({ id: "h" })).hunt.endTime);
  });
  afterAll(() => browser?.close());

  test("an answer to a sign-in that was not started here is refused", async () => {
    await page.goto(`${root}?code=made-up&state=made-up`);
    await shows("This sign-in was not started here");
  });

  test("a reviewer comes back to the page they asked for, reviews in their own name, and cannot start a hunt", async () => {
    await page.goto(`${root}#/review/h`);
    await signInAs("reviewer");
    await shows("0 of 4 reviewed");
    expect(page.url()).toBe(`${root}#/review/h`);
    await Promise.all([page.waitForResponse(/ReviewRecord/), page.keyboard.press("1")]);
    const { entry } = (await operator.trails.listEntries({ huntId: "h" })).entries.at(-1);
    expect([entry.event.case, entry.caller]).toEqual(["reviewed", "reviewer@example.com"]);
    await page.goto(`${root}#/start`);
    await shows("Your role cannot start hunts");
  });

  test("signing out ends the session, and an outsider is told why they are kept out", async () => {
    const session = await page.evaluate(() => localStorage.getItem("halluhunter.token"));
    await apiWith(session).hunts.listHunts({});
    await click("Sign out");
    await signInAs("outsider");
    expect(await page.getByRole("alert").innerText()).toContain("outsider@example.com");
    await expect(apiWith(session).hunts.listHunts({})).rejects.toMatchObject({ code: "unauthenticated" });
  });

  test("a viewer's API key only reads, and once revoked leads back to signing in", async () => {
    const { token } = await operator.access.createKey({ name: "screen", role: Role.VIEWER });
    await page.goto(`${root}#/review/h`);
    await click("Use an API key instead");
    await page.locator("[name=key]:focus").fill("wrong");
    await page.keyboard.press("Enter");
    await shows("That is not an API key");
    await page.locator("[name=key]:focus").fill(token);
    await click("Sign in");
    expect(await page.getByRole("button", { name: "Real error" }).isDisabled()).toBe(true);
    await operator.access.revokeKey({ name: "screen" });
    // The review page polls, so it may show the sign-in form before a link could be clicked.
    await page.goto(`${root}#/graphs`);
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
    await shows("revoked");
  });
});
