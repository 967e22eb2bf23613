// A GTFS timetable as the tables that a rider would look things up in.
import { groupBy } from "../../../../../libs/collections.ts";
import { DAY_NAMES } from "../../../../../libs/days.ts";
import { type FeedFile, isFeed } from "../../../../../libs/graph-files.ts";
import type { ImportJob } from "../../job.ts";
import type { ColumnMapping } from "../mapping.ts";
import type { RawRow, Table } from "../table.ts";
import { byDays, type Calls, callsOf, DEPARTURES, type Trip } from "./departures.ts";
import { type Fares, faresOf } from "./fares.ts";
import { agreed, Feed, type Line } from "./feed.ts";
import { serviceDays } from "./week.ts";

/** A longer name describes the route, and riders go by its number. */
const MAX_ROUTE_NAME = 30;

type Route = Line<"route_id" | "route_short_name" | "route_long_name">;
type Stop = Line<"stop_id" | "stop_name" | "zone_id" | "wheelchair_boarding">;

/** A table to be made. Its first cell names a row, and `columns` describe the others. */
interface Made {
  title: string;
  /** The file that its rows' lines are in. */
  file: FeedFile;
  type: string;
  columns: Record<string, ColumnMapping>;
  rows: RawRow[];
}

/** Routes that end up with one name are one route to a rider. */
function routeNames(routes: Route[]): Map<string, string> {
  const byLongName = groupBy(routes, ({ route_long_name }) => route_long_name);
  return new Map(
    routes.map(({ route_id, route_short_name: short, route_long_name: long }) => {
      const isHandy =
        long.length <= MAX_ROUTE_NAME && !/[/<>–]| - | to /.test(long) && byLongName.get(long)!.length === 1;
      const name = (isHandy && long) || short || long || route_id;
      if (/\b(line|route|express|shuttle|loop|ferry|bus)\b/i.test(name)) return [route_id, name];
      return [route_id, /\d|^.{1,3}$/.test(name) ? `Route ${name}` : `${name} route`];
    }),
  );
}

function departureTable(calls: Calls[]): Made {
  const columnOf = (heading: string): ColumnMapping => ({
    weight: heading.includes("after") ? 2 : 4,
    wording: {
      object: `When is the ${heading.toLowerCase()} of {subject}?`,
      "yes-no": `Is the ${heading.toLowerCase()} of {subject} at {object}?`,
    },
  });
  const rows = calls.flatMap((each) => {
    const route = /^(route|line|the) /i.test(each.route) ? each.route : `the ${each.route}`;
    const name = `${route} from ${each.stop}${each.toward && ` toward ${each.toward}`}`;
    return byDays(each).map(([days, times]) => ({ line: each.line, cells: [`${name} ${days}`, ...times] }));
  });
  const columns = Object.fromEntries(DEPARTURES.map((heading) => [heading, columnOf(heading)]));
  return { title: "departures", file: "stop_times", type: "service", columns, rows };
}

function routeTable(routes: Route[], names: Map<string, string>, trips: Iterable<Trip>, fares: Fares): Made {
  const tripsOf = groupBy(trips, ({ route }) => route);
  const rows = [...groupBy(routes, ({ route_id }) => names.get(route_id)!)].map(([name, all]) => {
    const number = agreed(all.map(({ route_short_name }) => route_short_name));
    const aliases = [number, number && `Route ${number}`, agreed(all.map(({ route_long_name }) => route_long_name))];
    const own = tripsOf.get(name);
    const runs = DAY_NAMES.map((_, day) => (own ? (own.some(({ days }) => days.has(day)) ? "yes" : "no") : ""));
    const weekdays = agreed(runs.slice(0, 5));
    const cells = [
      ...[name, aliases.filter(Boolean).join("; "), name.split(" ").includes(number) ? "" : number],
      agreed(all.map(({ route_id }) => fares.ofRoute(route_id))),
      ...[weekdays, ...runs.map((cell, day) => (weekdays && day < 5 ? "" : cell))],
    ];
    return { line: all[0]!.line, cells };
  });
  const runsOn = ["weekdays", ...DAY_NAMES.map((day) => `${day}s`)].map((days) => [
    `Runs on ${days}`,
    { relation: `runs on ${days}`, weight: 2 },
  ]);
  const columns = { "Also known as": {}, "Route number": { kind: "text" }, Fare: {}, ...Object.fromEntries(runsOn) };
  return { title: "routes", file: "routes", type: "route", columns, rows };
}

