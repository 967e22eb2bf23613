import { causeText } from "../../../libs/domain/causes.ts";
import { evidenceText } from "../../../libs/domain/evidence.ts";
import { factsText } from "../../../libs/domain/question.ts";
import { recordJson } from "../../../libs/domain/record-json.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Exporter } from "./exporter.ts";

const COLUMNS = [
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
  "step",
  "reason",
  "confidence",
  "doubtful",
  "revision",
  "model",
  "repeats",
  "review",
  "reviewer",
  "note",
  "span",
  "cause",
  "why",
  "passages",
  "trace",
  "evidence",
  "premise",
  "twin",
  "uptake",
  "first_reply",
  "second_turn",
] as const;

/** A spreadsheet's cell holds 32,767 characters. */
const MAX_PASSAGES_CHARS = 30_000;

/** A spreadsheet runs a cell that starts like a formula, so such text gets an apostrophe. A number stays a number. */
function cell(value: string | number | boolean | null | undefined): string {
  const raw = String(value ?? "");
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(raw) && !/^-?\d+(\.\d+)?$/.test(raw) ? `'${raw}` : raw;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function line(record: Record): string {
  const { review, options, revision = 0, doubtful = false, ...json } = recordJson(record);
  const { confirms, repeat } = record.question!;
  const row = {
    ...json,
    evidence: json.evidence.map(evidenceText).join("; "),
    facts: factsText(record.question!),
    options: options?.map((option, i) => `${String.fromCharCode(65 + i)}. ${option}`).join(" | "),
    doubtful,
    revision,
    // Words, because a spreadsheet reads 1/2 as a date.
    repeats: confirms ? `round ${confirms.round}, slot ${confirms.slot}` : repeat ? "round 0" : "",
    review: review?.mark,
    reviewer: review?.reviewer,
    note: review?.note,
    first_reply: record.reply!.earlier?.text,
    second_turn: record.reply!.earlier && json.secondTurn,
    why: causeText(record.verdict!),
    passages: json.passages?.join("\n\n").slice(0, MAX_PASSAGES_CHARS).toWellFormed(),
  };
  return `${COLUMNS.map((column) => cell(row[column])).join(",")}\r\n`;
}

export const csv: Exporter = { header: () => `${COLUMNS.join(",")}\r\n`, line };
