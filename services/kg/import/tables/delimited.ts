// CSV and TSV as people save them, with any common separator.
import { pipeline, Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { parse as parseText } from "csv-parse/sync";
import { groupBy } from "../../../../libs/collections.ts";
import { invalid } from "../../../../libs/errors.ts";
import { type Lines, MAX_LINE_CHARS, readLines, type Source } from "../../../../libs/text/source.ts";
import type { RawRow, Table } from "./table.ts";

const DELIMITERS = ["\t", ",", ";", "|"];
/** How far into a file its separator is looked for. */
const HEAD_LINES = 50;
const CSV = { relax_quotes: true, relax_column_count: true, max_record_size: MAX_LINE_CHARS };

/** Excel writes the separator on a line of its own. */
const DECLARATION = /^"?sep=(.)"?$/i;

/** TSV has no quoting, but spreadsheets quote whole cells all the same. A title such as "Heroes" keeps its quotes. */
function splitTabs(line: string): string[] {
  const cells = line.split("\t");
  if (!line.includes('"')) return cells;
  const quoted = (cell: string): boolean => cell.length > 1 && /^"[^"]*(?:""[^"]*)*"$/.test(cell);
  const allQuoted = cells.every((cell) => quoted(cell) || !/\p{L}/u.test(cell));
  return cells.map((cell) =>
    quoted(cell) && (allQuoted || /""|[,;\n]/.test(cell)) ? cell.slice(1, -1).replaceAll('""', '"') : cell,
  );
}

/** The separator that splits the most lines, and the most of them into the same number of cells. */
function guessDelimiter(head: string[]): string {
  const scores = DELIMITERS.map((delimiter) => {
    const widths = head
      .map((line) =>
        delimiter === "\t" ? splitTabs(line) : parseText(line, { ...CSV, delimiter, skip_records_with_error: true })[0],
      )
      .map((cells) => cells?.length ?? 0)
      .filter((width) => width > 1);
    const [usual = []] = [...groupBy(widths, (width) => width).values()].sort((a, b) => b.length - a.length);
    // A tab is hardly ever text. Between the others, a tie goes to the wider table.
    const tieBreak = delimiter === "\t" ? 0.9 : Math.min(usual[0] ?? 0, 80) / 100;
    return widths.length + usual.length + tieBreak;
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))]!;
}

/** A spreadsheet quotes a cell that holds line breaks. A quote that is not closed soon is only text. */
async function* tabRows(batches: AsyncIterable<Lines>): AsyncGenerator<RawRow[]> {
  let held: { line: number; text: string }[] = [];
  let rows: RawRow[] = [];
  const release = (): void => {
    for (const { line, text } of held) rows.push({ line, cells: splitTabs(text) });
    held = [];
  };
  for await (const { first, lines } of batches) {
    for (const [i, text] of lines.entries()) {
      let row = { line: first + i, text };
      if (held.length > 0) {
        const bare = text.replaceAll('""', "");
        if (/^[^"\t]*"(\t|$)/.test(bare)) {
          row = { line: held[0]!.line, text: [...held, row].map((each) => each.text).join("\n") };
          held = [];
        } else if (!/["\t]/.test(bare) && held.length < HEAD_LINES) {
          held.push(row);
          continue;
        } else release();
      }
      const last = row.text.slice(row.text.lastIndexOf("\t") + 1);
      if (last.startsWith('"') && last.split('"').length % 2 === 0 && row.text.length < MAX_LINE_CHARS) held.push(row);
      else rows.push({ line: row.line, cells: splitTabs(row.text) });
    }
    yield rows;
    rows = [];
  }
  release();
  yield rows;
}

async function* csvRows(name: string, batches: AsyncIterable<Lines>, delimiter: string): AsyncGenerator<RawRow[]> {
  const text = Readable.from(batches).map(({ lines }: Lines) => `${lines.join("\n")}\n`);
  const parser = pipeline(text, parse({ ...CSV, delimiter, record_delimiter: "\n", ltrim: true }), () => {});
  let rows: RawRow[] = [];
  let line = 1;
  try {
    for await (const cells of parser as AsyncIterable<string[]>) {
      rows.push({ line, cells });
      line++;
      for (const cell of cells) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      if (rows.length < 2000) continue;
      yield rows;
      rows = [];
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const at = Number(error.records) + 1;
    throw invalid(`${name}, line ${Math.max(at, line)}: a quoted cell never ends. Close its quote, or double it.`);
  }
  yield rows;
}

export async function delimitedTable(source: Source): Promise<Table> {
  const head: string[] = [];
  for await (const { lines } of readLines(source)) {
    for (const line of lines) if (line.trim() && head.length < HEAD_LINES) head.push(line);
    if (head.length === HEAD_LINES) break;
  }
  const delimiter = DECLARATION.exec(head[0] ?? "")?.[1] ?? guessDelimiter(head);
  async function* batches(): AsyncGenerator<Lines> {
    for await (const batch of readLines(source)) {
      if (batch.first === 1 && DECLARATION.test(batch.lines[0]!)) batch.lines[0] = "";
      yield batch;
    }
  }
  return {
    name: source.name,
    at: (line) => `${source.name}, line ${line}`,
    mayUseDecimalComma: delimiter === ";",
    rows: () => (delimiter === "\t" ? tabRows(batches()) : csvRows(source.name, batches(), delimiter)),
  };
}
