import { chunks, chunksByWeight } from "../../../libs/collections.ts";
import { claimJson } from "../../../libs/domain/claim-json.ts";
import { invalid } from "../../../libs/errors.ts";
import type { CheckResult } from "../../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import { MODEL_DEADLINE_MS } from "../../../libs/rpc/route.ts";
import { fileSource, type TextFile } from "../../../libs/text/source.ts";
import { withApi } from "../../runtime/connect.ts";
import { pinGraph } from "../../runtime/graphs/find.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { jsonLines, print } from "../../runtime/terminal.ts";
import { readLog } from "../check/log.ts";

const REPLIES_PER_REQUEST = 200;
const CHARS_PER_REQUEST = 2 ** 20;

export async function check(settings: Resolved, file: string): Promise<void> {
  if (!settings.graph) throw invalid("Name the graph to check against, with --graph.");
  const source: TextFile = file === "-" ? { name: "standard input", open: () => process.stdin } : fileSource(file);
  return withApi(settings, { needs: ["kg"] }, async (api) => {
    const graph = await pinGraph(api, settings, settings.graph);
    for await (const read of readLog(source)) {
      for (const lines of chunksByWeight(read, CHARS_PER_REQUEST, ({ weight }) => weight)) {
        const results: CheckResult[] = [];
        for (const batch of chunks(
          lines.flatMap(({ replies }) => replies.map(({ exchange }) => exchange)),
          REPLIES_PER_REQUEST,
        ))
          results.push(...(await api.checks.check({ graph, batch }, { timeoutMs: MODEL_DEADLINE_MS })).results);
        let next = 0;
        await print(
          jsonLines(
            lines.map(({ object, replies }) => ({
              ...object,
              claims: replies.flatMap(({ turn }) =>
                results[next++]!.claims.map((claim) => ({ ...claimJson(claim), turn })),
              ),
            })),
          ),
        );
      }
    }
  });
}
