// Wikidata's JSON keeps a date as it was entered. Its RDF shifts years BC and turns Julian days into Gregorian ones.
import type { Literal } from "../../graph/content.ts";
import { dateLiteral } from "../../graph/literal.ts";

type Day = [year: number, month: number, day: number];

function partsOf(time: string): Day | undefined {
  const match = /^([+-]?\d{1,16})-(\d\d)-(\d\d)/.exec(time);
  return match ? [Number(match[1]), Number(match[2]), Number(match[3])] : undefined;
}

function literalAt([year, month, day]: Day, precision: number): Literal | undefined {
  const parts = [year, ...[month, day].map((part) => String(part).padStart(2, "0"))];
  return dateLiteral(parts.slice(0, Math.max(precision - 8, 1)).join("-"), precision);
}

/** By way of the Julian day number. */
function toJulian([year, month, day]: Day): Day {
  const { floor } = Math;
  const [y, m] = month < 3 ? [year + 4799, month + 9] : [year + 4800, month - 3];
  const days = day + floor((153 * m + 2) / 5) + 365 * y + floor(y / 4) - floor(y / 100) + floor(y / 400) + 37;
  const years = floor((4 * days + 3) / 1461);
  const inYear = days - floor((1461 * years) / 4);
  const months = floor((5 * inYear + 2) / 153);
  return [
    years - 4800 + floor(months / 10),
    months + 3 - 12 * floor(months / 10),
    inYear - floor((153 * months + 2) / 5) + 1,
  ];
}

export function jsonDate(time: string, precision: number): Literal | undefined {
  const day = partsOf(time);
  return day && literalAt([day[0] < 0 ? day[0] + 1 : day[0], day[1], day[2]], precision);
}

/** The date as it was entered, which is how books give it: Caesar died on 15 March, not on the 13th. */
export function rdfDate(time: string, precision: number | undefined, julian: boolean): Literal | undefined {
  const day = partsOf(time);
  if (!day) return undefined;
  // With no precision, 1 January may stand for a whole year. The coarser reading is true either way.
  if (precision === undefined) return literalAt(day, day[2] > 1 ? 11 : day[1] > 1 ? 10 : 9);
  if (precision < 9) return jsonDate(time, precision);
  return literalAt(julian && precision >= 11 ? toJulian(day) : day, precision);
}
