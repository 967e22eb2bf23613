import { groupBy } from "./collections.ts";
import { quote } from "./errors.ts";
import type { ImportGraphResponse } from "./proto/halluhunter/kg/v1/graph_pb.ts";

/** The tables of a graph folder, in the order they are read. */
export const GRAPH_TABLES = ["triples", "literals", "entities", "relations", "types", "topics"] as const;

export type GraphTable = (typeof GRAPH_TABLES)[number];

export function graphTableOf(file: string): GraphTable | undefined {
  const stem = /^(\w+)\.(?:tsv|csv|txt|xlsx)(?:\.gz)?$/.exec(file.toLowerCase())?.[1];
  return GRAPH_TABLES.find((table) => table === stem);
}

export const MAX_MAPPING_CHARS = 2 ** 18;

const FEED_CORE = ["routes", "trips", "stops", "stop_times"] as const;
/** The files of a GTFS timetable that are read. */
const FEED_FILES = [
  ...FEED_CORE,
  ...([
    "agency",
    "calendar",
    "calendar_dates",
    "frequencies",
    "fare_attributes",
    "fare_rules",
    "fare_products",
  ] as const),
];

export type FeedFile = (typeof FEED_FILES)[number];

const feedFileOf = (file: string): FeedFile | undefined =>
  FEED_FILES.find((name) => name === /^(\w+)\.(?:txt|csv)(?:\.gz)?$/.exec(file.toLowerCase())?.[1]);

export const isFeed = (files: string[]): boolean =>
  FEED_CORE.every((name) => files.some((file) => feedFileOf(file) === name));

/** The files that make a folder's graph: a timetable's, a graph's tables, its RDF and JSON, or else all its tables. */
export function graphFilesAmong(files: string[]): string[] {
  const ending = (extensions: string): string[] =>
    files.filter((file) => new RegExp(`^[^.~].*\\.(${extensions})(\\.gz)?$`, "i").test(file));
  if (isFeed(files)) return files.filter(feedFileOf).sort();
  const tables = files.filter(graphTableOf);
  if (tables.some((file) => /^(triples|literals)\./i.test(file))) return tables.sort();
  return ending(ending("ttl|nt").length > 0 ? "ttl|nt|jsonl?|ndjson" : "csv|tsv|xlsx|jsonl?|ndjson").sort();
}

/** Turns any text into a valid graph name. */
export const asName = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}._-]+/gu, "-")
    .replace(/^[._-]+|-+$/g, "")
    .slice(0, 100) || "graph";

export const graphNameOf = (file: string): string => asName(file.replace(/(\.[a-z]\w{0,5})?(\.gz)?$/i, ""));

/** Explains which columns an import left out and why, and how to include them. */
export function leftOutText(leftOut: { name: string; reason: string }[]): string[] {
  if (leftOut.length === 0) return [];
  return [
    ...[...groupBy(leftOut, ({ reason }) => reason)].map(
      ([reason, columns]) => `Left out (${reason}): ${columns.map(({ name }) => quote(name)).join(", ")}.`,
    ),
    `To send one, import with a mapping that has it under send and not under leave-out: send: [${JSON.stringify(leftOut[0]!.name)}]`,
  ];
}

const MAX_NAMED_RELATIONS = 20;

/** Lists what an import allows to be sent to a target, and what it withholds. */
export function disclosureText({ sent, leftOut, wide }: ImportGraphResponse): string[] {
  if (sent.length === 0) return [];
  const shown = wide ? sent : sent.slice(0, MAX_NAMED_RELATIONS);
  const more = sent.length > shown.length ? " and more" : "";
  const list = `${shown.map((name) => quote(name)).join(", ")}${more}`;
  return [`${wide ? "Columns" : "Relations"} that can be sent to the target: ${list}.`, ...leftOutText(leftOut)];
}
