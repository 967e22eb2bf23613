// Pairs of columns such as "Option1 Name" and "Option1 Value", in which each row says what its column holds.
import { getOrAdd } from "../../../../../libs/collections.ts";
import { foldKey } from "../../../../../libs/text/names.ts";
import { wordsOf } from "../../privacy/detect.ts";
import type { RawRow } from "../table.ts";
import { freeHeading, from, type GridColumn, reshape, rowOf, type Shape, type Source, scan, textAt } from "./grid.ts";
import { isNoOption } from "./signs.ts";

const NAME = /^((?:\w+ )?(?:option|attribute|property|spec|variation|field) ?\d+|(?:\w+ )?option) (?:name|label|key)$/;

export const options: Shape = async (grid, { job, whyApart, isMapped }) => {
  const pairs = grid.columns.flatMap((name) => {
    const stem = NAME.exec(wordsOf(name.heading))?.[1];
    const value =
      stem && grid.columns.find(({ heading }) => /^(.*) values?( s)?$/.exec(wordsOf(heading))?.[1] === stem);
    const isFree = value && [name, value].every((each) => !whyApart(each, grid) && !isMapped(each.heading));
    return isFree ? [{ name, value, isVariant: /option|variation/.test(stem) }] : [];
  });
  if (pairs.length === 0) return undefined;
  const kept = grid.columns.filter((column) => !pairs.some(({ name, value }) => column === name || column === value));
  const given = (row: RawRow): typeof pairs =>
    pairs.filter(({ name, value }) => textAt(row, name.place) && !isNoOption(textAt(row, value.place)));
  const added = new Map<string, GridColumn & { to: number; isVariant: boolean }>();
  await scan(grid, (row) => {
    for (const { name, isVariant } of given(row)) {
      const label = textAt(row, name.place);
      const heading = freeHeading(kept, label, "option");
      getOrAdd(added, foldKey(label), () => ({ heading, pieces: [label], to: added.size, isVariant }));
    }
  });
  const columns = [...added.values()];
  return reshape(grid, job, {
    columns: [...kept, ...columns],
    hints: { variants: columns.filter(({ isVariant }) => isVariant).map(({ heading }) => heading) },
    rows: () => (row) => {
      const cells: Source[] = columns.map(() => "");
      for (const { name, value } of given(row))
        cells[added.get(foldKey(textAt(row, name.place)))!.to] = [row, value.place];
      return [rowOf(row.line, [...from(row, kept), ...cells])];
    },
  });
};
