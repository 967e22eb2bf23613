// Times of day and durations, as tables write them.

const DURATION_NAME =
  /\b(?:duration|length|runtime|lap|pace|(?:run|running|travel|journey|flight|ride|cook|cooking|prep|charge|charging|play|wait|waiting|elapsed|total|response|delivery) time|time (?:taken|to))\b/i;

/** Whether "1:30" under this heading is a length of time. */
export const isDurationName = (name: string): boolean => DURATION_NAME.test(name);

const CLOCK = /^([0-4]?\d):([0-5]\d)(?::([0-5]\d))?$/;
const TWELVE_HOUR = /^(0?[1-9]|1[0-2])(?:[:.]([0-5]\d)(?::[0-5]\d)?)? ?([ap])\.?m\.?$/i;

/** "08:45:00" as "08:45", and "7:05 AM" as "7:05 am". A timetable's "25:10:00" is "01:10", on the next day. */
export function timeOfDay(text: string): string | undefined {
  const [, hour12, minute12 = "00", half] = TWELVE_HOUR.exec(text) ?? [];
  if (half) return `${Number(hour12)}:${minute12} ${half.toLowerCase()}m`;
  const [, hour, minute, second] = CLOCK.exec(text) ?? [];
  if (!hour || (Number(hour) > 29 && !second)) return undefined;
  // "7:05" may be in the evening, so it gets no zero.
  const padded = String(Number(hour) % 24).padStart(second ? 2 : hour.length, "0");
  return `${padded}:${minute}${second && second !== "00" ? `:${second}` : ""}`;
}

const IN_PARTS =
  /^(?:PT)?(?:(\d{1,4}) ?h(?:ours?|rs?)?,? ?(?:and )?)?(?:(\d{1,4}) ?m(?:in(?:ute)?s?)?,? ?(?:and )?)?(?:(\d\d?) ?s(?:ec(?:ond)?s?)?)?$/i;

/**
 * "1h 30m", "PT1H30M" and, under a duration's heading, "1:30:00", as "90 minutes". There "1:30" takes its first part from
 * the heading's unit, and with none it could be hours or minutes, so it is not read.
 */
export function durationOf(text: string, isDuration: boolean, unit: string): string | undefined {
  const clock = isDuration ? /^(\d{1,3}):([0-5]\d)(?::([0-5]\d))?$/.exec(text)?.slice(1) : undefined;
  const timed = clock && (clock[2] || /^h/.test(unit) ? clock : /^min/.test(unit) ? ["0", ...clock] : undefined);
  const parts = timed ?? IN_PARTS.exec(text)?.slice(1) ?? [];
  if (parts.filter(Boolean).length < (/^PT/.test(text) ? 1 : 2)) return undefined;
  const [hours, minutes, seconds] = parts.map((part) => Number(part ?? 0)) as [number, number, number];
  return seconds > 0 ? `${(hours * 60 + minutes) * 60 + seconds} seconds` : `${hours * 60 + minutes} minutes`;
}
