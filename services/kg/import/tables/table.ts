// Rows of cells, wherever they come from, and the reading of a table whose columns are known by their headings.

import { invalid } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { tidy } from "../../graph/labels.ts";
import { BadValue, ImportJob } from "../job.ts";
import type { ColumnMapping } from "./mapping.ts";

/** How far into a table its header is looked for. */
const HEAD_ROWS = 200;
export const MAX_COLUMNS = 2000;
/** Parsing is slow, so a table that is read several times keeps its rows if it has up to this many cells. */
export const MAX_KEPT_CELLS = 2_000_000;

export interface RawRow {
  line: number;
  cells: string[];
  /** The places of cells that are empty here because they are struck out. */
  struck?: number[];
  /** By place, the numbers of a workbook whose text alone could mislead. */
  numbers?: Map<number, StoredNumber>;
}

/** A number that a workbook stores as one. Its text has a decimal point, whatever the table's other cells use. */
export interface StoredNumber {
  /** Whether the cell shows fewer digits than it holds. */
  rounded: boolean;
}

/** What a sheet does not show. It is complete once the rows have been read to their end. */
export interface Hidden {
  sheet: boolean;
  /** Their cells are still in the rows, since a mapping may name them. */
  columns: Set<number>;
  rows: number;
  struckCells: number;
  /** Whether conditional formatting may strike out cells. */
  strikeRule: boolean;
}

/** What a table's shape or surroundings say about it. Columns go by their headings. A mapping overrides all of it. */
export interface Hints {
  /** The columns that name a thing. */
  name?: string[];
  /** The columns that tell the variants of one thing apart, such as size and colour. A cell may be blank. */
  variants?: string[];
  /** The columns that say where or for whom a row holds, such as a region or an insurer. A cell may be blank. */
  qualifiers?: string[];
  /** The columns that the qualifiers apply to. The others hold for the thing itself. By default they apply to all. */
  qualified?: string[];
  /** What a row is, as a singular noun: "plan". */
  type?: string;
  /** Set when an import has several tables, whose keys may clash. A row's id must then be its name, or start with this. */
  scope?: string;
  /** Whether the shape made the columns itself, so that all are worth asking, even constant or sparse ones. */
  askAll?: boolean;
  /** By heading, what is known of a column. */
  columns?: Record<string, ColumnMapping>;
}

/** Where a row came from, as evidence for its facts. */
export interface Origin {
  file: string;
  place: string;
}

export interface Table {
  name: string;
  /** What a mapping calls it among an import's tables: its sheet's name, or its file's without the extension. */
  title?: string;
  hints?: Hints;
  /** The sheet, in a workbook. */
  sheet?: string;
  /** Whether `1.234` could be a thousand and more. */
  mayUseDecimalComma?: boolean;
  /** Whether its day numbers count from 1904, as those of old Mac workbooks do. */
  from1904?: boolean;
  /** Whether a row leaves out its blank cells at the end, so that a short row is not a cut-off one. */
  sparse?: boolean;
  /** Whether its first row is known to be a header. */
  headed?: boolean;
  /** Its header, once that has been found. */
  header?: Header;
  /** Whether the order of its rows means nothing, as with JSON records. */
  unordered?: boolean;
  /** Whether it is known to have one record in each row, so that no shape is looked for. */
  plain?: boolean;
  /** For records that were nested in others, the headings that name those. */
  parent?: string[];
  hidden?: Hidden;
  /** For messages. Rows that a shape made from one row share its line. */
  at(line: number): string;
  origin(line: number): Origin;
  /** In batches, from the start each time. */
  rows(): AsyncIterable<RawRow[]>;
}

export interface Header {
  /** As written. Empty when the table has no header. */
  cells: string[];
  width: number;
  /** The header's first line, where it has several. */
  top?: number;
  /** For each heading, the texts that it was made from, if a shape made it. */
  pieces?: string[][];
  /** The first line of data. */
  from: number;
  /** The places that a row cannot do without. A row with one of them struck out is passed over. */
  essential?: number[];
}

export interface Layout<Column extends string> {
  /** Each column's other headings, folded. */
  headings: Record<Column, readonly string[]>;
  required: readonly NoInfer<Column>[];
}

export interface Columns<Column extends string> extends Header {
  places: [Column, number][];
}

export const baseName = (path: string): string => path.replace(/^.*[\\/]/, "");

/** "exports/order_items.csv.gz" is "order_items". */
export const fileTitle = (path: string): string => baseName(path).replace(/(?<=.)(\.\w+)?(\.gz)?$/i, "");

/** `read`, whose rows are kept after its first whole pass if there are few enough. */
export function keeping(read: Table["rows"]): Table["rows"] {
  let kept: RawRow[][] | undefined;
  return async function* () {
    if (kept) return yield* kept;
    let batches: RawRow[][] | undefined = [];
    let cells = 0;
    for await (const batch of read()) {
      for (const row of batch) cells += row.cells.length + 1;
      if (cells > MAX_KEPT_CELLS) batches = undefined;
      batches?.push(batch);
      yield batch;
    }
    kept = batches;
  };
}

