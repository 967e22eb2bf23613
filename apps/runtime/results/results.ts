import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { invalid, messageOf } from "../../../libs/errors.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Api } from "../connect.ts";
import { exportRecords } from "./records.ts";
import { summaryJson } from "./summary-json.ts";
import { writeWhole } from "./whole.ts";

export async function makeOutFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw invalid(`Cannot make the folder ${folder}: ${messageOf(error)}. Name another with --out.`);
  });
}

/**
 * Writes records.jsonl, summary.json and report.html, and returns the findings that the report shows.
 * `flags` go into the command of each ticket.
 */
export async function writeResults(
  api: Api,
  summary: Summary,
  folder: string,
  gate?: GateResult,
  flags: string[] = [],
): Promise<Record[]> {
  const [{ loadResults }, { renderReport }, { parseHTML }] = await Promise.all([
    import("../../console/report/load.ts"),
    import("../../console/report/report.tsx"),
    import("linkedom"),
  ]);
  const results = await loadResults(api, summary, gate);
  const { document } = parseHTML("<html></html>");
  await makeOutFolder(folder);
  await writeWhole(join(folder, "records.jsonl"), exportRecords(api, summary.hunt!.id, "jsonl"));
  await writeWhole(join(folder, "summary.json"), [`${JSON.stringify(summaryJson(summary, gate), null, 2)}\n`]);
  await writeWhole(join(folder, "report.html"), [renderReport(results, { document, flags })]);
  return results.findings;
}
