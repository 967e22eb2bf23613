// Columns such as "Valid from" and "Valid until" say when a row of a wide table holds.
import { byCodeUnit, groupBy } from "../../../../libs/collections.ts";
import { dayAfter, dayBefore } from "../../../../libs/days.ts";
import { quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { heldDuring } from "../../graph/qualifiers.ts";
import type { Validity } from "../../graph/timeline.ts";
import { BadValue } from "../job.ts";
import { Column, type Conventions } from "./column.ts";
import { OCCASION, PRICE } from "./column-words.ts";
import type { Grid, GridColumn } from "./grid.ts";

const WHAT = "(?:price|offer|promo|promotion|rate|tariff)";
const VALID = `${WHAT}?(?:valid|validity|effective|applies|inforce)`;
const STARTS = new RegExp(`^(?:${VALID}(?:from|since|start|date|asof)?|${WHAT}(?:from|starts?))(?:date|on)?$`);
const ENDS = new RegExp(
  `^(?:${VALID}(?:to|until|till|through|thru|end)|${WHAT}(?:until|ends?|expires|expiry))(?:date|on)?$`,
);
/** In a table without prices, these are facts about a thing, such as a patent. */
const EXPIRES = /^(?:expires|expiry|expiration)(?:date|on|at)?$/;
/** These date a row only if a thing has several rows, and is no event. */
const MAY_START = /^(?:date)?(?:from|since|asof|starts?)(?:date|on)?$|^price(?:date|changed|asof)$/;
const MAY_END = /^(?:date)?(?:to|until|till|through|ends?)(?:date|on)?$/;

export const ALWAYS: Validity = { from: "", until: "" };
/** Sorts after every day. */
const NEVER = "~";

export interface PeriodColumns {
  from?: GridColumn | undefined;
  until?: GridColumn | undefined;
}

function datesOf(column: GridColumn, conventions: Conventions): Column {
  const dates = new Column("date", conventions);
  for (const text of column.values) dates.see(text);
  return dates;
}

export function guessPeriod(
  grid: Grid,
  columns: GridColumn[],
  base: GridColumn,
  conventions: Conventions,
): PeriodColumns {
  const hasPrices = grid.columns.some(({ words }) => PRICE.test(words));
  const find = (pattern: RegExp): GridColumn | undefined =>
    columns.find(
      (column) =>
        [column.heading, ...column.pieces].some((each) => pattern.test(foldKey(each))) &&
        (datesOf(column, conventions).kind === "date" || column.values.every((text) => /^9999-/.test(text))),
    );
  const [from, until] = [find(STARTS), find(ENDS) ?? (hasPrices ? find(EXPIRES) : undefined)];
  const isEvents = grid.columns.some(({ words }) => OCCASION.test(words));
  const isHistory = Boolean(from ?? until) || (base.values.length < base.filled && !isEvents);
  return isHistory ? { from: from ?? find(MAY_START), until: until ?? find(MAY_END) } : {};
}

/** Makes the function that reads when a row holds. */
export function periodReader({ from, until }: PeriodColumns, conventions: Conventions): (row: number) => Validity {
  const reader = (column: GridColumn | undefined): ((row: number) => string) => {
    if (!column) return () => "";
    const dates = datesOf(column, conventions);
    const read = (text: string): string => {
      if (!text || dates.placeholders.isNoDate(text)) return "";
      const date = dates.date(text);
      if (!date && /\d/.test(text))
        throw new BadValue(`in ${quote(column.heading)}, ${quote(text)} is not a date. Write it as 1969-07-20.`);
      return !date || dates.placeholders.has(date) ? "" : date.value;
    };
    const known: string[] = [];
    return (row) => (known[column.codeAt(row)] ??= read(column.at(row)));
  };
  const [start, end] = [reader(from), reader(until)];
  return (row) => {
    const period = heldDuring(start(row), end(row)).valid ?? ALWAYS;
    if (period.until && period.until < period.from)
      throw new BadValue(`the row ends on ${period.until}, before it starts on ${period.from}. Correct its dates.`);
    return period;
  };
}

export const periodKey = ({ from, until }: Validity): string => `${from} ${until}`;

/**
 * The days on which each of one thing's periods is the one that counts, by `periodKey`. Where they overlap, the later
 * start wins, and then the earlier end. So a standing price gives way to an offer, and returns after it.
 */
export function settlePeriods(periods: Validity[]): Map<string, Validity[]> {
  const distinct = [...groupBy(periods, periodKey).values()].map(([period]) => period!);
  distinct.sort((a, b) => byCodeUnit(a.from, b.from) || byCodeUnit(b.until || NEVER, a.until || NEVER));
  const settled = new Map(distinct.map((period): [string, Validity[]] => [periodKey(period), []]));
  const open: Validity[] = [];
  for (const [i, period] of distinct.entries()) {
    open.push(period);
    const next = distinct[i + 1]?.from ?? NEVER;
    for (let day = period.from; day < next && open.length > 0; ) {
      const top = open.at(-1)!;
      const endsFirst = top.until !== "" && top.until < next;
      const until = endsFirst ? top.until : next === NEVER ? "" : dayBefore(next);
      if (!until || day <= until) {
        settled.get(periodKey(top))!.push({ from: day, until });
        day = until ? dayAfter(until) : NEVER;
      }
      if (endsFirst) open.pop();
    }
  }
  return settled;
}

/** The same days, as the fewest periods. */
export function joinPeriods(periods: Validity[]): Validity[] {
  const joined: Validity[] = [];
  for (const period of periods.toSorted((a, b) => byCodeUnit(a.from, b.from))) {
    const last = joined.at(-1);
    if (!last || (last.until && dayAfter(last.until) < period.from)) joined.push({ ...period });
    else if (last.until && (period.until || NEVER) > last.until) last.until = period.until;
  }
  return joined;
}
