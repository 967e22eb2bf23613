// Delimited tables as people save them: any common separator, title rows, other headings in any order.
import { pipeline, Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { parse as parseText } from "csv-parse/sync";
import { foldKey } from "../../../libs/domain/names.ts";
import { invalid } from "../../../libs/errors.ts";
import { type Lines, MAX_LINE_CHARS, readLines, type Source } from "../../../libs/text/source.ts";

const DELIMITERS = ["\t", ",", ";", "|"];
/** How far into a file its separator and header are looked for. */
const HEAD_LINES = 50;
const CSV = { relax_quotes: true, relax_column_count: true, max_record_size: MAX_LINE_CHARS };

export interface Layout<Column extends string> {
  /** Each column's other headings, folded. */
  headings: Record<Column, readonly string[]>;
  required: readonly NoInfer<Column>[];
  /** Whether a file of just the required columns, in order, may do without a header. */
  headerOptional?: boolean;
}

export interface Row<Column extends string> {
  line: number;
  /** A column that the file lacks is empty. */
  cells: Record<Column, string>;
}

interface RawRow {
  line: number;
  cells: string[];
}

/** TSV has no quoting, but spreadsheets quote whole cells all the same. A title such as "Heroes" keeps its quotes. */
function splitTabs(line: string): string[] {
  const cells = line.split("\t");
  if (!line.includes('"')) return cells;
  const quoted = (cell: string): boolean => cell.length > 1 && /^"[^"]*(?:""[^"]*)*"$/.test(cell);
  const allQuoted = cells.every((cell) => quoted(cell) || !/\p{L}/u.test(cell));
  return cells.map((cell) =>
    quoted(cell) && (allQuoted || /""|[,;]/.test(cell)) ? cell.slice(1, -1).replaceAll('""', '"') : cell,
  );
}

/** The separator that splits the most lines into the same number of cells. */
function guessDelimiter(head: string[], least: number): string {
  const scores = DELIMITERS.map((delimiter) => {
    const widths = new Map<number, number>();
    for (const line of head) {
      const [cells = []] =
        delimiter === "\t" ? [splitTabs(line)] : parseText(line, { ...CSV, delimiter, skip_records_with_error: true });
      if (cells.length >= least) widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
    }
    return Math.max(0, ...widths.values());
  });
  const best = Math.max(...scores);
  if (best === 0 && least > 2) return guessDelimiter(head, 2);
  return DELIMITERS[scores.indexOf(best)]!;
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

async function* rawRows(source: Source, least: number): AsyncGenerator<RawRow[]> {
  const batches = readLines(source);
  try {
    const head: string[] = [];
    while (head.length < HEAD_LINES) {
      const next = await batches.next();
      if (next.done) break;
      for (const line of next.value.lines) head.push(line);
    }
    // Excel writes the separator on a line of its own.
    const declared = /^"?sep=(.)"?$/i.exec(head[0] ?? "")?.[1];
    if (declared) head[0] = "";
    const delimiter = declared ?? guessDelimiter(head.slice(0, HEAD_LINES), least);
    const all = (async function* () {
      yield { first: 1, lines: head };
      yield* batches;
    })();
    if (delimiter !== "\t") return yield* csvRows(source.name, all, delimiter);
    for await (const { first, lines } of all)
      yield lines.map((text, i) => ({ line: first + i, cells: splitTabs(text) }));
  } finally {
    await batches.return(undefined);
  }
}

const filled = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

/** One line, without control characters. */
const tidy = (cell: string | undefined): string =>
  (cell && /[^ -~]| {2}/.test(cell) ? cell.replace(/[\s\p{Cc}]+/gu, " ").normalize() : (cell ?? "")).trim();

interface Header<Column extends string> {
  places: [Column, number][];
  width: number;
  /** The first line of data. */
  from: number;
}

function findHeader<Column extends string>(name: string, rows: RawRow[], layout: Layout<Column>): Header<Column> {
  const columns = Object.keys(layout.headings) as Column[];
  const placesIn = (cells: string[]): [Column, number][] => {
    const keys = cells.map(foldKey);
    return columns.map((column) => {
      const headings = [foldKey(column), ...layout.headings[column]];
      return [column, headings.map((heading) => keys.indexOf(heading)).find((place) => place >= 0) ?? -1];
    });
  };
  const head = rows.filter((row) => filled(row.cells) > 0).slice(0, HEAD_LINES);
  if (head.length === 0) throw invalid(`${name} is empty. It needs the columns ${layout.required.join(", ")}.`);
  for (const { line, cells } of head) {
    const places = placesIn(cells);
    if (places.every(([column, place]) => place >= 0 || !layout.required.includes(column))) {
      return { places, width: cells.length, from: line + 1 };
    }
  }
  const first = head.find((row) => filled(row.cells) >= layout.required.length) ?? head[0]!;
  if (layout.headerOptional && filled(first.cells) === layout.required.length) {
    const used = first.cells.flatMap((cell, place) => (cell.trim() ? [place] : []));
    const known = placesIn(first.cells).filter(([, place]) => place >= 0);
    // With two headings known, the one left over is the third.
    const headed = known.length === layout.required.length - 1;
    const spare = used.find((place) => !known.some(([, taken]) => taken === place))!;
    const places = layout.required.map((column, i): [Column, number] =>
      headed ? (known.find(([found]) => found === column) ?? [column, spare]) : [column, used[i]!],
    );
    return { places, width: first.cells.length, from: first.line + (headed ? 1 : 0) };
  }
  throw invalid(
    `${name}, line ${first.line}: found ${filled(first.cells)} column(s) and no header naming ` +
      `${layout.required.join(", ")}. Add such a header, and separate the columns with tabs, commas or semicolons.`,
  );
}

/** The table's rows in batches. Blank rows and repeats of the header are passed over. */
export async function* readTable<Column extends string>(
  source: Source,
  layout: Layout<Column>,
): AsyncGenerator<Row<Column>[]> {
  let header: Header<Column> | undefined;
  let headerText = "";
  for await (const raw of rawRows(source, Math.max(layout.required.length, 2))) {
    if (!header) {
      header = findHeader(source.name, raw, layout);
      headerText = raw.find(({ line }) => line === header!.from - 1)?.cells.join() ?? "";
    }
    const rows: Row<Column>[] = [];
    for (const { line, cells } of raw) {
      if (line < header.from || !cells.some((cell) => cell.trim())) continue;
      if (headerText.startsWith(cells[0]!) && cells.join() === headerText) continue;
      if (cells.length > header.width && filled(cells.slice(header.width)) > 0) {
        throw invalid(
          `${source.name}, line ${line}: ${cells.length} cells where the table has ${header.width}. ` +
            "Quote a cell that holds the separator.",
        );
      }
      const named = {} as Record<Column, string>;
      for (const [column, place] of header.places) named[column] = tidy(cells[place]);
      const blank = layout.required.find((column) => !named[column]);
      if (blank) throw invalid(`${source.name}, line ${line}: the ${blank} is missing. Fill it in or remove the row.`);
      rows.push({ line, cells: named });
    }
    yield rows;
  }
}
