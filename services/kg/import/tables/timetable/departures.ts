// When each route leaves each stop: its first and last departure, and the first after a few times of day.
import { getOrAdd, groupBy } from "../../../../../libs/collections.ts";
import { DAY_NAMES } from "../../../../../libs/days.ts";
import { quote } from "../../../../../libs/errors.ts";
import { BadValue } from "../../job.ts";
import { surveying } from "../table.ts";
import { clockTime, type Feed, secondsOf } from "./feed.ts";
import { daysText } from "./week.ts";

const HOUR = 3600;
const AFTER = { "9 am": 9 * HOUR, noon: 12 * HOUR, "5 pm": 17 * HOUR };
const BOUNDS = Object.values(AFTER);
export const DEPARTURES = [
  "First departure",
  "Last departure",
  ...Object.keys(AFTER).map((time) => `First departure after ${time}`),
];

export interface Trip {
  route: string;
  days: Set<number>;
  direction: string;
  headsign: string;
}

interface Departure {
  seconds: number;
  /** Whether the feed promises the time. Between timing points it only estimates. */
  exact: boolean;
}

/** In the order of `DEPARTURES`. */
type Day = (Departure | undefined)[];

export interface Calls {
  route: string;
  stop: string;
  /** Empty if the route runs one way only. */
  toward: string;
  week: Day[];
  /** A line of stop_times. */
  line: number;
}

function record(day: Day, departure: Departure): void {
  const { seconds } = departure;
  if (seconds < (day[0]?.seconds ?? Infinity)) day[0] = departure;
  if (seconds > (day[1]?.seconds ?? -1)) day[1] = departure;
  for (const [i, bound] of BOUNDS.entries())
    if (seconds >= bound && seconds < (day[2 + i]?.seconds ?? Infinity)) day[2 + i] = departure;
}

/** Where each trip starts and ends. */
async function endsOf(feed: Feed): Promise<Map<string, { first: number; start: string; last: number; stop: string }>> {
  const ends = new Map<string, { first: number; start: string; last: number; stop: string }>();
  await feed.each(
    "stop_times",
    ["trip_id", "stop_sequence"],
    ["stop_id", "departure_time"],
    ({ trip_id, stop_sequence, stop_id, departure_time }) => {
      const at = Number(stop_sequence);
      const trip = getOrAdd(ends, trip_id, () => ({ first: at, start: departure_time, last: at, stop: stop_id }));
      if (at < trip.first) Object.assign(trip, { first: at, start: departure_time });
      if (at > trip.last) Object.assign(trip, { last: at, stop: stop_id });
    },
    surveying(),
  );
  return ends;
}

/** For trips that repeat at an interval, when they start. */
async function repeatsOf(feed: Feed): Promise<Map<string, Departure[]>> {
  const repeats = new Map<string, Departure[]>();
  await feed.each("frequencies", ["trip_id", "start_time", "end_time", "headway_secs"], ["exact_times"], (row) => {
    const [start, end, headway] = [secondsOf(row.start_time), secondsOf(row.end_time), Number(row.headway_secs)];
    if (!(headway >= 30)) throw new BadValue(`${quote(row.headway_secs)} is not an interval of 30 seconds or more.`);
    const starts = getOrAdd(repeats, row.trip_id, () => []);
    for (let seconds = start; seconds < Math.min(end, 48 * HOUR); seconds += headway)
      starts.push({ seconds, exact: row.exact_times === "1" || seconds === start });
  });
  return repeats;
}

/** Stops of one name count as one, since a rider cannot tell them apart. */
export async function callsOf(feed: Feed, trips: Map<string, Trip>, stops: Map<string, string>): Promise<Calls[]> {
  const [ends, repeats] = [await endsOf(feed), await repeatsOf(feed)];
  const towards = new Map<string, string>();
  for (const all of groupBy(trips, ([, { route }]) => route).values()) {
    const ways = groupBy(all, ([id, trip]) => trip.direction || trip.headsign || stops.get(ends.get(id)?.stop ?? ""));
    if (ways.size < 2) continue;
    // A sign that both directions show, such as the route's name, does not say which is meant.
    const signs = groupBy(all, ([, { headsign }]) => headsign);
    for (const [id, { headsign, direction }] of all) {
      const tells = headsign && signs.get(headsign)!.every(([, other]) => other.direction === direction);
      towards.set(id, tells ? headsign.replace(/^(to|towards?) /i, "") : (stops.get(ends.get(id)?.stop ?? "") ?? ""));
    }
  }
  const calls = new Map<string, Calls>();
  const fields = ["stop_id", "departure_time", "arrival_time", "pickup_type", "timepoint"] as const;
  await feed.each("stop_times", ["trip_id", "stop_sequence"], [...fields], (row) => {
    const [trip, stop, end] = [trips.get(row.trip_id), stops.get(row.stop_id), ends.get(row.trip_id)!];
    if (!trip || !stop) return;
    const toward = towards.get(row.trip_id) ?? "";
    const { week } = getOrAdd(calls, [trip.route, stop, toward].join("\t"), () => ({
      ...{ route: trip.route, stop, toward, line: row.line },
      week: DAY_NAMES.map(() => []),
    }));
    const time = row.departure_time || row.arrival_time;
    if (!time || row.pickup_type === "1" || Number(row.stop_sequence) === end.last) return;
    const own = { seconds: secondsOf(time), exact: row.timepoint !== "0" };
    const departures = repeats.get(row.trip_id)?.map(({ seconds, exact }) => ({
      seconds: seconds + own.seconds - secondsOf(end.start),
      exact: exact && own.exact,
    }));
    for (const day of trip.days) for (const departure of departures ?? [own]) record(week[day]!, departure);
  });
  return [...calls.values()];
}

function cellsOf(day: Day): string[] {
  return DEPARTURES.map((_, i) => {
    const departure = day[i];
    // A departure at noon itself may or may not count as one after noon.
    const isFair = i < 2 || (departure !== day[0] && (departure?.seconds ?? 0) >= BOUNDS[i - 2]! + 60);
    return departure?.exact && isFair ? clockTime(departure.seconds) : "";
  });
}

/** The words for each set of days that has the same departures, and those departures. */
export function byDays({ week }: Calls): [string, string[]][] {
  const times = week.map(cellsOf);
  return [...groupBy(times.keys(), (day) => times[day]!.join()).values()]
    .filter(([day]) => times[day!]!.some(Boolean))
    .map((days) => [daysText(days), times[days[0]!]!]);
}
