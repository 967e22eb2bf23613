// The columns that any table of facts may have, to say when a fact holds and how sure its source is.
import { quote } from "../../../../libs/errors.ts";
import { dateLiteral, dateText } from "../../graph/literal.ts";
import { KNOWN, type Qualifiers, RANKS } from "../../graph/qualifiers.ts";
import { BadValue } from "../job.ts";
import type { Column } from "./column.ts";
import { isOpenEnd } from "./placeholders.ts";

export const QUALIFIER_HEADINGS = {
  rank: [],
  known: [],
  start: ["starttime", "startdate", "validfrom", "since"],
  end: ["endtime", "enddate", "validto", "validuntil", "until"],
  time: ["pointintime", "asof"],
};

export type QualifierCells = Record<keyof typeof QUALIFIER_HEADINGS, string>;

function wordOf<T extends string>(field: string, cell: string, words: readonly T[], blank: T): T {
  const word = cell ? words.find((each) => each === cell.toLowerCase()) : blank;
  if (!word) throw new BadValue(`the ${field} must be ${words.join(", ")} or blank, not ${quote(cell)}.`);
  return word;
}

export function periodDate(cell: string, dates?: Column): string {
  if (cell === "" || cell === "unknown") return cell;
  if (isOpenEnd(cell)) return "";
  const [, year, precision] = /^(-?\d+)\/([0-8])$/.exec(cell) ?? [];
  const date = year ? dateLiteral(year, Number(precision)) : dates ? dates.date(cell) : dateLiteral(cell);
  if (!date) throw new BadValue(`${quote(cell)} is not a date. Write it as 1969-07-20, 1969 or "unknown".`);
  return dateText(date);
}

export function seeQualifiers({ start, end, time }: QualifierCells, dates: Column): void {
  for (const cell of [start, end, time]) if (cell) dates.see(cell);
}

export function qualifiersOf({ rank, known, start, end, time }: QualifierCells, dates: Column): Qualifiers | undefined {
  if (!(rank || known || start || end || time)) return undefined;
  return {
    rank: wordOf("rank", rank, RANKS, "normal"),
    known: wordOf("known", known, KNOWN, "unsaid"),
    periods: [{ start: periodDate(start, dates), end: periodDate(end, dates), time: periodDate(time, dates) }],
  };
}