/** For a reader that passes over the table more than once. */
export const rereadable = (table: Table): Table => ({ ...table, rows: keeping(() => table.rows()) });

export const filled = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

/** The first rows that are not blank. */
export async function headOf(table: Table): Promise<RawRow[]> {
  const head: RawRow[] = [];
  for await (const rows of table.rows()) {
    for (const row of rows) {
      const { line, cells } = row;
      if (cells.length > MAX_COLUMNS && filled(cells.slice(MAX_COLUMNS)) > 0) {
        throw invalid(`${table.at(line)}: more than ${MAX_COLUMNS} columns. Split the table.`);
      }
      if (filled(cells) > 0 && head.push({ ...row, cells: cells.map(tidy) }) === HEAD_ROWS) return head;
    }
  }
  return head;
}

export const headerAt = ({ line, cells }: RawRow): Header => ({ cells, width: cells.length, from: line + 1 });

/** Where each column stands among these headings, or -1. */
export function placesIn<Column extends string>(cells: string[], layout: Layout<Column>): [Column, number][] {
  const keys = cells.map(foldKey);
  return (Object.keys(layout.headings) as Column[]).map((column) => {
    const headings = [foldKey(column), ...layout.headings[column]];
    return [column, headings.map((heading) => keys.indexOf(heading)).find((place) => place >= 0) ?? -1];
  });
}

export function findColumns<Column extends string>(
  head: RawRow[],
  layout: Layout<Column>,
): Columns<Column> | undefined {
  for (const row of head) {
    const places = placesIn(row.cells, layout);
    if (places.every(([column, place]) => place >= 0 || !layout.required.includes(column))) {
      const essential = places.filter(([column]) => layout.required.includes(column)).map(([, place]) => place);
      return { ...headerAt(row), places, essential };
    }
  }
  return undefined;
}

/** Makes the test of whether a row is data: it is below the header, not blank, and no repeat of the header. */
export function recordTest(header: Header): (row: RawRow) => boolean {
  const headerText = header.cells.join();
  return ({ line, cells }) =>
    line >= header.from &&
    cells.some((cell) => cell.trim()) &&
    !(cells[0]!.trim() === header.cells[0] && cells.map(tidy).join() === headerText);
}

export const isTooWide = (table: Table, { width }: Header, cells: string[]): boolean =>
  !table.sparse && cells.length > width && filled(cells.slice(width)) > 0;

/** Calls `read` with each row of data, and counts them. Blank rows and repeats of the header are passed over. */
export async function eachRow(
  table: Table,
  header: Header | Columns<string>,
  job: ImportJob,
  read: (cells: string[], line: number, numbers: RawRow["numbers"], struck: RawRow["struck"]) => void,
): Promise<number> {
  // Columns that are known by their headings have no mapping, and leaving one out would change what the rest say.
  const hidden = "places" in header && header.places.find(([, place]) => table.hidden?.columns.has(place));
  if (hidden) throw invalid(`${table.name}: the ${hidden[0]} column is hidden. Unhide it or delete it.`);
  const isRecord = recordTest(header);
  let count = 0;
  for await (const rows of table.rows()) {
    for (const row of rows) {
      const { line, cells, struck, numbers } = row;
      if (!isRecord(row) || struck?.some((place) => header.essential?.includes(place))) continue;
      count++;
      job.attempt(
        () => table.at(line),
        () => {
          if (isTooWide(table, header, cells)) {
            throw new BadValue(
              `${cells.length} cells where the table has ${header.width}. Quote a cell that holds the separator.`,
            );
          }
          read(cells, line, numbers, struck);
        },
      );
    }
  }
  return count;
}

/** Says what a sheet hid from the rows that were just read. */
export function reportHidden({ name, hidden }: Table, job: ImportJob): void {
  if (!hidden) return;
  if (hidden.strikeRule) {
    throw invalid(
      `${name}: conditional formatting strikes out cells, and its rules are not run here. ` +
        "Delete what it strikes out, then remove the rule.",
    );
  }
  const counts = Object.entries({ "hidden row": hidden.rows, "struck-out cell": hidden.struckCells })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => counted(count, what));
  if (counts.length > 0) job.notes.push(`Left out of ${name}: ${counts.join(" and ")}.`);
}

/** Makes the function that gives a row's cells by column. A column that the table lacks is empty. */
export function cellNamer<Column extends string>(
  { places }: Columns<Column>,
  required: readonly Column[],
): (cells: string[]) => Record<Column, string> {
  const blank = Object.fromEntries(places.map(([column]) => [column, ""])) as Record<Column, string>;
  const present = places.flatMap(([column, place]) => (place < 0 ? [] : { column, place }));
  return (cells) => {
    const named = { ...blank };
    for (const { column, place } of present) named[column] = tidy(cells[place] ?? "");
    for (const column of required) {
      if (!named[column]) throw new BadValue(`the ${column} is missing. Fill it in or remove the row.`);
    }
    return named;
  };
}

/** For a first pass over a table: it passes over bad rows, which the second pass reports. */
export const surveying = (): ImportJob => new ImportJob({ skipBad: true });
