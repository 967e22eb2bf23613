import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { halluhunter, readRecords, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { guess, Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

test.skipIf(lacksBrowser("the browser test"))(
  "the report needs nothing else, shows replies as text, and can be searched",
  async () => {
    const folder = scratch();
    const markup = "<script>document.title = 'run'</script><img src=x>";
    const provider = await new Provider().start();
    provider.respond = ({ prompt }) => ({ content: `${guess(prompt)}. ${markup}` });
    const flags = ["--graph", writeWorld(folder), "--types", "yes-no,mc", "--rounds", "2", "--out", "."];
    await halluhunter(folder, ["hunt", ...provider.flags, ...flags]).finally(() => provider.stop());
    const findings = readRecords(folder).filter(({ verdict }) => verdict === "incorrect");

    const browser = await launchBrowser();
    try {
      const page = await browser.newPage();
      const [requests, errors] = [[], []];
      page.on("request", (request) => requests.push(request.url())).on("pageerror", (error) => errors.push(error));
      await page.goto(pathToFileURL(join(folder, "report.html")).href);
      expect(await page.title()).toBe("fake · HalluHunter");
      const rate = Number(await page.locator(".figure").first().innerText());
      expect(rate).toBeCloseTo(readSummary(folder).realErrorsPer1000Calls, 0);
      expect(await page.locator(".figure").nth(1).innerText()).toBe(
        `${(100 * readSummary(folder).rounds[0].accuracy).toFixed(1)}%`,
      );
      expect(await page.locator("svg").count()).toBe(3);
      const rows = page.locator("#findings tbody tr:visible");
      expect(await rows.count()).toBe(findings.length);
      expect(await rows.first().innerText()).toContain(markup);

      await page.getByLabel("Search the findings").fill("INCEPTION");
      expect(await rows.count()).toBe(findings.filter(({ facts }) => facts[0].relation === "inception").length);
      expect({ requests: requests.length, errors }).toEqual({ requests: 1, errors: [] });
    } finally {
      await browser.close();
    }
  },
);
