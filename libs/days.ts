// Calendar days, written as YYYY-MM-DD. They are in UTC, so that every service agrees on what day it is.

export const DAY_MS = 86_400_000;
export const DAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");

export const dayAt = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

let latest = { number: Number.NaN, day: "" };

/** Every call to a model asks, so the text is made once a day. */
export function today(): string {
  const number = Math.floor(Date.now() / DAY_MS);
  if (number !== latest.number) latest = { number, day: dayAt(number * DAY_MS) };
  return latest.day;
}

export const dayAfter = (day: string): string => dayAt(Date.parse(day) + DAY_MS);
export const dayBefore = (day: string): string => dayAt(Date.parse(day) - DAY_MS);
