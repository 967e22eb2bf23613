// A column such as "Currency" or "Weight unit" gives the unit of the figures beside it.
import { PRICE } from "./column-words.ts";
import type { Grid, GridColumn } from "./grid.ts";
import { knownUnit, splitHeading } from "./units.ts";

const isFigure = (cell: string): boolean => /^-?\d[\d.,' ]*$/.test(cell);

/** The columns whose figures `column` gives the unit of. */
function measuredBy(column: GridColumn, columns: GridColumn[]): GridColumn[] {
  const [, owner, kind] = /^(?:(.+) )?(currency|units?|uom)(?: code)?$/.exec(column.words) ?? [];
  if (!kind || !column.mostly(knownUnit, 0.9)) return [];
  const bare = columns.filter((each) => each.mostly(isFigure) && !splitHeading(each.heading).unit);
  const named = bare.filter(
    ({ words }) => words === owner || words === `${owner} value` || words === `${owner} amount`,
  );
  if (named.length > 0) return named;
  if (kind === "currency")
    return bare.filter(({ words }) => PRICE.test(words) || /\b(amount|deposit|total)$/.test(words));
  // "Unit" after a price says what the price is for.
  return owner ? [] : bare.filter(({ place, words }) => place === column.place - 1 && !PRICE.test(words));
}

/** Writes each unit into the figures that it belongs to, and returns the columns that held units. */
export function foldUnits({ rows }: Grid, columns: GridColumn[]): GridColumn[] {
  return columns.filter((units) => {
    const measured = measuredBy(units, columns);
    for (const column of measured) {
      for (const row of rows.keys())
        if (units.at(row) && isFigure(column.at(row))) column.set(row, `${column.at(row)} ${units.at(row)}`);
    }
    return measured.length > 0;
  });
}
