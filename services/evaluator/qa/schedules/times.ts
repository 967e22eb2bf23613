import { Cron } from "croner";
import { invalid, messageOf, quote } from "../../../../libs/errors.ts";

const MAX_CRON_CHARS = 200;

export interface Timing {
  cron: string;
  timeZone: string;
}

/** The first time after `after`, or 0 if there is none. */
export const nextTime = ({ cron, timeZone }: Timing, after: number): number =>
  new Cron(cron, { timezone: timeZone || "UTC", mode: "5-part" }).nextRun(new Date(after))?.getTime() ?? 0;

/** `at` prefixes setting names in error messages. */
export function checkTiming(timing: Timing, at = ""): void {
  const { cron, timeZone } = timing;
  try {
    new Intl.DateTimeFormat("en", { timeZone: timeZone || "UTC" });
  } catch {
    throw invalid(`${at}time-zone ${quote(timeZone)} is unknown. Name one such as Europe/Berlin or UTC.`);
  }
  if (!cron) throw invalid(`${at}cron is required, such as "30 2 * * *" for 02:30 each day.`);
  const refuse = (why: string): Error =>
    invalid(`${at}cron ${quote(cron)} ${why}. Write minute, hour, day, month and weekday, such as "30 2 * * *".`);
  // Croner would also accept a date, as a one-off run.
  if (cron.length > MAX_CRON_CHARS || !/^(@\w+|\S+(\s+\S+){4})$/.test(cron.trim()))
    throw refuse("does not have five fields");
  let next: number;
  try {
    next = nextTime(timing, Date.now());
  } catch (error) {
    throw refuse(`cannot be read (${messageOf(error).replace(/^CronPattern: /, "")})`);
  }
  if (next === 0) throw refuse("never comes");
}
