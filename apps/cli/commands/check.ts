import { existsSync } from "node:fs";
import { join } from "node:path";
import { chunks, chunksByWeight } from "../../../libs/collections.ts";
import type { CheckSummary } from "../../../libs/domain/check-summary.ts";
import { claimJson } from "../../../libs/domain/claim-json.ts";
import { invalid } from "../../../libs/errors.ts";
import type { CheckResult } from "../../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import { MODEL_DEADLINE_MS } from "../../../libs/rpc/route.ts";
import { fileSource, type TextFile } from "../../../libs/text/source.ts";
import { checkHeadline, renderCheckReport, wrongFactText } from "../../console/report/check-report.tsx";
import { type Api, withApi } from "../../runtime/connect.ts";
import { pinGraph } from "../../runtime/graphs/find.ts";
import { makeOutFolder } from "../../runtime/results/results.ts";
import { writeWhole } from "../../runtime/results/whole.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { jsonLines, oneLine, print, tell } from "../../runtime/terminal.ts";
import { type Line, readLog } from "../check/log.ts";
import { Tally } from "../check/tally.ts";
import { EXIT } from "../exit.ts";

const REPLIES_PER_REQUEST = 200;
/** Few enough that a slow judge model answers them all before the call's deadline. */
const REPLIES_WITH_MODEL = 20;
const CHARS_PER_REQUEST = 2 ** 20;
const FACTS_SHOWN = 5;
const EXITS = { passed: EXIT.done, failed: EXIT.gateFailed, unmeasured: EXIT.couldNotMeasure };

async function resultsOf(api: Api, graph: string, judgeModel: string, lines: Line[]): Promise<CheckResult[]> {
  const exchanges = lines.flatMap(({ replies }) => replies.map(({ exchange }) => exchange));
  const results: CheckResult[] = [];
  for (const batch of chunks(exchanges, judgeModel ? REPLIES_WITH_MODEL : REPLIES_PER_REQUEST))
    results.push(...(await api.checks.check({ graph, batch, judgeModel }, { timeoutMs: MODEL_DEADLINE_MS })).results);
  return results;
}

async function report(summary: CheckSummary, out: string | undefined): Promise<void> {
  tell(checkHeadline(summary));
  for (const wrong of summary.wrong.slice(0, FACTS_SHOWN)) {
    const { stated, line } = wrong.examples[0]!;
    tell(
      oneLine(
        `${wrong.contradicted} wrong${wrong.cause ? ` (${wrong.cause})` : ""}: ${wrongFactText(wrong)}. Line ${line} says ${stated}.`,
        200,
      ),
    );
  }
  if (summary.gate) tell([`Gate: ${summary.gate.state}.`, ...summary.gate.reasons].join(" "));
  if (!out) return;
  await writeWhole(join(out, "summary.json"), [`${JSON.stringify(summary, null, 2)}\n`]);
  await writeWhole(join(out, "report.html"), [renderCheckReport(summary)]);
  tell(`Report: ${join(out, "report.html")}`);
}

export async function check(settings: Resolved, file: string): Promise<number> {
  const { graph: given, "judge-model": judgeModel = "", server } = settings;
  // A config's `out` is for its hunts, whose files have the same names.
  const { out } = settings.flags;
  if (!given) throw invalid("Name the graph to check against, with --graph.");
  const source: TextFile = file === "-" ? { name: "standard input", open: () => process.stdin } : fileSource(file);
  if (out) await makeOutFolder(out);
  return withApi(
    settings,
    { needs: judgeModel || settings.reader ? ["kg", "target-gateway"] : ["kg"] },
    async (api) => {
      // A checker may not look a graph up, so Check itself pins a server's.
      const named = server && !existsSync(given) ? given : await pinGraph(api, settings, given);
      const { graph } = await api.checks.check({ graph: named, judgeModel }, { timeoutMs: MODEL_DEADLINE_MS });
      const tally = new Tally();
      for await (const read of readLog(source)) {
        for (const lines of chunksByWeight(read, CHARS_PER_REQUEST, ({ weight }) => weight)) {
          const results = (await resultsOf(api, graph, judgeModel, lines)).values();
          const checked = lines.map(({ line, object, replies }) => {
            const claims = replies.flatMap(({ turn }) => {
              const result = results.next().value!;
              tally.add(result, line);
              return result.claims.map((claim) => Object.assign(claimJson(claim), { turn }));
            });
            return { ...object, claims };
          });
          await print(jsonLines(checked));
        }
      }
      const summary = tally.summary(source.name, graph, {
        maxWrong: settings["max-wrong"],
        neverWrong: settings["never-wrong"] ?? [],
      });
      await report(summary, out);
      return EXITS[summary.gate?.state ?? "passed"];
    },
  );
}
