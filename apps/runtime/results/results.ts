import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { excerpt } from "../../../libs/domain/excerpt.ts";
import { importanceOfRecord } from "../../../libs/domain/importance.ts";
import { positionOf } from "../../../libs/domain/record.ts";
import { invalid, messageOf } from "../../../libs/errors.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Api } from "../connect.ts";
import { exportRecords, recordPages } from "./records.ts";
import { summaryJson } from "./summary-json.ts";
import { writeWhole } from "./whole.ts";

/** Keeps the report small enough to open from an email. records.jsonl has everything. */
const MAX_REPORTED_FINDINGS = 2000;
const MAX_REPORTED_REPLY = 600;

export async function makeOutFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw invalid(`Cannot make the folder ${folder}: ${messageOf(error)}. Name another with --out.`);
  });
}

/** Those that matter most, in that order. */
async function topRecords(api: Api, { hunt, rounds, confirmation }: Summary, verdict: VerdictKind): Promise<Record[]> {
  const beliefs = new Map(confirmation?.findings.map((each) => [positionOf(each), each.belief]));
  const importance = (record: Record): number => importanceOfRecord(record, beliefs.get(positionOf(record)));
  const findings: Record[] = [];
  for await (const page of recordPages(api, hunt!.id, verdict)) {
    // Any later rounds only repeat questions, to confirm findings or a drop.
    for (const record of page.filter(({ round }) => round < rounds.length))
      findings.push(excerpt(record, MAX_REPORTED_REPLY));
    findings.sort((a, b) => importance(b) - importance(a)).splice(MAX_REPORTED_FINDINGS);
  }
  return findings;
}

/** Writes records.jsonl, summary.json and report.html, and returns the findings that the report shows. */
export async function writeResults(api: Api, summary: Summary, folder: string, gate?: GateResult): Promise<Record[]> {
  const { id } = summary.hunt!;
  const { renderReport } = await import("../../console/report/report.tsx");
  const findings = await topRecords(api, summary, VerdictKind.INCORRECT);
  const disputed = summary.total!.disputed > 0 ? await topRecords(api, summary, VerdictKind.DISPUTED) : [];
  await makeOutFolder(folder);
  await writeWhole(join(folder, "records.jsonl"), exportRecords(api, id, "jsonl"));
  await writeWhole(join(folder, "summary.json"), [`${JSON.stringify(summaryJson(summary, gate), null, 2)}\n`]);
  await writeWhole(join(folder, "report.html"), [renderReport(summary, findings, gate, disputed)]);
  return findings;
}
