import type { FactChange } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { withApi } from "../../runtime/connect.ts";
import { pinGraph } from "../../runtime/graphs/find.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { oneLine, print, tell } from "../../runtime/terminal.ts";

const MAX_LINE_CHARS = 500;

type Kind = "added" | "changed" | "gone";

const kindOf = ({ gone, added }: FactChange): Kind =>
  gone.length === 0 ? "added" : added.length === 0 ? "gone" : "changed";

function changeText(change: FactChange): string {
  const { subject, relation, gone, added } = change;
  const values = [gone, added].flatMap((each) => each.join("; ") || []).join(" → ");
  return `${kindOf(change).padEnd(8)} ${oneLine(`${subject}, ${relation}: ${values}`, MAX_LINE_CHARS)}`;
}

const changeJson = (change: FactChange): string =>
  JSON.stringify({
    change: kindOf(change),
    ...{ subject: change.subject, relation: change.relation, before: change.gone, after: change.added },
  });

export const graphDiff = (settings: Resolved, first: string, second?: string): Promise<void> =>
  withApi(settings, { needs: ["kg"] }, async (api) => {
    const before = second ? await pinGraph(api, settings, first) : "";
    const after = await pinGraph(api, settings, second ?? first);
    const counts: Record<Kind, number> = { added: 0, changed: 0, gone: 0 };
    let compared = "";
    for await (const page of api.graphs.diffGraphs({ before, after })) {
      for (const change of page.changes) counts[kindOf(change)]++;
      await print(page.changes.map((change) => `${(settings.json ? changeJson : changeText)(change)}\n`).join(""));
      compared = `From ${page.before} to ${page.after}`;
    }
    const totals = Object.entries(counts).map(([kind, count]) => `${number(count)} ${kind}`);
    const summary = `${compared}: ${totals.join(", ")}.`;
    if (settings.json) tell(summary);
    else await print(`${summary}\n`);
  });
