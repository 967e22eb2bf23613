// Rows that share a key but disagree are different things, or one thing at different times. They are never merged.
import { getOrAdd } from "../../../../libs/collections.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { tidy } from "../../graph/labels.ts";
import type { Kind } from "./column.ts";
import { isUnknown, type Surveyed } from "./guess.ts";
import type { RawRow, Table } from "./table.ts";
import { isPriceName } from "./units.ts";

const JOINER = " + ";

/** A column that a mapping makes of several, as in `name: Product + Size`. */
export interface Joined extends Surveyed {
  parts: number[];
}

export const knownCell = (cell = ""): string => (isUnknown(tidy(cell)) ? "" : tidy(cell));

export const cellOf = (cells: string[], column: Surveyed | Joined): string =>
  "parts" in column
    ? tidy(column.parts.map((place) => knownCell(cells[place])).join(" "))
    : (cells[column.place] ?? "");

/** The joined columns among `headings`. */
export function joinedColumns(headings: (string | undefined)[], columns: Surveyed[]): Joined[] {
  const placeOf = (heading: string): number =>
    columns.find((each) => foldKey(each.heading) === foldKey(heading))?.place ?? -1;
  return [...new Set(headings)].flatMap((heading) => {
    const parts = heading?.includes(JOINER) && placeOf(heading) < 0 ? heading.split(JOINER).map(placeOf) : [-1];
    return parts.includes(-1) ? [] : [{ heading: heading!, place: -1, sample: [], parts }];
  });
}

interface Compared {
  heading: string;
  place: number;
  kind: Kind;
}

/** From the left and words before figures, the columns that each tell more of the rows apart. */
function tellingApart(groups: RawRow[][], columns: Compared[]): string[] {
  const rows = groups.flat();
  let names = groups.flatMap((group, i) => group.map(() => i));
  let count = groups.length;
  const usable = columns.filter(({ heading, kind }) => kind !== "quantity" || !isPriceName(heading));
  const isFigure = ({ kind }: Compared): number => Number(kind === "quantity" || kind === "date");
  return usable
    .sort((a, b) => isFigure(a) - isFigure(b))
    .filter(({ place }) => {
      const ids = new Map<string, number>();
      names = rows.map(({ cells }, i) => getOrAdd(ids, `${names[i]} ${knownCell(cells[place])}`, () => ids.size));
      const gains = ids.size > count;
      count = ids.size;
      return gains;
    })
    .map(({ heading }) => heading);
}

/** Refuses the table if the rows of any key disagree in one of `columns`, which each hold one value. */
export function refuseSharedKeys(table: Table, byKey: Map<string, RawRow[]>, name: string, columns: Compared[]): void {
  const disagree = (rows: RawRow[], { place }: Compared): boolean =>
    new Set(rows.map(({ cells }) => knownCell(cells[place]).toLowerCase()).filter(Boolean)).size > 1;
  const clashes = [...byKey].filter(([, rows]) => columns.some((column) => disagree(rows, column)));
  if (clashes.length === 0) return;
  const [key, rows] = clashes[0]!;
  const differing = columns.filter((column) => disagree(rows, column));
  const date = differing.find(({ kind }) => kind === "date");
  const parts = tellingApart(
    clashes.map(([, each]) => each),
    columns.filter((column) => column !== date),
  );
  const joined = JSON.stringify([name, ...parts].join(JOINER));
  throw invalid(
    [
      `${table.at(rows[1]!.line)}: ${rows.length} rows are named ${quote(key)}, but they differ in`,
      `${differing
        .slice(0, 4)
        .map(({ heading }) => quote(heading))
        .join(", ")}.`,
      date && `If ${quote(date.heading)} says when each row holds, keep only the rows that hold today.`,
      parts.length > 0 &&
        `To tell them apart by ${parts.map(quote).join(", ")}, pass --mapping with a file of two lines: key: ${joined} and name: ${joined}.`,
      !date && "If a column has several values for one thing, give it list: true in a mapping.",
    ]
      .filter(Boolean)
      .join(" "),
  );
}
