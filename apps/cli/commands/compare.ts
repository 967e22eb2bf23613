import { join, resolve } from "node:path";
import { ComparisonSchema } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { withApi } from "../../runtime/connect.ts";
import { pinGraph } from "../../runtime/graphs/find.ts";
import { READING, writeComparison } from "../../runtime/results/gate.ts";
import { makeOutFolder } from "../../runtime/results/results.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print } from "../../runtime/terminal.ts";
import { comparisonText } from "../output/comparison.ts";
import { jsonOf } from "../output/list.ts";

export const COMPARING = { needs: ["kg", "evaluator", "audit"] } as const;

export const compare = (settings: Resolved, a: string, b: string): Promise<void> =>
  withApi(settings, COMPARING, async (api) => {
    // Only the --graph flag counts: the config's graph is for new hunts, and may be unrelated to these two.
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
  });
