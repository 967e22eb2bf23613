// Several tables in one sheet or file, one below the other, with blank rows between them.

import { isValue } from "../column.ts";
import { namesRows } from "../naming-headings.ts";
import { isUnknown } from "../placeholders.ts";
import { headOf, type RawRow, type Table } from "../table.ts";
import { titleIn } from "./sections.ts";
import { isAttribute, isQualifier, listsAttributes } from "./signs.ts";

const MAX_STACKED = 100;

/** Whether `row` reads like headings, and a figure stands below one of them. */
function isHeader(row: RawRow, next: RawRow): boolean {
  const [first = "", ...rest] = row.cells.map((cell) => cell.trim()).filter(Boolean);
  if (rest.length === 0 || [first, ...rest].some((cell) => isValue(cell) || isUnknown(cell))) return false;
  const names =
    namesRows(first) ||
    listsAttributes(first) ||
    isQualifier(first) ||
    2 * rest.filter(isAttribute).length >= rest.length;
  return names && !titleIn(row) && next.cells.some((cell, place) => row.cells[place] && isValue(cell.trim()));
}

const textOf = ({ cells }: RawRow): string => cells.filter((cell) => cell.trim()).join();

export async function unstack(table: Table): Promise<Table[]> {
  if (table.headed) return [table];
  const starts: { line: number; title: string | undefined; header: string }[] = [];
  /** The last rows that are not blank, and whether a blank row came before each. */
  let recent: { row: RawRow; gap: boolean }[] = [];
  let [gap, rowCount] = [true, 0];
  for await (const rows of table.rows()) {
    for (const row of rows) {
      if (!row.cells.some((cell) => cell.trim())) {
        gap = true;
        continue;
      }
      const [above, header] = [recent.at(-2), recent.at(-1)];
      const title = above && titleIn(above.row);
      const opens = header && (header.gap || (title && above.gap)) && isHeader(header.row, row);
      if (
        opens &&
        (starts.length === 0 || rowCount > 2) &&
        (textOf(header.row) !== starts.at(-1)?.header || (title && title !== starts.at(-1)?.title))
      ) {
        starts.push({ line: (title ? above : header).row.line, title, header: textOf(header.row) });
        rowCount = 1;
      }
      rowCount++;
      // A workbook stores no blank rows.
      gap ||= Boolean(table.sparse && header && row.line > header.row.line + 1);
      recent = [...recent.slice(-1), { row, gap }];
      gap = false;
    }
  }
  // A block of one row above the table, such as its date and author, is no table.
  if (starts.length < 2 || starts.length > MAX_STACKED) return [table];
  const parts = starts.map(({ line, title }, i): Table => {
    const [start, end] = [i === 0 ? 0 : line, starts[i + 1]?.line ?? Infinity];
    return {
      ...{ ...table, title: title ?? `${table.title} ${i + 1}`, name: `${table.name}, table ${i + 1}` },
      async *rows() {
        for await (const rows of table.rows()) yield rows.filter((row) => row.line >= start && row.line < end);
      },
    };
  });
  const sizes = await Promise.all(
    parts.map(async (part) => (await headOf(part)).filter((row) => !titleIn(row)).length),
  );
  return sizes[0]! > 2 ? parts : parts.slice(1);
}