function stopTable(stops: Stop[], calls: Calls[]): Made {
  const named = groupBy(stops, ({ stop_name }) => stop_name);
  const rows = [...groupBy(calls, ({ stop }) => stop)].map(([stop, all]) => {
    const access = { 1: "yes", 2: "no" }[
      agreed(named.get(stop)!.map(({ wheelchair_boarding }) => wheelchair_boarding))
    ];
    return {
      line: named.get(stop)![0]!.line,
      cells: [stop, [...new Set(all.map(({ route }) => route))].join("; "), access ?? ""],
    };
  });
  const wording = { object: "Which route stops at {subject}?", "yes-no": "Does {object} stop at {subject}?" };
  const columns = { "Served by": { list: true, wording }, "Wheelchair accessible": {} };
  return { title: "stops", file: "stops", type: "stop", columns, rows };
}

function tableOf(feed: Feed, { title, file, type, columns, rows }: Made): Table[] {
  const headings = [type, ...Object.keys(columns)];
  const used = [...headings.keys()].filter((place) => rows.some(({ cells }) => cells[place]));
  if (used.length < 2) return [];
  const made = [{ line: 0, cells: headings }, ...rows].map(({ line, cells }) => ({
    line,
    cells: used.map((place) => cells[place]!),
  }));
  async function* all(): AsyncGenerator<RawRow[]> {
    yield made;
  }
  return [
    {
      ...feed.table(file)!,
      title,
      headed: true,
      plain: true,
      hints: { name: [type], askAll: true, type, columns },
      rows: all,
    },
  ];
}

/** The tables of a timetable, or `tables` as they are if they are not a GTFS feed. */
export async function timetableOr(tables: Table[], job: ImportJob): Promise<Table[]> {
  if (!isFeed(tables.map(({ title }) => `${title}.txt`))) return tables;
  const feed = new Feed(tables, job);
  const routes = await feed.all("routes", ["route_id"], ["route_short_name", "route_long_name"]);
  const names = routeNames(routes);
  const stops = await feed.all("stops", ["stop_id"], ["stop_name", "zone_id", "wheelchair_boarding"]);
  const services = await serviceDays(feed, job);
  const trips = new Map<string, Trip>();
  await feed.each("trips", ["trip_id", "route_id", "service_id"], ["trip_headsign", "direction_id"], (row) => {
    const [route, days] = [names.get(row.route_id), services.get(row.service_id)];
    if (route && days)
      trips.set(row.trip_id, { route, days, direction: row.direction_id, headsign: row.trip_headsign });
    else job.builder.skip(route ? "trip that does not run in that week" : "trip of an unknown route");
  });
  const calls = await callsOf(feed, trips, new Map(stops.map(({ stop_id, stop_name }) => [stop_id, stop_name])));
  if (calls.some(({ week }) => week.some(([first]) => first && !first.exact)))
    job.notes.push("Times that the feed only estimates, such as those between timing points, are not asked.");

  const zones = groupBy(stops, ({ zone_id }) => zone_id);
  const zoneName = (id: string): string =>
    agreed(zones.get(id)?.map(({ stop_name }) => stop_name) ?? []) || `zone ${id}`;
  const fares = await faresOf(feed, (id) => names.get(id) ?? id, zoneName);
  const agencies = await feed.all("agency", ["agency_name"], ["agency_phone"]);
  const made: Made[] = [
    departureTable(calls),
    routeTable(routes, names, trips.values(), fares),
    stopTable(stops, calls),
    ...fares.others.map(({ file, rows }) => ({ title: file, file, type: "ticket", columns: { Fare: {} }, rows })),
    {
      ...{ title: "agency", file: "agency", type: "agency", columns: { "Customer service phone": { weight: 1 } } },
      rows: agencies.map(({ agency_name, agency_phone, line }) => ({ line, cells: [agency_name, agency_phone] })),
    },
  ];
  return made.flatMap((each) => tableOf(feed, each));
}
