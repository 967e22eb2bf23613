// Columns such as "Valid from" and "Valid until" say when a row of a wide table holds.

import { quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { tidy } from "../../graph/labels.ts";
import { BadValue } from "../job.ts";
import { Column, type Conventions } from "./column.ts";
import { holdsToday } from "./dated-prices.ts";
import type { Surveyed } from "./guess.ts";
import { knownCell } from "./same-name.ts";
import { isPriceName } from "./units.ts";

const WHAT = "(?:price|offer|promo|promotion|rate|tariff)";
const VALID = `${WHAT}?(?:valid|validity|effective|applies)`;
const STARTS = new RegExp(`^(?:${VALID}(?:from|since|start|date)|${WHAT}(?:from|starts?))(?:date|on)?$`);
const ENDS = new RegExp(
  `^(?:${VALID}(?:to|until|till|through|thru|end)|${WHAT}(?:until|ends?|expires|expiry))(?:date|on)?$`,
);
/** In a table without prices, these are facts about a thing, such as a patent. */
const EXPIRES = /^(?:expires|expiry|expiration)(?:date|on|at)?$/;

/** Makes the test of whether a row has expired or is not yet valid. */
export function lapsedRows(columns: Surveyed[], conventions: Conventions): (cells: string[]) => boolean {
  const hasPrices = columns.some(({ heading }) => isPriceName(heading.replaceAll("_", " ")));
  const bounds = columns.flatMap(({ heading, pieces = [], place, sample }) => {
    const is = (pattern: RegExp): boolean => [heading, ...pieces].some((each) => pattern.test(foldKey(each)));
    const starts = is(STARTS);
    if (!starts && !is(ENDS) && !(hasPrices && is(EXPIRES))) return [];
    const dates = new Column("date", conventions);
    for (const cell of sample) dates.see(tidy(cell));
    return dates.kind === "date" ? [{ heading, place, starts, dates }] : [];
  });
  return (cells) =>
    bounds.some(({ heading, place, starts, dates }) => {
      const text = knownCell(cells[place]);
      if (!text || dates.placeholders.isNoDate(text)) return false;
      const date = dates.date(text);
      if (!date && /\d/.test(text))
        throw new BadValue(`in ${quote(heading)}, ${quote(text)} is not a date. Write it as 1969-07-20.`);
      if (!date || dates.placeholders.has(date)) return false;
      return !(starts ? holdsToday(date.value, "") : holdsToday("", date.value));
    });
}
