// A table whose header is known, and the means for a shape to make another one from it.

import { foldKey } from "../../../../../libs/text/names.ts";
import type { ImportJob } from "../../job.ts";
import { isPrivateValue, wordsOf } from "../../privacy/detect.ts";
import { piecesOf } from "../header-rows.ts";
import type { TableMapping } from "../mapping.ts";
import { namesRows } from "../naming-headings.ts";
import { isUnknown } from "../placeholders.ts";
import {
  eachRow,
  type Header,
  type Hints,
  headOf,
  isTooWide,
  type RawRow,
  recordTest,
  surveying,
  type Table,
} from "../table.ts";
import type { ShapeName } from "./names.ts";
import { areValues } from "./signs.ts";

export interface GridColumn {
  heading: string;
  /** The source headings that it was made from. If one of them is private, so is the column. */
  pieces: string[];
  /** Its place in the rows. A column that a shape is about to add has none. */
  place?: number;
}

export type Placed = Required<GridColumn>;

export interface Grid {
  table: Table;
  header: Header;
  /** The columns that have a heading. */
  columns: Placed[];
  /** The rows above the header. */
  titles: RawRow[];
  /** The first rows of data. */
  sample: RawRow[];
}

export interface Context {
  job: ImportJob;
  mapping: TableMapping;
  /** The shapes that the table was found to have. */
  found: ShapeName[];
  /** Whether the mapping asks for this shape, so that its signs need not be there. */
  forced: boolean;
  /** Why a column must not be mixed into others, if so: it is private, hidden or left out. */
  whyApart(column: GridColumn, grid: Grid): string | undefined;
  /** Whether the mapping describes the column under this heading, which must therefore stay. */
  isMapped(heading: string): boolean;
}

/** Resolves to the table in a plainer form, or to undefined if it does not have the shape. */
export type Shape = (grid: Grid, context: Context) => Promise<Grid | undefined>;

export const textAt = ({ cells }: RawRow, place: number): string => cells[place]?.trim() ?? "";

/** The sample's cells in one column, without the unknown ones. */
export const cellsOf = ({ sample }: Grid, place: number): string[] =>
  sample.map((row) => textAt(row, place)).filter((cell) => !isUnknown(cell));

export function gridOf(table: Table, head: RawRow[], header: Header): Grid {
  return {
    ...{ table, header },
    columns: header.cells.flatMap((heading, place) =>
      foldKey(heading) ? [{ heading, place, pieces: piecesOf(head, header, place) }] : [],
    ),
    titles: head.filter(({ line }) => line < (header.top ?? header.from - 1)),
    sample: head.filter(({ line }) => line >= header.from),
  };
}

/** Visits each row of data. Bad rows are passed over, and reported when the table is reshaped or read. */
export async function scan({ table, header }: Grid, visit: (row: RawRow) => void): Promise<void> {
  await eachRow(table, header, surveying(), (cells, line, numbers, struck) =>
    visit({ line, cells, ...(numbers && { numbers }), ...(struck && { struck }) }),
  );
}

/** A cell of a new row: a text, or a place in a source row and perhaps a unit to add. */
export type Source = string | readonly [row: RawRow, place: number, suffix?: string];

/** A row made of other rows' cells, which keep what a workbook says about them. */
export function rowOf(line: number, sources: Source[]): RawRow {
  const made: RawRow = { line, cells: [] };
  for (const source of sources) {
    const to = made.cells.length;
    made.cells.push(typeof source === "string" ? source : (source[0].cells[source[1]] ?? "") + (source[2] ?? ""));
    if (typeof source === "string") continue;
    const [{ numbers, struck }, from] = source;
    if (numbers?.has(from)) made.numbers = (made.numbers ?? new Map()).set(to, numbers.get(from));
    if (struck?.includes(from)) made.struck = [...(made.struck ?? []), to];
  }
  return made;
}

