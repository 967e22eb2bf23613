// A table whose columns are the things, and whose rows are their attributes, would give only false facts.
import { invalid, quote } from "../../../../libs/errors.ts";
import { isValue } from "./column.ts";
import type { Header, RawRow, Table } from "./table.ts";
import { splitHeading } from "./units.ts";

const CORNER = /^(features?|attributes?|spec(ification)?s?|propert(y|ies)|parameters?)$/i;
const ATTRIBUTE =
  /^(\p{L}+ )?(price|weight|colou?rs?|category|made in|size|height|width|length|material|warranty|storage|capacity|type|description|value)$/iu;

const isAttribute = (cell: string): boolean =>
  ATTRIBUTE.test(cell) || (cell.includes("(") && splitHeading(cell).unit !== "");

export function refuseTransposed(table: Table, head: RawRow[], header: Header): void {
  const first = header.cells.findIndex(Boolean);
  const rows = head.filter(({ line }) => line >= header.from).map(({ cells }) => cells.slice(first));
  const [corner = "", ...headings] = header.cells.slice(first);
  if (headings.length < 2 || headings.some(isAttribute)) return;
  const attributes = rows.map(([label = ""]) => label).filter(isAttribute);
  const figures = rows.map((cells) => cells.slice(1).filter(isValue).length);
  const mixed = figures.includes(0) && figures.includes(headings.length);
  if (!(CORNER.test(corner) && mixed) && !(attributes.length >= 2 && 3 * attributes.length >= rows.length)) return;
  throw invalid(
    `${table.at(header.from - 1)}: the table seems to be transposed, with a column for each thing (${quote(headings[0]!)}) ` +
      `and a row for each attribute (${quote(attributes[0] ?? rows[0]![0]!)}). ` +
      "Swap its rows and columns or, if each row is a thing, name its key column in a mapping.",
  );
}
