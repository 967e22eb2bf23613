// Reads the wide tables of one import: picks them, gives each its mapping, reshapes and joins them.

import { hasCode, invalid, quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { andList } from "../../../../libs/text/prose.ts";
import type { ImportJob } from "../job.ts";
import { whyPrivate, wordsOf } from "../privacy/detect.ts";
import { among } from "../privacy/screen.ts";
import { type Mapping, mappingText, type TableMapping } from "./mapping.ts";
import { dropDisagreements, qualifyByTitle } from "./shapes/clashing.ts";
import { hang } from "./shapes/detail.ts";
import { isKeyHeading } from "./shapes/grid.ts";
import { contextOf, flatten, openTable } from "./shapes/index.ts";
import { joinTables, type Part } from "./shapes/linked.ts";
import { SHAPES } from "./shapes/names.ts";
import { singularOf } from "./shapes/signs.ts";
import { unstack } from "./shapes/stacked.ts";
import { headOf, type Table } from "./table.ts";
import { readWide } from "./wide.ts";
import { refuseRepeats } from "./wide-header.ts";

/** Beside other tables, these hold a company's records of people and sales, and nothing for its customers. */
const RECORDS =
  /^(customer|user|client|employee|staff|contact|order|invoice|payment|transaction|session|subscriber|lead|payroll|cost|audit|log|schema migration|migration)( (item|line|detail|address|log|list|history))?$/;
/** The keys that a mapping may give for all its tables at once. */
const SHARED = [
  "tables",
  "send",
  "leave-out",
  "decimal",
  "date-order",
  "list-separator",
  "guessed",
  "sheet",
  "company",
];

const titleOf = (table: Table): string => table.title ?? table.name;

/** Reads one reshaped table, and resolves to its completed mapping. */
async function readPart({ grid, context }: Part, sourceHeadings: string[], job: ImportJob): Promise<TableMapping> {
  const [{ table, header }, shapes] = [grid, context.found];
  const isHere = among(header.cells);
  // A column that became a row, or the name that it points to, was left out or sent when the table was reshaped.
  const isGone = (heading: string): boolean => !isHere(heading) && among(sourceHeadings)(heading);
  const { shape, measure, skip: _, ...mapping } = context.mapping;
  for (const key of ["send", "leave-out"] as const) mapping[key] &&= mapping[key].filter((heading) => !isGone(heading));
  const whole = job.screen.mapping;
  job.screen.mapping = mapping;
  const shown = job.tables.length;
  try {
    const completed = await readWide({ ...table, header }, await headOf(table), job);
    const found = andList(shapes.map((name) => SHAPES[name]));
    if (found && !shape) job.notes.push(`${table.name} has ${found}. If that is wrong, change "shape" in a mapping.`);
    return { ...(shapes.length > 0 && { shape: shapes }), measure, ...completed };
  } finally {
    job.screen.mapping = whole;
    if (job.tables[shown]) job.tables[shown].shapes = shapes;
  }
}

/** Reads one table that does not hold triples, whatever its shape. */
export async function readTable(table: Table, job: ImportJob): Promise<TableMapping> {
  const context = contextOf(job.screen.mapping, job);
  const opened = await openTable(table, context);
  return readPart({ grid: await flatten(opened, context), context }, opened.header.cells, job);
}

/** The tables to read, each with its mapping. Those that are left out get `skip` in `guess`. */
function choose(
  tables: Table[],
  mapping: Mapping,
  guess: Map<string, TableMapping>,
  job: ImportJob,
): [Table, TableMapping][] {
  const { tables: given = {}, ...shared } = mapping;
  const titles = tables.map(titleOf);
  const unknown = Object.keys(given).find((title) => !among(titles)(title));
  if (unknown && !job.options.mapping?.stored && !job.options.sheet)
    throw invalid(
      `${job.options.mapping?.name} names the table ${quote(unknown)}, but there are ${titles.map(quote).join(", ")}.`,
    );
  const wasListed =
    job.options.mapping?.stored && Object.values(given).some((each) => each.skip || each["leave-out"]?.length);
  return tables.flatMap((table): [Table, TableMapping][] => {
    const title = titleOf(table);
    const own = Object.entries(given).find(([each]) => foldKey(each) === foldKey(title))?.[1];
    const looks = RECORDS.test(singularOf(title))
      ? "looks like records of people or sales"
      : whyPrivate(wordsOf(title), [], false);
    // A new table may be a left-out one under another name.
    const why = own
      ? own.skip && "the mapping skips it"
      : tables.length > 1 && (wasListed ? "new since the mapping was given" : looks);
    const both = (key: "send" | "leave-out"): string[] | undefined =>
      (shared[key] ?? own?.[key]) && [...(shared[key] ?? []), ...(own?.[key] ?? [])];
    job.titles.set(title, why || "");
    if (!why) return [[table, { ...shared, ...own, send: both("send"), "leave-out": both("leave-out") }]];
    guess.set(title, { skip: true });
    job.notes.push(
      `Left out the table ${quote(title)} (${why}). To read it, list it under "tables" in a mapping, without skip.`,
    );
    return [];
  });
}

/** Resolves to the titles of the tables that were left out. */
export async function readTables(given: Table[], job: ImportJob): Promise<string[]> {
  const mapping: Mapping = job.screen.mapping;
  let tables: Table[] = [];
  for (const table of given) tables.push(...(mapping.shape?.includes("plain") ? [table] : await unstack(table)));
  const describesOne = Object.keys(mapping).some((key) => !SHARED.includes(key));
  const unread = describesOne && !mapping.tables ? tables.slice(1).map(titleOf) : [];
  if (unread.length > 0) {
    const others = unread.map(quote);
    job.notes.push(
      `The mapping describes one table, so ${others.join(", ")} were not read. List each under "tables" in it.`,
    );
    tables = tables.slice(0, 1);
  }
  const guess: Mapping =
    tables.length === 1 && !mapping.tables ? await readTable(tables[0]!, job) : await readSeveral(tables, job);
  const { decimal, dateOrder } = job.options;
  if (!job.options.mapping) job.guessedMapping = mappingText({ ...guess, decimal, "date-order": dateOrder });
  return given.map(titleOf).filter((title) => guess.tables?.[title]?.skip || unread.includes(title));
}

async function readSeveral(tables: Table[], job: ImportJob): Promise<Mapping> {
  const mapping: Mapping = job.screen.mapping;
  const { builder, screen, notes } = job;
  const guess = new Map<string, TableMapping>();
  const chosen = choose(tables, mapping, guess, job);
  const ends = [builder.factCount];
  /** A workbook's later sheets and a response's lesser lists are often scraps, and do not stop the import. */
  async function attempt<T>(table: Table, read: () => Promise<T>): Promise<T | undefined> {
    const [facts, sent] = [builder.factCount, screen.sent.length];
    try {
      return await read();
    } catch (error) {
      if (!hasCode(error, "invalid_argument")) throw error;
      const title = titleOf(table);
      const isScrap = (table.sheet || table.unordered) && table !== chosen[0]![0] && !mapping.tables?.[title];
      if (!isScrap || builder.factCount > facts)
        throw invalid(
          `${error.message} In a mapping, this table goes under tables: { ${JSON.stringify(title)}: … }, where skip: true leaves it out.`,
        );
      screen.sent.length = sent;
      job.titles.set(title, "could not be read");
      guess.set(title, { skip: true });
      notes.push(`Left out the table ${quote(title)}, which could not be read. ${error.message}`);
      return undefined;
    }
  }

  const sourceHeadings = new Map<Part, string[]>();
  for (const [table, own] of chosen) {
    const context = contextOf(own, job);
    const grid = await attempt(table, () => openTable(table, context));
    if (grid) sourceHeadings.set({ grid, context }, grid.header.cells);
  }
  const opened = [...sourceHeadings.keys()];
  const sources = new Map(
    opened.map((part) => [part, chosen.find(([table]) => titleOf(table) === titleOf(part.grid.table))![0]]),
  );
  await joinTables(
    opened.filter(({ grid }) => !grid.table.plain),
    job,
  );
  const parts: Part[] = [];
  for (const part of opened) {
    const { parent } = part.grid.table;
    const grid = await attempt(sources.get(part)!, async () => {
      const flat = await flatten(parent ? await hang(part.grid, parent, [], job) : part.grid, part.context);
      // A table with a bad header must be gone before the tables are compared.
      refuseRepeats(flat.table, flat.header);
      return flat;
    });
    if (!grid) continue;
    part.grid = grid;
    // A table of keys and names has done its work once the names stand in other tables.
    const saysMore = grid.columns.filter(({ heading }) => !isKeyHeading(heading)).length > 1;
    if (saysMore) parts.push(part);
    else if (!part.isLookedUp)
      notes.push(`Left out the table ${quote(titleOf(grid.table))}, which has only keys or names.`);
  }
  await qualifyByTitle(parts, job);

  const exists = among(parts.flatMap((part) => [...sourceHeadings.get(part)!, ...part.grid.header.cells]));
  const unknown = [...(mapping.send ?? []), ...(mapping["leave-out"] ?? [])].find((heading) => !exists(heading));
  if (unknown && !job.options.mapping?.stored)
    throw invalid(`${job.options.mapping?.name} names the column ${quote(unknown)}, but no table has it.`);
  const allHeadings = [...(mapping.send ?? []), ...(mapping["leave-out"] ?? [])];
  for (const part of parts) {
    const { table } = part.grid;
    const title = titleOf(table);
    const type = /^(sheet|table|tab|data|export)\b|\d/.test(singularOf(title)) ? undefined : singularOf(title);
    const isOwn = type && !table.hints?.name && /s$/.test(title);
    part.grid = { ...part.grid, table: { ...table, hints: { ...(isOwn && { type }), ...table.hints, scope: title } } };
    const completed = await attempt(sources.get(part)!, () =>
      readPart(part, [...sourceHeadings.get(part)!, ...allHeadings], job),
    );
    if (completed) guess.set(title, { ...completed, sheet: undefined } as TableMapping);
    ends.push(builder.factCount);
  }
  // The record of what was left out goes by heading, and must not spread to the tables that send theirs.
  for (const heading of screen.sent) screen.leftOut.delete(heading);
  dropDisagreements(job, ends);
  return { tables: Object.fromEntries(guess) };
}