export const from = (row: RawRow, columns: Placed[]): Source[] => columns.map(({ place }) => [row, place]);

export interface Change {
  columns: GridColumn[];
  hints?: Hints;
  /** The new rows, or a maker of the function that gives them for each source row during one pass. */
  rows: RawRow[] | (() => (row: RawRow) => RawRow[]);
}

/** The table with other columns and rows. Rows are made as they are read, unless they are given whole. */
export async function reshape(grid: Grid, job: ImportJob, { columns, hints, rows: change }: Change): Promise<Grid> {
  const { table: source, header: old, titles } = grid;
  // Bad rows are reported here, under the header that they were written for.
  if (!old.pieces) await eachRow(source, old, job, () => {});
  const isRecord = recordTest(old);
  const isGood = (row: RawRow): boolean => isRecord(row) && !isTooWide(source, old, row.cells);
  const cells = columns.map(({ heading }) => heading);
  const pieces = columns.map((column) => column.pieces);
  const header: Header = { cells, pieces, width: cells.length, top: old.from - 1, from: old.from };
  const isHidden = (column: GridColumn): boolean => source.hidden?.columns.has(column.place ?? -1) ?? false;
  const table: Table = {
    ...{ ...source, header, hints: { ...source.hints, ...hints } },
    ...(source.hidden && {
      hidden: { ...source.hidden, columns: new Set(columns.flatMap((column, to) => (isHidden(column) ? [to] : []))) },
    }),
    async *rows() {
      yield [...titles, { line: header.from - 1, cells }];
      if (Array.isArray(change)) return yield change;
      const make = change();
      for await (const rows of source.rows()) yield rows.flatMap((row) => (isGood(row) ? make(row) : []));
    },
  };
  return gridOf(table, await headOf(table), header);
}

export const withHints = (grid: Grid, hints: Hints): Grid => ({
  ...grid,
  table: { ...grid.table, hints: { ...grid.table.hints, ...hints } },
});

/** `heading`, or a longer one if the table has it already. */
export const freeHeading = (columns: GridColumn[], heading: string, suffix: string): string =>
  columns.some((each) => foldKey(each.heading) === foldKey(heading)) ? `${heading} ${suffix}` : heading;

export const isKeyHeading = (heading: string): boolean =>
  /(^| )(id|sku|code|key|ref|handle|slug|uuid|guid|ean|upc|gtin|isbn|no|nr)$|#$/.test(wordsOf(heading) || heading);

/** The columns that hold words, and are not keys. */
export const wordColumns = (grid: Grid): Placed[] =>
  grid.columns.filter(({ heading, place }) => {
    const cells = cellsOf(grid, place);
    const isWords = cells.some((cell) => /\p{L}/u.test(cell)) && !areValues(cells);
    const isSendable = !grid.table.hidden?.columns.has(place) && !cells.some(isPrivateValue);
    return isWords && isSendable && !isKeyHeading(heading);
  });

/** The column whose heading says that it names the rows. */
export function nameColumn(grid: Grid): Placed | undefined {
  const { hints, title = "" } = grid.table;
  const words = wordColumns(grid);
  const isOwn = ({ heading }: Placed): boolean =>
    foldKey(title).startsWith(foldKey(wordsOf(heading).replace(/y?( name| title)?$/, "")) || "-");
  return (
    grid.columns.find(({ heading }) => heading === hints?.name?.[0]) ??
    words.find(({ heading }) => namesRows(heading)) ??
    words.find(isOwn)
  );
}

export const cellsKey = (row: RawRow, columns: Placed[]): string =>
  columns.map(({ place }) => textAt(row, place)).join("\t");

/** How many different rows there are in these columns. */
export async function countBy(grid: Grid, columns: Placed[]): Promise<number> {
  const seen = new Set<string>();
  await scan(grid, (row) => seen.add(cellsKey(row, columns)));
  return seen.size;
}
