// A long table with a row for each thing in each region, or for each insurer.
import { getOrAdd } from "../../../../../libs/collections.ts";
import type { RawRow } from "../table.ts";
import { nameColumn, type Placed, type Shape, scan, textAt, withHints, wordColumns } from "./grid.ts";
import { isQualifier } from "./signs.ts";

export const qualified: Shape = async (grid) => {
  const { qualifiers = [] } = grid.table.hints ?? {};
  const candidates = grid.columns.filter(({ heading }) => isQualifier(heading));
  if (qualifiers.length > 0 || candidates.length === 0) return undefined;
  const name = nameColumn(grid) ?? wordColumns(grid).find((column) => !candidates.includes(column));
  if (!name) return undefined;
  const firsts = new Map<string, RawRow>();
  const differing = new Map<Placed, number>();
  await scan(grid, (row) => {
    const first = getOrAdd(firsts, textAt(row, name.place), () => row);
    if (first === row || !textAt(row, name.place)) return;
    for (const column of candidates)
      if (textAt(row, column.place) !== textAt(first, column.place))
        differing.set(column, (differing.get(column) ?? 0) + 1);
  });
  // Two towns of one name in different countries do not make the country a qualifier.
  const chosen = candidates.filter((column) => 3 * (differing.get(column) ?? 0) >= firsts.size);
  const [first] = chosen.sort((a, b) => differing.get(b)! - differing.get(a)!);
  return first && withHints(grid, { qualifiers: [first.heading] });
};
