import { tidy } from "../../graph/labels.ts";
import { Column, type Conventions } from "./column.ts";
import { ALIAS } from "./column-words.ts";
import type { GridColumn } from "./grid.ts";
import { headingWords } from "./headings.ts";
import type { ColumnMapping } from "./mapping.ts";
import { numberLists } from "./number-lists.ts";
import { splitHeading } from "./units.ts";

const LIST_SEPARATORS = [";", "|", ","];

export const splitList = (cell: string, separator: string | undefined): string[] =>
  (separator ? cell.split(separator) : [cell]).map(tidy).filter(Boolean);

/** The singular of a list column's label: each item under "Colours" is one "colour". */
const singular = (label: string): string =>
  / (in|of|by|as|with|to|for)\b|(series|species|news)$/.test(label)
    ? label
    : label.replace(/ies$/, "y").replace(/(?<=[^siu])s$|(?<=ss|x|ch|sh)es$/, "");

function isList({ sample, heading, words }: GridColumn, separator: string): boolean {
  const lists = sample.filter(
    (cell) => cell.includes(separator) && !/^[^\p{L}]*\d,\d/u.test(separator === "," ? cell : ""),
  );
  if (lists.length === 0) return false;
  if (separator !== "," || ALIAS.test(words)) return true;
  // Under "Colours", "black, white" is two of them.
  if (/[^sui]s$/i.test(heading) && lists.every((cell) => /^\p{Ll}+(, ?\p{Ll}+)+$/u.test(cell.trim()))) return true;
  // Commas separate items only if the first items also appear alone or later in other cells. "Acme, Inc." is one name.
  const elsewhere = new Set(sample.flatMap((cell) => splitList(cell, ",").slice(cell.includes(",") ? 1 : 0)));
  return 2 * lists.filter((cell) => elsewhere.has(splitList(cell, ",")[0]!)).length > lists.length;
}

export function guessColumn(
  column: GridColumn,
  separator: string,
  shouting: boolean,
  conventions: Conventions,
): ColumnMapping {
  const heading = shouting ? column.heading.toLowerCase() : column.heading;
  const numbers = numberLists(heading, column.sample) === "yes" && conventions.given.decimal !== "comma";
  const list = numbers || isList(column, separator);
  const { name, unit } = splitHeading(heading);
  const values = new Column(headingWords(name), conventions, unit);
  const items = column.sample.flatMap((cell) => splitList(cell, numbers ? "," : list ? separator : undefined));
  for (const item of items) values.see(item);
  const kind = values.kind;
  const measured = unit !== "" && (kind === "quantity" || items.length === 0);
  const label = headingWords(measured ? name : heading);
  return { relation: list ? singular(label) : label, kind, ...(measured && { unit }), ...(list && { list }) };
}

export const guessSeparator = (columns: GridColumn[]): string =>
  LIST_SEPARATORS.find((each) => columns.some((column) => isList(column, each))) ?? ";";
