// Reads the files of a GTFS feed (https://gtfs.org/documentation/schedule/reference/).
import { invalid, quote } from "../../../../../libs/errors.ts";
import type { FeedFile } from "../../../../../libs/graph-files.ts";
import { BadValue, type ImportJob } from "../../job.ts";
import { cellNamer, eachRow, findColumns, headOf, type Table } from "../table.ts";

export type Line<Field extends string> = Record<Field, string> & { line: number };

export class Feed {
  readonly #tables: Map<string, Table>;
  readonly #job: ImportJob;

  constructor(tables: Table[], job: ImportJob) {
    this.#tables = new Map(tables.map((table) => [table.title!.toLowerCase(), table]));
    this.#job = job;
  }

  table(file: FeedFile): Table | undefined {
    return this.#tables.get(file);
  }

  /** Calls `visit` with each row of a file. A file that the feed lacks has no rows. */
  async each<Field extends string>(
    file: FeedFile,
    required: Field[],
    optional: Field[],
    visit: (row: Line<Field>) => void,
    job = this.#job,
  ): Promise<void> {
    const table = this.table(file);
    const head = table ? await headOf(table) : [];
    if (!table || head.length === 0) return;
    const headings = Object.fromEntries([...required, ...optional].map((field) => [field, []]));
    const columns = findColumns(head.slice(0, 1), { headings: headings as Record<Field, never[]>, required });
    if (!columns) throw invalid(`${table.at(head[0]!.line)}: a timetable needs the columns ${required.join(", ")}.`);
    const named = cellNamer(columns, required);
    await eachRow(table, columns, job, (cells, line) => visit(Object.assign(named(cells), { line })));
  }

  async all<Field extends string>(file: FeedFile, required: Field[], optional: Field[] = []): Promise<Line<Field>[]> {
    const rows: Line<Field>[] = [];
    await this.each(file, required, optional, (row) => rows.push(row));
    return rows;
  }
}

/** Seconds since the start of the service day, which may run past 24:00. */
export function secondsOf(time: string): number {
  const [, hours, minutes, seconds = 0] = /^(\d{1,3}):([0-5]\d)(?::([0-5]\d))?$/.exec(time) ?? [];
  if (!hours) throw new BadValue(`${quote(time)} is not a time. Write it as 08:45:00.`);
  return 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
}

export const clockTime = (seconds: number): string => new Date(1000 * seconds).toISOString().slice(11, 16);

/** The one text that all of these are, or else none. */
export const agreed = (texts: string[]): string => (new Set(texts).size === 1 ? texts[0]! : "");
