// The days of an ordinary week on which each service of a timetable runs.

import { getOrAdd } from "../../../../../libs/collections.ts";
import { DAY_MS, DAY_NAMES, dayAt } from "../../../../../libs/days.ts";
import { invalid, quote } from "../../../../../libs/errors.ts";
import { andList } from "../../../../../libs/text/prose.ts";
import type { ImportJob } from "../../job.ts";
import type { Feed } from "./feed.ts";

const isoOf = (day: number): string => dayAt(day * DAY_MS);
/** 0 for a Monday. Day 0, 1 January 1970, was a Thursday. */
const weekdayOf = (day: number): number => (day + 3) % 7;

/** "on weekdays", "on Saturdays", "from Monday to Saturday". */
export function daysText(days: number[]): string {
  const known = { "0123456": "every day", "01234": "on weekdays", "56": "on weekends" }[days.join("")];
  if (known) return known;
  if (days.length > 2 && days.at(-1)! - days[0]! === days.length - 1)
    return `from ${DAY_NAMES[days[0]!]} to ${DAY_NAMES[days.at(-1)!]}`;
  return `on ${andList(days.map((day) => `${DAY_NAMES[day]}s`))}`;
}

/** By service, its weekdays in the coming week or, if the feed does not cover that, in the nearest one that it does. */
export async function serviceDays(feed: Feed, job: ImportJob): Promise<Map<string, Set<number>>> {
  const dayOf = (file: "calendar" | "calendar_dates", date: string, line: number): number => {
    const day = Date.parse(date.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")) / DAY_MS;
    if (Number.isInteger(day)) return day;
    throw invalid(`${feed.table(file)!.at(line)}: ${quote(date)} is not a date. Write it as 20240704.`);
  };
  const fields = DAY_NAMES.map((day) => day.toLowerCase());
  const weekly = (await feed.all("calendar", ["service_id", "start_date", "end_date", ...fields]))
    .map((row) => ({
      service: row.service_id!,
      start: dayOf("calendar", row.start_date!, row.line),
      end: dayOf("calendar", row.end_date!, row.line),
      runs: fields.map((field) => row[field] === "1"),
    }))
    .filter(({ runs }) => runs.includes(true));
  // Beside a weekly calendar, single dates are holidays and special events.
  const dates = weekly.length > 0 ? [] : await feed.all("calendar_dates", ["service_id", "date", "exception_type"]);
  const single = dates
    .filter(({ exception_type }) => exception_type === "1")
    .map(({ service_id, date, line }) => {
      const day = dayOf("calendar_dates", date, line);
      return { service: service_id, start: day, end: day, runs: fields.map(() => true) };
    });
  const periods = [...weekly, ...single];
  if (periods.length === 0)
    throw invalid(
      `${feed.table("trips")!.name}: no calendar.txt or calendar_dates.txt says on which days the trips run.`,
    );
  const start = periods.reduce((least, period) => Math.min(least, period.start), Infinity);
  const end = periods.reduce((most, period) => Math.max(most, period.end), 0);
  const today = Math.floor(Date.now() / DAY_MS);
  const first = Math.max(start, Math.min(today, end - 6));
  job.notes.push(
    `The timetable is read for the week from ${isoOf(first)}, without holidays.` +
      (end < today ? ` The feed ended on ${isoOf(end)}, so it may be out of date.` : ""),
  );
  const days = new Map<string, Set<number>>();
  for (const period of periods) {
    for (let day = Math.max(first, period.start); day <= Math.min(first + 6, period.end); day++)
      if (period.runs[weekdayOf(day)]) getOrAdd(days, period.service, () => new Set()).add(weekdayOf(day));
  }
  return days;
}
