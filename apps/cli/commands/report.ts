import { join } from "node:path";
import { storedResults } from "../../console/report/load.ts";
import { withApi } from "../../runtime/connect.ts";
import { writeResults } from "../../runtime/results/results.ts";
import { flagsToFind, outFolder } from "../../runtime/saved-command.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print } from "../../runtime/terminal.ts";
import { summaryText } from "../output/summary.ts";
import { COMPARING } from "./compare.ts";

/** Writes the results of a hunt in any state, with today's reviews. It asks no target. */
export const report = (settings: Resolved, id: string): Promise<void> =>
  withApi(settings, { needs: [...COMPARING.needs, "target-gateway"] }, async (api) => {
    const { summary, gate } = await storedResults(api, id);
    const out = outFolder(settings, id);
    const findings = await writeResults(api, summary, out, gate, flagsToFind(settings));
    await print(`${summaryText(summary, findings, gate)}Report: ${join(out, "report.html")}\n`);
  });
