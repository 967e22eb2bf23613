import { type QuestionJson, questionJson } from "../../../libs/domain/question.ts";
import { verdictKinds } from "../../../libs/domain/words.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { factSentence } from "../../console/format.ts";
import type { Api } from "../launch/connect.ts";
import { jsonLines } from "./terminal.ts";

/** A line of records.jsonl. It holds nothing that differs between two runs of the same hunt, such as a time. */
interface RecordJson extends QuestionJson {
  round: number;
  slot: number;
  reply: string;
  verdict: string;
  /** The step of the judge that decided. */
  step: string;
  choice?: string;
  error?: string;
}

function recordJson({ round, slot, question, reply, verdict }: Record): RecordJson {
  return {
    round,
    slot,
    ...questionJson(question!),
    reply: reply!.text,
    verdict: verdictKinds.word(verdict!.kind),
    step: verdict!.step,
    ...(verdict!.choice && { choice: verdict!.choice }),
    ...(reply!.error && { error: reply!.error }),
  };
}

/** A spreadsheet runs a cell that starts like a formula, so such text gets an apostrophe. A number stays a number. */
export function csvCell(value: string | number): string {
  const raw = String(value);
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(raw) && !/^-?\d+(\.\d+)?$/.test(raw) ? `'${raw}` : raw;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const CSV_COLUMNS = [
  "round",
  "slot",
  "id",
  "type",
  "hops",
  "ask",
  "topic",
  "facts",
  "text",
  "options",
  "expected",
  "reply",
  "verdict",
] as const;

function csvLine(record: Record): string {
  const json = recordJson(record);
  const row = {
    ...json,
    topic: json.topic ?? "",
    facts: record.question!.facts.map(factSentence).join("; "),
    options: json.options?.join(" | ") ?? "",
  };
  return `${CSV_COLUMNS.map((column) => csvCell(row[column])).join(",")}\r\n`;
}

export async function* recordPages(
  api: Api,
  huntId: string,
  verdict = VerdictKind.UNSPECIFIED,
): AsyncGenerator<Record[]> {
  let pageToken = "";
  do {
    const page = await api.records.listRecords({ huntId, verdict, pageSize: 1000, pageToken });
    yield page.records;
    pageToken = page.nextPageToken;
  } while (pageToken);
}

/** A hunt's records as text, a page at a time. */
export async function* exportRecords(api: Api, huntId: string, format: "jsonl" | "csv"): AsyncGenerator<string> {
  let header = format === "csv" ? `${CSV_COLUMNS.join(",")}\r\n` : "";
  for await (const records of recordPages(api, huntId)) {
    yield header + (format === "csv" ? records.map(csvLine).join("") : jsonLines(records.map(recordJson)));
    header = "";
  }
}
