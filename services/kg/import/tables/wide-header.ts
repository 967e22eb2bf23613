// Finds the row that names a wide table's columns, and refuses a table that has none.

import { invalid, quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { among } from "../privacy/screen.ts";
import { isValue } from "./column.ts";
import { wholeHeader } from "./header-rows.ts";
import { namesRows } from "./naming-headings.ts";
import { isUnknown } from "./placeholders.ts";
import { isAttribute, listsAttributes } from "./shapes/signs.ts";
import { filled, type Header, headerAt, type RawRow, type Table } from "./table.ts";
import { knownUnit, splitHeading } from "./units.ts";

/** A cell's pattern of letters and digits: X200 and Y1 have the same one. */
const shapeOf = (cell: string): string => cell.replace(/\p{L}+/gu, "a").replace(/\d+/g, "9");

/** A cell that no header would hold: a number, a date, a repeat of a cell below, or a code like all of those. */
function valueIn({ line, cells }: RawRow, head: RawRow[]): string | undefined {
  const below = head.filter((row) => row.line > line && row.cells.join() !== cells.join());
  return cells.find((cell, place) => {
    const column = below.flatMap((row) => row.cells[place] || []);
    const isCode = /\d/.test(cell) && column.length > 0 && column.every((each) => shapeOf(each) === shapeOf(cell));
    return isValue(cell) || isCode || column.includes(cell);
  });
}

/** Whether a row has a few merged titles over many headings, which are then whole without them. */
const isBanner = (row: RawRow, below: RawRow | undefined): boolean =>
  below !== undefined && new Set(below.cells).size > 5 * new Set(row.cells).size;

/** The header is the first row that is about as full as the fullest. Titles and notes above it have fewer cells. */
export function guessHeader(table: Table, head: RawRow[], keys: string[] = []): Header {
  const widest = Math.max(...head.map(({ cells }) => filled(cells)));
  const full = head.filter((row, i) => filled(row.cells) >= Math.max(2, 0.6 * widest) && !isBanner(row, head[i + 1]));
  // In a table on its side, a row below the header may be labelled "Model" or "SKU".
  const isSideways =
    full[0] &&
    (listsAttributes(full[0].cells[0]!) ||
      (!full[0].cells[0] && filled(full[0].cells) === widest - 1 && new Set(full[0].cells).size === widest));
  const having = (test: (cell: string) => boolean): RawRow | undefined =>
    full.slice(0, 3).find(({ cells }) => cells.some(test));
  const keyed = isSideways ? undefined : (having(among(keys)) ?? having(namesRows));
  const found = table.headed && filled(head[0]!.cells) > 1 ? head[0] : (keyed ?? full[0]);
  if (!found) {
    throw invalid(
      `${table.at(head[0]!.line)}: found one column only. Separate the columns with tabs, commas or semicolons.`,
    );
  }
  const row = table.headed ? { ...found, top: found.line } : wholeHeader(table, head, found);
  const next = head.find(({ line }) => line > row.line);
  const units = next?.cells.map((cell) => (isUnknown(cell) ? "" : knownUnit(cell.replace(/^[([](.*)[)\]]$/, "$1"))));
  if (!units?.some(Boolean) || units.includes(undefined)) return { ...headerAt(row), top: row.top };
  // A row of units under the header belongs to it.
  const cells = row.cells.map((cell, place) =>
    units[place] && !splitHeading(cell).unit ? `${cell} (${units[place]})` : cell,
  );
  return { ...headerAt({ line: next!.line, cells }), top: row.top };
}

/** The table's header, once it is known to be one. */
export function findHeader(table: Table, head: RawRow[], key: string | undefined, notes: string[]): Header {
  const header = table.header ?? guessHeader(table, head);
  const row = { line: header.from - 1, cells: header.cells };
  if (!table.headed && !row.cells.some(key ? among([key]) : namesRows) && !table.hints?.name) {
    const value = valueIn(row, head);
    if (value) {
      throw invalid(
        `${table.at(row.line)}: ${quote(value)} looks like a value, so the table has no header. ` +
          "Add a row that names the columns or, if this is one, name its key column in a mapping." +
          (filled(row.cells) === 3 ? " If each row is a fact, pass --layout triples." : ""),
      );
    }
    // A row of names cannot be told from a row of headings.
    const shown = row.cells.filter(Boolean).slice(0, 4).map(quote).join(", ");
    if (!row.cells.some(isAttribute))
      notes.push(
        `Took ${table.at(row.line)} (${shown}) for the header. If it is data, add a row that names the columns.`,
      );
  }
  refuseRepeats(table, header);
  return header;
}

export function refuseRepeats(table: Table, { cells, from }: Header): void {
  const keys = cells.map(foldKey);
  const twice = cells.find((_, place) => keys[place] && keys.indexOf(keys[place]) < place);
  if (twice) throw invalid(`${table.at(from - 1)}: two columns are headed ${quote(twice)}. Rename one.`);
}
