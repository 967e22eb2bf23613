// CSV and TSV as people save them, with any common separator.
import { pipeline, Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { parse as parseText } from "csv-parse/sync";
import { groupBy } from "../../../../libs/collections.ts";
import { invalid } from "../../../../libs/errors.ts";
import { type Lines, MAX_LINE_CHARS, readLines, type TextFile } from "../../../../libs/text/source.ts";
import { baseName, fileTitle, type RawRow, type Table } from "./table.ts";

const DELIMITERS = ["\t", ",", ";", "|"];
/** How far into a file its separator is looked for. */
const HEAD_LINES = 50;
const CSV = { relax_quotes: true, relax_column_count: true, max_record_size: MAX_LINE_CHARS };

/** Excel writes the separator on a line of its own. */
const DECLARATION = /^"?sep=(.)"?$/i;

/** The separator that splits the most lines, and the most of them into the same number of cells. */
function guessDelimiter(head: string[]): string {
  const scores = DELIMITERS.map((delimiter) => {
    const widths = head
      .map((line) => parseText(line, { ...CSV, delimiter, skip_records_with_error: true })[0])
      .map((cells) => cells?.length ?? 0)
      .filter((width) => width > 1);
    const [usual = []] = [...groupBy(widths, (width) => width).values()].sort((a, b) => b.length - a.length);
    // Tabs win ties, since they are rarely part of the text. Among other separators, the wider table wins.
    const tieBreak = delimiter === "\t" ? 0.9 : Math.min(usual[0] ?? 0, 80) / 100;
    return widths.length + usual.length + tieBreak;
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))]!;
}

async function* csvRows(name: string, batches: AsyncIterable<Lines>, delimiter: string): AsyncGenerator<RawRow[]> {
  const text = Readable.from(batches).map(({ lines }: Lines) => `${lines.join("\n")}\n`);
  const parser = pipeline(
    text,
    parse({ ...CSV, delimiter, record_delimiter: "\n", ltrim: delimiter !== "\t" }),
    () => {},
  );
  let rows: RawRow[] = [];
  let line = 1;
  const unclosed = (at: number): Error =>
    invalid(`${name}, line ${at}: a quoted cell never ends. Close its quote, or double it.`);
  function add(cells: string[]): void {
    const start = line++;
    for (const cell of cells) {
      if (!cell.includes("\n")) continue;
      line += cell.split("\n").length - 1;
      // In TSV that has no quoting, a stray quote would swallow the rows after it.
      if (delimiter === "\t" && cell.includes("\t")) throw unclosed(start);
    }
    rows.push({ line: start, cells });
  }
  try {
    for await (const first of parser as AsyncIterable<string[]>) {
      // The records that are ready are taken at once, which saves a promise for each.
      for (let cells: string[] | null = first; cells; cells = parser.read()) add(cells);
      if (rows.length < 2000) continue;
      yield rows;
      rows = [];
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unclosed(Math.max(Number(error.records) + 1, line));
  }
  yield rows;
}

/** The separator of a file, and a function that reads its rows from the start. */
export async function delimitedRows(
  source: TextFile,
): Promise<{ delimiter: string; rows: () => AsyncGenerator<RawRow[]> }> {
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
  return { delimiter, rows: () => csvRows(source.name, batches(), delimiter) };
}

export async function delimitedTable(source: TextFile): Promise<Table> {
  const { delimiter, rows } = await delimitedRows(source);
  return {
    name: source.name,
    title: fileTitle(source.name),
    at: (line) => `${source.name}, line ${line}`,
    origin: (line) => ({ file: baseName(source.name), place: `line ${line}` }),
    mayUseDecimalComma: delimiter === ";",
    rows,
  };
}
