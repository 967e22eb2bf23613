// A wide table in memory, column by column. Each distinct text of a column is kept once.
import { getOrAdd } from "../../../../libs/collections.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import { detach, tidy } from "../../graph/labels.ts";
import type { ImportJob } from "../job.ts";
import { wordsOf } from "../privacy/detect.ts";
import { piecesOf } from "./header-rows.ts";
import { isUnknown } from "./placeholders.ts";
import { eachRow, filled, type Header, type RawRow, type Table } from "./table.ts";

const TOTAL = /^(grand |sub)?total:?$/i;
const MAX_CELLS = 50_000_000;
/** How many cells of a column its kind is guessed from. */
const SAMPLE = 5000;
/** How many titles and footnotes are kept. */
const MAX_NOTES = 1000;

interface Summary {
  sample: string[];
  counts: number[];
  values: string[];
  filled: number;
}

export class GridColumn {
  readonly heading: string;
  /** The heading in lower case, without punctuation or anything in brackets: "weight" for "Weight (kg)". */
  readonly words: string;
  /** Those words up to a dash or a preposition: "valves" for "Valves per cylinder - petrol". */
  readonly subject: string;
  /** What a heading was joined from, such as "Margin" and "EU". */
  readonly pieces: string[];
  readonly place: number;
  /** Its distinct texts. The first is the blank one. */
  readonly texts = [""];
  /** For each row, a place in `texts`. */
  readonly codes: number[] = [];
  readonly #known = [false];
  readonly #places = new Map([["", 0]]);
  #summary: Summary | undefined;

  constructor(heading: string, pieces: string[], place: number) {
    [this.heading, this.pieces, this.place] = [heading, pieces, place];
    this.words = wordsOf(heading.replace(/(?<=\S) ?[([].*[)\]]/, "").replace(/ ?[#№]\s*$/, " no"));
    this.subject = wordsOf(heading.replace(/(?<=\S) ?[([].*[)\]]| - .*/g, "")).replace(/ (per|in|for|at) .*/, "");
  }

  set(row: number, cell: string): void {
    const known = this.#places.get(cell);
    const text = known === undefined ? detach(tidy(cell)) : "";
    this.#summary = undefined;
    this.codes[row] =
      known ??
      getOrAdd(this.#places, text, () => {
        this.#known.push(!isUnknown(text));
        return this.texts.push(text) - 1;
      });
  }

  /** A row's place in `texts`, or 0 for a cell such as "n/a". */
  codeAt(row: number): number {
    const code = this.codes[row]!;
    return this.#known[code] ? code : 0;
  }

  /** Empty for a cell such as "n/a". */
  at(row: number): string {
    return this.texts[this.codeAt(row)]!;
  }

  /** The first cells that have a value. */
  get sample(): string[] {
    return this.#summarise().sample;
  }

  /** How many rows have each of `texts`. */
  get counts(): number[] {
    return this.#summarise().counts;
  }

  /** Its distinct values. */
  get values(): string[] {
    return this.#summarise().values;
  }

  /** How many rows have a value. */
  get filled(): number {
    return this.#summarise().filled;
  }

  /** Whether over `share` of the sampled cells pass the test. */
  mostly(test: (cell: string) => unknown, share = 0.5): boolean {
    const cells = this.sample.slice(0, 200);
    return cells.filter((cell) => test(cell)).length > share * cells.length;
  }

  #summarise(): Summary {
    if (this.#summary) return this.#summary;
    const counts = this.texts.map(() => 0);
    const sample: string[] = [];
    let filled = 0;
    for (const code of this.codes) {
      counts[code]!++;
      if (this.#known[code] && filled++ < SAMPLE) sample.push(this.texts[code]!);
    }
    const values = this.texts.filter((_, code) => this.#known[code] && counts[code]);
    this.#summary = { sample, counts, values, filled };
    return this.#summary;
  }
}

export interface Grid {
  table: Table;
  columns: GridColumn[];
  /** The records, without their cells. A row is known by its place here. */
  rows: Omit<RawRow, "cells">[];
  /** Titles and footnotes. */
  notes: RawRow[];
}

export async function readGrid(table: Table, head: RawRow[], header: Header, job: ImportJob): Promise<Grid> {
  const columns = header.cells.flatMap((heading, place) =>
    foldKey(heading) ? new GridColumn(heading, piecesOf(head, header, place), place) : [],
  );
  const grid: Grid = { table, columns, rows: [], notes: head.filter(({ line }) => line < header.top!) };
  const count = await eachRow(table, header, job, (cells, line, numbers, struck) => {
    if (grid.notes.length < MAX_NOTES && cells.every((cell) => !cell || cell === cells[0]))
      grid.notes.push({ line, cells: cells.map(tidy) });
    if (TOTAL.test(cells.find((cell) => cell.trim())!.trim())) return job.builder.skip("row of totals");
    if (filled(cells) === 1) return job.builder.skip("row without values");
    if (grid.rows.length * columns.length > MAX_CELLS)
      throw invalid(`${table.name} has over ${MAX_CELLS.toLocaleString("en")} cells. Split it.`);
    for (const column of columns) column.set(grid.rows.length, cells[column.place] ?? "");
    grid.rows.push({ line, ...(numbers && { numbers }), ...(struck && { struck }) });
  });
  job.count("rows of a wide table", count);
  const unheaded = header.cells.filter(
    (cell, place) => !foldKey(cell) && head.some((row) => row.line >= header.from && row.cells[place]),
  );
  if (unheaded.length > 0) job.builder.skip("column without a heading", unheaded.length);
  return grid;
}

export const findColumn = ({ columns }: Grid, heading: string): GridColumn | undefined =>
  columns.find((each) => foldKey(each.heading) === foldKey(heading));

/** The column that a mapping names. */
export function columnOf(grid: Grid, heading: string, mappingName = "The mapping"): GridColumn {
  const column = findColumn(grid, heading);
  if (column) return column;
  const headings = grid.columns.map((each) => quote(each.heading)).join(", ");
  throw invalid(`${mappingName} names the column ${quote(heading)}, but ${grid.table.name} has ${headings}.`);
}

/** Splits groups of rows by a code. The new groups come in the order of their first rows within each old one. */
export function splitGroups(groups: number[][], codeOf: (row: number) => number | string): number[][] {
  const split: number[][] = [];
  for (const group of groups) {
    const first = codeOf(group[0]!);
    if (group.every((row) => codeOf(row) === first)) split.push(group);
    else {
      const parts = new Map<number | string, number[]>();
      for (const row of group) getOrAdd(parts, codeOf(row), () => split[split.push([]) - 1]!).push(row);
    }
  }
  return split;
}

/** The rows that agree in all these columns. */
export const groupRows = (groups: number[][], columns: GridColumn[]): number[][] =>
  columns.reduce((all, column) => splitGroups(all, (row) => column.codeAt(row)), groups);

export const variesIn = (rows: number[], column: GridColumn): boolean =>
  rows.some((row) => column.codeAt(row) !== column.codeAt(rows[0]!));
