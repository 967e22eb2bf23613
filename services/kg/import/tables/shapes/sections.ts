// Rows that hold only a title, such as "Hot drinks", for the rows below them.
import { whyPrivate } from "../../privacy/detect.ts";
import type { RawRow } from "../table.ts";
import { freeHeading, from, reshape, rowOf, type Shape } from "./grid.ts";

const MANY_TITLES = 10;

/** The one text of a row, which a merged cell may repeat. */
export function titleIn({ cells }: RawRow): string | undefined {
  let title: string | undefined;
  for (const cell of cells) {
    if (title && cell !== title && cell.trim()) return undefined;
    if (cell.trim()) title = cell;
  }
  return title?.trim();
}

export const sections: Shape = async (grid, { job, forced }) => {
  const { sample, columns, table } = grid;
  const titled = sample.map((row) => titleIn(row) !== undefined);
  const opening = titled.filter((is, i) => is && titled[i + 1] === false).length;
  // Elsewhere, such a row is a thing about which nothing is known.
  if (!forced && (table.unordered || !titled[0] || opening < 2 || 2 * opening >= sample.length)) return undefined;
  // A title over every row or two repeats their name, and is no category.
  const heading = 3 * opening >= sample.length && opening >= MANY_TITLES ? "Section notes" : "Category";
  return reshape(grid, job, {
    columns: [...columns, { heading: freeHeading(columns, heading, "group"), pieces: [] }],
    rows() {
      let section = "";
      let isPrivate = false;
      return (row) => {
        const title = titleIn(row);
        if (title) [section, isPrivate] = [title.replace(/:$/, ""), whyPrivate(title, [], false) !== undefined];
        // A title stays a row of one cell, since it may give the scale of the figures.
        if (title) return [rowOf(row.line, [title])];
        if (isPrivate) job.screen.leftOut.set(section, "a section that looks private");
        return isPrivate ? [] : [rowOf(row.line, [...from(row, columns), section])];
      };
    },
  });
};
