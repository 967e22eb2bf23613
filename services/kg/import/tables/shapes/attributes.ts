// A long table with one value in each row, and a column that says what the value is.

import { getOrAdd } from "../../../../../libs/collections.ts";
import { invalid, quote } from "../../../../../libs/errors.ts";
import { foldKey } from "../../../../../libs/text/names.ts";
import { wordsOf } from "../../privacy/detect.ts";
import { isValue } from "../column.ts";
import { isUnknown } from "../placeholders.ts";
import { MAX_COLUMNS, MAX_KEPT_CELLS, type RawRow } from "../table.ts";
import { freeHeading, from, type GridColumn, reshape, rowOf, type Shape, type Source, scan, textAt } from "./grid.ts";
import { isQualifier, listsAttributes } from "./signs.ts";

/** The places of the attribute and the value, if these headings have them and something to their left. */
export function attributePlaces(headings: string[]): [number, number] | undefined {
  const value = headings.findIndex((heading) => /^(\w+ )?value$/.test(wordsOf(heading)));
  const attribute = headings.findIndex((heading) => listsAttributes(heading) || /^(meta )?key$/.test(wordsOf(heading)));
  return attribute > 0 && value > attribute ? [attribute, value] : undefined;
}

export const attributes: Shape = async (grid, { job, forced, isMapped, whyApart }) => {
  const { columns, table } = grid;
  const places = attributePlaces(columns.map(({ heading }) => heading)) ?? (forced ? [-2, -1] : []);
  const [attribute, value] = places.map((place) => columns.at(place));
  if (!attribute || !value || [attribute, value].some(({ heading }) => isMapped(heading))) return undefined;
  // The values are screened later, each under its own attribute.
  if ([attribute, value].some((column) => whyApart(column, { ...grid, sample: [] }))) return undefined;
  const unit = columns.find(({ heading }) => /^(units?|uom|currency)$/.test(wordsOf(heading)));
  const keys = columns.filter(
    (column) =>
      column !== unit &&
      (column.place < attribute.place || isQualifier(column.heading) || /^(valid|effective)/i.test(column.heading)),
  );
  const added = new Map<string, GridColumn & { to: number; list?: true }>();
  const things = new Map<string, { first: RawRow; values: RawRow[][] }>();
  await scan(grid, (row) => {
    const label = textAt(row, attribute.place);
    if (!foldKey(label)) return;
    const heading = freeHeading(keys, label, "value");
    const column = getOrAdd(added, foldKey(label), () => ({ heading, pieces: [], to: added.size }));
    const key = keys.map(({ place }) => textAt(row, place)).join("\t");
    const { values } = getOrAdd(things, key, () => ({ first: row, values: [] }));
    values[column.to] ??= [];
    const earlier = values[column.to]!;
    const text = textAt(row, value.place);
    if (earlier.some((each) => textAt(each, value.place) === text)) return;
    if (earlier.length > 0 && isValue(text)) {
      throw invalid(
        `${table.at(row.line)}: ${quote(label)} has another value at ${table.at(earlier[0]!.line)}. ` +
          `Delete one, or put the column that tells them apart before ${quote(attribute.heading)}.`,
      );
    }
    if (earlier.push(row) > 1) column.list = true;
    if (added.size > MAX_COLUMNS || added.size * things.size > 5 * MAX_KEPT_CELLS)
      throw invalid(
        `${table.at(row.line)}: too many things and attributes. Split the table, or pass --layout triples.`,
      );
  });
  function cellOf(rows: RawRow[] = []): Source {
    const [row] = rows;
    if (!row || rows.length > 1) return rows.map((each) => textAt(each, value!.place)).join("; ");
    const [text, written] = [textAt(row, value!.place), unit ? textAt(row, unit.place) : ""];
    return isUnknown(written) || !/\d$/.test(text) ? [row, value!.place] : [row, value!.place, ` ${written}`];
  }
  const made = [...added.values()];
  const lists = made.filter(({ list }) => list).map(({ heading }) => [heading, { list: true }]);
  return reshape(grid, job, {
    columns: [...keys, ...made],
    hints: { columns: { ...table.hints?.columns, ...Object.fromEntries(lists) } },
    rows: [...things.values()].map(({ first, values }) =>
      rowOf(first.line, [...from(first, keys), ...made.map(({ to }) => cellOf(values[to]))]),
    ),
  });
};
