import { join, resolve } from "node:path";
import { ComparisonSchema } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { EXIT } from "../exit.ts";
import { withApi } from "../launch/connect.ts";
import { comparisonText, writeComparison } from "../output/comparison.ts";
import { jsonOf } from "../output/list.ts";
import { makeOutFolder } from "../output/results.ts";
import { print } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";
import { pinGraph } from "./graph.ts";

export const COMPARING = { needs: ["kg", "evaluator", "audit"] } as const;

/** For calls that read whole rounds, or plan them. */
export const READING = { timeoutMs: 1_800_000 };

export const compare = (settings: Resolved, a: string, b: string): Promise<number> =>
  withApi(settings, COMPARING, async (api) => {
    // The config's graph is the one to hunt on, and may have nothing to do with these two.
    const graph = settings.flags.graph ? await pinGraph(api, settings, settings.flags.graph) : "";
    const comparison = (await api.comparisons.compareHunts({ a, b, graph, margin: settings.margin }, READING))
      .comparison!;
    const folder = settings.out ? resolve(settings.out) : join(settings["data-dir"], "comparisons", a, b);
    await makeOutFolder(folder);
    const page = await writeComparison(folder, comparison);
    await print(
      settings.json
        ? `${jsonOf(ComparisonSchema, comparison)}\n`
        : `${comparisonText(comparison)}Comparison: ${page}\n`,
    );
    return EXIT.done;
  });
