import { Time } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import type { Graph } from "../graph/graph.ts";
import type { Qualifiers } from "../graph/qualifiers.ts";

/** NaN unless the date is known to the year or better. */
const yearOf = (date: string): number => (date.includes("/") ? Number.NaN : Number.parseInt(date, 10));

export const isTimeless = ({ rank, periods }: Qualifiers): boolean => rank !== "outranked" && periods.length === 0;

/** A year in which the fact certainly held, if it is bound to a time. */
export function timeOf(qualifiers: Qualifiers): { time: Time; year: number } {
  if (isTimeless(qualifiers)) return { time: Time.UNSPECIFIED, year: 0 };
  for (const period of qualifiers.periods) {
    const [start, end] = [yearOf(period.start), yearOf(period.end)];
    // The middle of a period is the least likely to be shared with the one before or after.
    const year = [yearOf(period.time), Math.round((start + end) / 2), start, end].find((each) => each > 0);
    if (year) return { time: Time.DATED, year };
  }
  return { time: qualifiers.periods.length > 0 ? Time.PAST : Time.OUTRANKED, year: 0 };
}

/** False only when the fact's dates rule that year out. */
function mayHoldIn({ periods }: Qualifiers, year: number): boolean {
  const rulesOut = ({ start, end, time }: Qualifiers["periods"][number]): boolean =>
    Math.abs(yearOf(time) - year) > 0 || yearOf(start) > year || yearOf(end) < year;
  return periods.length === 0 || !periods.every(rulesOut);
}

/** The answers of a dated fact that may hold in `year`. One known only from its inverse has no dates, so it may. */
export function answersIn(
  year: number,
  graph: Graph,
  fact: number,
  answers: Iterable<number>,
  backwards: boolean,
): number[] {
  const { subjects, predicates, objects } = graph.content;
  return [...answers].filter((answer) => {
    const [subject, object] = backwards ? [answer, objects[fact]!] : [subjects[fact]!, answer];
    const other = graph.factOf(subject, predicates[fact]!, object);
    return other === undefined || mayHoldIn(graph.qualifiersOf(other), year);
  });
}
