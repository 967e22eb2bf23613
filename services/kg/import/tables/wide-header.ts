// Finds the row that names a wide table's columns, and refuses a table that has none.
import { invalid, quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { isValue } from "./column.ts";
import { isUnknown, namesRows } from "./guess.ts";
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

/** The header is the first row that is about as full as the fullest. Titles and notes above it have fewer cells. */
export function findHeader(table: Table, head: RawRow[], key: string | undefined, notes: string[]): Header {
  const widest = Math.max(...head.map(({ cells }) => filled(cells)));
  const full = head.filter(({ cells }) => filled(cells) >= Math.max(2, 0.6 * widest));
  const hasKey = (cell: string): boolean => (key ? foldKey(cell) === foldKey(key) : namesRows(cell));
  const row = full.slice(0, 3).find(({ cells }) => cells.some(hasKey)) ?? full[0];
  if (!row) {
    throw invalid(
      `${table.at(head[0]!.line)}: found one column only. Separate the columns with tabs, commas or semicolons.`,
    );
  }
  if (!table.headed && !row.cells.some(hasKey)) {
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
    notes.push(
      `Took ${table.at(row.line)} (${shown}) for the header. If it is data, add a row that names the columns.`,
    );
  }
  const keys = row.cells.map(foldKey);
  const twice = row.cells.find((_, place) => keys[place] && keys.indexOf(keys[place]) < place);
  if (twice) throw invalid(`${table.at(row.line)}: two columns are headed ${quote(twice)}. Rename one.`);
  const next = head[head.indexOf(row) + 1];
  const units = next?.cells.map((cell) => (isUnknown(cell) ? "" : knownUnit(cell.replace(/^[([](.*)[)\]]$/, "$1"))));
  if (!units?.some(Boolean) || units.includes(undefined)) return headerAt(row);
  // A row of units under the header belongs to it.
  const cells = row.cells.map((cell, place) =>
    units[place] && !splitHeading(cell).unit ? `${cell} (${units[place]})` : cell,
  );
  return headerAt({ line: next!.line, cells });
}
