// Results go to standard output; progress and messages to standard error.
import { fstatSync, writeFileSync } from "node:fs";
import { cannotWrite } from "../../libs/disk.ts";
import type { Log } from "../../libs/telemetry/log.ts";

let status = "";

/** Models' and graphs' text must not move the cursor or recolour the terminal. */
export const oneLine = (text: string, width: number): string => {
  const flat = text.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ").trim();
  return flat.length > width ? `${flat.slice(0, width - 1)}…` : flat;
};

/** Redraws the last line of a terminal. An empty status clears it. */
export function showStatus(line: string): void {
  if (line || status) process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 100) - 1)}`);
  status = line;
}

export function tell(message: string): void {
  const kept = status;
  showStatus("");
  process.stderr.write(`${message.replace(/[^\P{Cc}\n]/gu, " ")}\n`);
  showStatus(kept);
}

/** The stream's own errors, such as a closed pipe, are handled in main.ts. */
export async function print(text: string): Promise<void> {
  if (!fstatSync(1).isFile()) return new Promise((resolve) => process.stdout.write(text, () => resolve()));
  // Node's stream for a file says nothing when a disk fills up in the middle of the last write.
  try {
    writeFileSync(1, text);
  } catch (error) {
    throw cannotWrite("standard output", error);
  }
}

export const jsonLines = (values: unknown[]): string => values.map((value) => `${JSON.stringify(value)}\n`).join("");

/** Columns, the first aligned left and the others right. */
export function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  const line = (row: string[]): string =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]!) : cell.padStart(widths[i]!))).join("  ");
  return `${rows.map(line).join("\n")}\n`;
}

/** Retries repeat a warning, so the last one is remembered and shown only once. */
let lastWarning = "";

export const terminalLog: Log = {
  info: (_, message) => tell(message),
  warn(fields, message) {
    // Skip warnings about single questions: the results or the pause reason report those.
    if ("question" in fields) return;
    if (message !== lastWarning) tell(`Waiting: ${message}`);
    lastWarning = message;
  },
  error: (_, message) => tell(message),
};
