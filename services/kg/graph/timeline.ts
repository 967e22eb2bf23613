// Dated rows, such as those of a price list. A version's facts are the rows that hold on one stretch of days, and its
// timeline keeps all the rows: earlier ones are former values, and later ones make the next version when their day comes.
import { byCodeUnit, groupBy } from "../../../libs/collections.ts";
import { dayAfter, dayBefore } from "../../../libs/days.ts";

/** Its first and last day, as YYYY-MM-DD. Either may be empty. */
export interface Validity {
  from: string;
  until: string;
}

/** A fact by its places in the content's `nodes` and `relations`. */
export interface DatedRow extends Validity {
  subject: number;
  relation: number;
  object: number;
  /** Set when a value of its subject and relation could not be read. */
  partial?: true;
}

export interface Timeline {
  /** Sorted by subject, relation and first day. */
  rows: DatedRow[];
  /** The first day on which this version's facts hold, and the first on which they no longer do. Either may be empty. */
  since: string;
  changesOn: string;
}

export const holdsOn = ({ from, until }: Validity, day: string): boolean => from <= day && (!until || day <= until);

/** Sorts the rows, and ends each one that has no last day when the next of its subject and relation begins. */
export function inTimeOrder<Row extends DatedRow>(rows: Row[]): Row[] {
  rows.sort(
    (a, b) =>
      a.subject - b.subject ||
      a.relation - b.relation ||
      byCodeUnit(a.from, b.from) ||
      a.object - b.object ||
      byCodeUnit(a.until, b.until),
  );
  for (const pair of groupBy(rows, ({ subject, relation }) => `${subject} ${relation}`).values()) {
    let end = "";
    for (let i = pair.length - 2; i >= 0; i--) {
      if (pair[i]!.from < pair[i + 1]!.from) end = dayBefore(pair[i + 1]!.from);
      pair[i]!.until ||= end;
    }
  }
  return rows;
}

export function timelineOn(rows: DatedRow[], day: string): Timeline {
  const ends = new Set(rows.flatMap(({ until }) => until || []));
  const changes = [...new Set(rows.map(({ from }) => from)), ...[...ends].map(dayAfter)].sort();
  return {
    rows,
    since: changes.findLast((each) => each <= day) ?? "",
    changesOn: changes.find((each) => each > day) ?? "",
  };
}
