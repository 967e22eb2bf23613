// Whether a table holds triples or is a wide one, with an entity in each row.

import { invalid, quote } from "../../../../libs/errors.ts";
import type { ImportJob, ImportOptions } from "../job.ts";
import { withoutFlaggedRows } from "../privacy/rows.ts";
import { isValue } from "./column.ts";
import { namesRows } from "./naming-headings.ts";
import { attributePlaces } from "./shapes/attributes.ts";
import { isQualifier, listsAttributes } from "./shapes/signs.ts";
import { filled, findColumns, headerAt, headOf, placesIn, type RawRow, type Table } from "./table.ts";
import { refuseScaleIn } from "./title-scale.ts";
import { readTriples, TRIPLES, type TripleColumns } from "./triples.ts";

/** The rows of a table of three columns, without the titles above them. */
function threeColumns(head: RawRow[]): RawRow[] {
  const wider = head.filter(({ cells }) => filled(cells) > 3).length;
  const rows = head.filter(({ cells }) => filled(cells) === 3);
  // A header with a blank corner, or the lower row of one, has two cells.
  const above = head.find(({ line }) => line + 1 === rows[0]?.line)?.cells;
  if (above && !above[0] && filled(above) === 2 && rows[0]!.cells[0]) return [];
  return rows.length > wider && filled(head.find(({ cells }) => filled(cells) >= 3)!.cells) === 3 ? rows : [];
}

const usedPlaces = ({ cells }: RawRow): number[] => cells.flatMap((cell, place) => (cell ? [place] : []));

/** The columns of triples whose header is missing, or names only two of them. */
function bareColumns(first: RawRow): TripleColumns {
  const used = usedPlaces(first);
  const required: readonly string[] = TRIPLES.required;
  const named = placesIn(first.cells, TRIPLES);
  const known = named.filter(([column, place]) => place >= 0 && required.includes(column)).map(([, place]) => place);
  const spare = used.find((place) => !known.includes(place))!;
  const headed = known.length === 2;
  return {
    ...(headed ? headerAt(first) : { cells: [], width: first.cells.length, from: first.line }),
    essential: used,
    places: named.map(([column, place]) => {
      const order = required.indexOf(column);
      return [column, order < 0 ? -1 : !headed ? used[order]! : place < 0 ? spare : place];
    }),
  };
}

/** Whether this is the header of things with their attributes and values, which says more than one of triples does. */
const listsValues = ({ cells }: RawRow): boolean =>
  attributePlaces(cells) !== undefined && (cells.some(isQualifier) || !findColumns([{ line: 0, cells }], TRIPLES));

/** What three columns without the headings of triples are, if their rows tell. */
function guessLayout(rows: RawRow[]): "triples" | "wide" | undefined {
  const [first, ...rest] = rows.map(({ cells }) => cells.filter(Boolean)) as [string[], ...string[][]];
  // A number or a date is no relation, unless the subjects are numbered too, from the first row on.
  const hasValues = (place: number): boolean => 2 * rest.filter((cells) => isValue(cells[place]!)).length > rest.length;
  if (hasValues(1) && (!hasValues(0) || !first.some(isValue))) return "wide";
  if (rest.length === 0 && first.some(namesRows)) return "wide";
  if (listsAttributes(first[0]!) && !first.slice(1).some(isValue)) return "wide";
  // A heading does not come again as a value.
  if (rest.length === 0 || rest.some((cells) => cells[1] === first[1] || cells[0] === first[0])) return "triples";
  if (first.some(namesRows)) return "wide";
  if (first.some((cell) => /^[\d.,/-]+$/.test(cell))) return "triples";
  if (new Set(rest.map(([subject]) => subject)).size < rest.length) return "triples";
  const middles = [first, ...rest].map((cells) => cells[1]!);
  const isPhrase = (cell: string): boolean => / (of|in|by|to|at|with)$/i.test(cell);
  if (isPhrase(first[1]!) && middles.slice(1).some(isPhrase)) return "triples";
  if (!middles.every((cell) => /^[\p{Ll}_/]|^P\d+$|^[\p{Lu}_]{4,}$/u.test(cell))) return "wide";
  const phrased = middles.some((cell) => isPhrase(cell) || /[_:/]|\p{Ll}\p{Lu}|^P\d/u.test(cell));
  return phrased || /^\p{Lu}/u.test(first[0]!) ? "triples" : undefined;
}

/** A mapping means a wide table, unless it only lists what to send or leave out of a table of triples. */
function askedLayout(head: RawRow[], { options, screen }: ImportJob): ImportOptions["layout"] {
  const top = head.slice(0, 10);
  const isTriples = options.layout === "triples" || findColumns(top, TRIPLES) !== undefined;
  if (Object.keys(screen.mapping).some((key) => !["send", "leave-out", "sheet"].includes(key))) return "wide";
  if (isTriples) return options.layout;
  return options.mapping || top.some(({ cells }) => screen.knows(cells.filter(Boolean))) ? "wide" : options.layout;
}

/**
 * Reads a table if it holds triples, and resolves to whether it does. `role` is "triples" for a folder's table of that
 * name, "ids" when the folder also describes its entities, and "among" for one of several tables, which is taken for
 * triples only if its header says so.
 */
export async function readIfTriples(
  whole: Table,
  job: ImportJob,
  role?: "triples" | "ids" | "among",
): Promise<boolean> {
  const head = await headOf(whole);
  if (head.length === 0) throw invalid(`${whole.name} is empty. It needs a header and rows.`);
  const asked = role && role !== "among" ? "triples" : askedLayout(head, job);
  if (asked === "wide" || (!asked && head.slice(0, 10).some(listsValues))) return false;

  const rows = threeColumns(head);
  const bare = rows[0] && bareColumns(rows[0]);
  // Only the top of a table can be its header: further down, "source, property, value" may be data.
  const top = head.findIndex(({ cells }) => filled(cells) >= 3);
  const headed = findColumns(head.slice(0, top + 10), TRIPLES) ?? (bare?.cells.length ? bare : undefined);
  const lacksObject = head[0]!.cells.filter((cell) => /^(subject|relation|predicate)$/i.test(cell)).length > 1;
  const layout =
    headed || lacksObject ? "triples" : (asked ?? (bare && !whole.headed && !role ? guessLayout(rows) : "wide"));
  if (layout === "wide") return false;
  const table = withoutFlaggedRows(whole, head, job);
  const columns = headed ?? bare;
  const where = table.at((rows[0] ?? head[Math.max(top, 0)]!).line);
  if (!layout) {
    throw invalid(
      `${where}: this could be a fact or the header of a wide table. Pass --layout triples or --layout wide.`,
    );
  }
  if (!columns) {
    throw invalid(
      `${where}: no header names subject, relation and object, and the table does not have three columns. ` +
        "Add such a header, and separate the columns with tabs, commas or semicolons.",
    );
  }
  const titles = head.filter(({ line }) => line < columns.from - (columns.cells.length > 0 ? 1 : 0));
  refuseScaleIn(
    table,
    titles,
    (unit) => `Delete it, and write ${quote(unit)} beside each of them in a column named unit.`,
  );
  await readTriples(table, columns, job, role === "ids");
  return true;
}
