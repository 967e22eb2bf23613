// Merged cells. A workbook stores the value in the first cell of the range, and it holds for them all.
import { groupBy } from "../../../../libs/collections.ts";
import type { RawRow, StoredNumber } from "./table.ts";

export interface Range {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

interface Merged extends Range {
  text: string;
  struck: boolean;
  number: StoredNumber | undefined;
}

/** Returns a function that fills in the merged cells of each row. It must get the rows in order. */
export function mergeFiller(ranges: Range[]): (row: RawRow) => void {
  const byTop = groupBy(ranges, ({ top }) => top);
  let open: Merged[] = [];
  return (row) => {
    const { line, cells } = row;
    if (open.length === 0 && !byTop.has(line)) return;
    open = open.filter(({ bottom }) => bottom >= line);
    // A row with no cell of its own only repeats the one above.
    const used = cells.filter(Boolean).length;
    for (const range of byTop.get(line) ?? []) {
      const { left } = range;
      const struck = row.struck?.includes(left) ?? false;
      open.push({ ...range, text: cells[left] ?? "", struck, number: row.numbers?.get(left) });
    }
    if (used === 0) return;
    for (const { top, left, right, text, struck, number } of open) {
      if (struck && top < line) row.struck = [...(row.struck ?? []), left];
      if (!text && !struck) continue;
      // Alone in its row, a cell that spans columns is a title or a note, and stays one cell.
      const last = used === 1 && top === line ? left : right;
      while (cells.length <= last) cells.push("");
      for (let place = left; place <= last; place++) {
        cells[place] = text;
        if (number) row.numbers = (row.numbers ?? new Map()).set(place, number);
      }
    }
  };
}
