// A header of two rows, with groups such as "Price" above their parts such as "EU" and "US".

import { invalid, quote } from "../../../../libs/errors.ts";
import { isValue, isYear } from "./column.ts";
import { namesRows } from "./naming-headings.ts";
import { isUnknown } from "./placeholders.ts";
import { filled, type Header, type RawRow, type Table } from "./table.ts";
import { knownUnit, scaledUnit, splitHeading } from "./units.ts";

/** Stands between the keys of a nested JSON field. */
export const PATH_JOINER = "__";
/** A group that adds nothing to its parts. */
const PLAIN_GROUP = /^(general|details|values|data|info(rmation)?|attributes|spec(ification)?s|other)$/i;

const unitIn = (cell: string): string | undefined => {
  const text = cell.replace(/^[([]?(?:in )?(.*?)[)\]]?$/, "$1");
  return scaledUnit(text) ?? knownUnit(text);
};

/** The unit comes last, where it is looked for. */
function joinHeading(group: string, part: string): string {
  if (isUnknown(part) || part === group) return group;
  if (!group || namesRows(part) || PLAIN_GROUP.test(group)) return part;
  const { name, unit } = splitHeading(group);
  if (unitIn(part)) return unit ? group : `${group} (${unitIn(part)})`;
  if (splitHeading(part).unit) return unitIn(group) ? part : `${name} ${part}`;
  if (scaledUnit(group)) return `${part} (${scaledUnit(group)})`;
  return unit ? `${name} ${part} (${unit})` : `${group} ${part}`;
}

const distinct = (cells: string[]): number => new Set(cells.filter(Boolean)).size;

/** Whether `lower` goes on with the headings of `upper`: it names no thing, and its cells are unlike those below. */
function continues(upper: RawRow, lower: RawRow, head: RawRow[]): boolean {
  const first = upper.cells.findIndex(Boolean);
  const corner = lower.cells[first] ?? "";
  if (lower.line !== upper.line + 1 || distinct(upper.cells) < 2 || (corner && corner !== upper.cells[first]))
    return false;
  const below = head.filter(({ line }) => line > lower.line);
  const parts = lower.cells.flatMap((cell, place) => (cell && cell !== upper.cells[place] ? [{ cell, place }] : []));
  if (parts.some(({ cell }) => isValue(cell) && !isYear(cell) && !unitIn(cell))) return false;
  return parts.some(({ cell, place }) => {
    const column = below.flatMap(({ cells }) => cells[place] || []);
    const inGroup = place > first && (!upper.cells[place] || upper.cells[place] === upper.cells[place - 1]);
    return !column.includes(cell) && (inGroup || (!isValue(cell) && 2 * column.filter(isValue).length > column.length));
  });
}

function joinBelow(upper: RawRow, lower: RawRow): RawRow {
  let group = "";
  const cells = Array.from({ length: Math.max(upper.cells.length, lower.cells.length) }, (_, place) => {
    const part = lower.cells[place] ?? "";
    // A group reaches as far right as it has parts.
    const heading = upper.cells[place] || (part && group);
    group = part && part !== heading ? heading : "";
    return joinHeading(heading, part);
  });
  return { line: lower.line, cells };
}

/** `row` with the groups above it. Only merged cells say how far such a group reaches. */
function joinAbove(table: Table, upper: RawRow, row: RawRow): RawRow {
  const first = row.cells.findIndex(Boolean);
  const groups = upper.cells.flatMap((cell, place) => (cell && row.cells[place] ? [{ cell, place }] : []));
  const isTitle = distinct(upper.cells) === 1 && groups[0]?.place === first;
  const isNote = upper.cells.some((cell) => /:/.test(cell) || cell.length > 40 || (isValue(cell) && !isYear(cell)));
  if (upper.line !== row.line - 1 || groups.length === 0 || isTitle || isNote) return row;
  if (groups.some(({ cell, place }) => cell === upper.cells[place + 1]))
    return {
      line: row.line,
      cells: row.cells.map((cell, place) => cell && joinHeading(upper.cells[place] ?? "", cell)),
    };
  const spans = groups.every(({ place }) => !upper.cells[place + 1] && row.cells[place + 1]);
  if (groups[0]!.place === first && !spans) return row;
  const { cell, place } = groups.at(-1)!;
  throw invalid(
    `${table.at(upper.line)}: the header seems to have two rows, with ${quote(cell)} above ${quote(row.cells[place]!)}. ` +
      `Write each heading whole in one row, as in ${quote(joinHeading(cell, row.cells[place]!))}, and delete this row. ` +
      "If it is a title, just delete it.",
  );
}

/** The header that `row` is part of, as one row, and the line that it starts on. */
export function wholeHeader(table: Table, head: RawRow[], row: RawRow): RawRow & { top: number } {
  const at = head.indexOf(row);
  const upper = head[at - 1];
  let header = !upper ? row : continues(upper, row, head) ? joinBelow(upper, row) : joinAbove(table, upper, row);
  const top = header === row ? row.line : upper!.line;
  for (const lower of head.slice(at + 1, at + 3)) {
    if (lower.line !== header.line + 1) break;
    const saysSame = lower.cells.some((cell, place) => namesRows(cell) && namesRows(header.cells[place] ?? ""));
    if (continues(header, lower, head)) header = joinBelow(header, lower);
    // Exports may give field names in one row, and their captions in the next.
    else if (saysSame && filled(lower.cells) === filled(header.cells) && isCaptions(lower, head))
      header = { ...header, line: lower.line };
  }
  return { ...header, top };
}

/** The cells or keys that a heading was joined from, if there are several. */
export function piecesOf(head: RawRow[], { cells, pieces: known, top = 0, from }: Header, place: number): string[] {
  if (known) return known[place]!;
  const heading = cells[place]!;
  if (heading.includes(PATH_JOINER)) return heading.split(PATH_JOINER);
  const rows = head.filter(({ line }) => line >= top && line < from);
  const pieces = rows.map((row) => row.cells.slice(0, place + 1).findLast(Boolean) ?? "");
  return pieces.filter((piece) => piece && piece !== heading && heading.includes(splitHeading(piece).name));
}

/** Whether a row has no figure, though the next has one. */
const isCaptions = (row: RawRow, head: RawRow[]): boolean =>
  !row.cells.some(isValue) && Boolean(head[head.indexOf(row) + 1]?.cells.some(isValue));
