// A wide table: a thing or one of its variants in each row, and a relation in each column. Start reading here.
import { invalid, quote } from "../../../../libs/errors.ts";
import { tidy } from "../../graph/labels.ts";
import type { ImportJob } from "../job.ts";
import { allowColumn, withheldColumns } from "../privacy/columns.ts";
import { headingsIn } from "../privacy/screen.ts";
import { A_KIND, attributesOf } from "./attributes.ts";
import { Conventions } from "./column.ts";
import { type Grid, readGrid } from "./grid.ts";
import type { Mapping } from "./mapping.ts";
import { isUnknown } from "./placeholders.ts";
import { type Plan, planTable } from "./plan.ts";
import { previewOf } from "./preview.ts";
import { addRowFacts, checkAlike, type Records } from "./row-facts.ts";
import { indexRows, keyChecker } from "./row-index.ts";
import { Subjects } from "./subjects.ts";
import type { RawRow, Table } from "./table.ts";
import { ALWAYS, periodKey, periodReader } from "./validity.ts";
import { findHeader } from "./wide-header.ts";

/** With fewer cells than this, a column's kind is not doubted. */
const FEW_CELLS = 4;

/** Reads every cell before any fact is added, so that a bad row adds nothing. */
function readRecords(grid: Grid, plan: Plan, conventions: Conventions, job: ImportJob): Records {
  const passing = (rows: number[], read: (row: number) => void): number[] =>
    rows.filter((row) => {
      let passed = false;
      job.attempt(
        () => grid.table.at(grid.rows[row]!.line),
        () => {
          read(row);
          passed = true;
        },
      );
      return passed;
    });
  const essential = [...plan.key, ...plan.name.map(({ column }) => column), plan.period.from, plan.period.until].map(
    (column) => column?.place,
  );
  const whole = plan.rows.filter((row) => !grid.rows[row]!.struck?.some((place) => essential.includes(place)));
  const nameless = grid.rows.filter(({ struck }, row) => !struck && !plan.base.codeAt(row)).length;
  if (nameless > 0) job.builder.skip("row without a name", nameless);

  const [readPeriod, checkKey] = [periodReader(plan.period, conventions), keyChecker(grid, plan)];
  const periods = grid.rows.map(() => ALWAYS);
  const named = passing(whole, (row) => {
    checkKey(row);
    periods[row] = readPeriod(row);
  });
  const subjects = new Subjects(grid, plan, named, (row) => periodKey(periods[row]!));
  const attributes = attributesOf(grid, plan, conventions, indexRows(subjects, plan), job);
  const unreadable = attributes.map(() => 0);
  const rows = passing(named, (row) => {
    for (const [i, attribute] of attributes.entries()) {
      const [first] = attribute.itemsAt(row, grid.rows[row]!.numbers?.get(attribute.column.place));
      if (first && !first.object && !isUnknown(first.text)) unreadable[i]!++;
    }
  });
  const misread = attributes.find(
    ({ column }, i) => unreadable[i]! >= FEW_CELLS && unreadable[i]! > 0.8 * column.filled,
  );
  if (misread && misread.mapping.kind !== "text") {
    const { column, mapping } = misread;
    throw invalid(
      `${grid.table.name}: few cells of ${quote(column.heading)} are ${A_KIND[mapping.kind!]}, such as ${quote(column.sample[0]!)}. Give it another kind in the mapping, or leave it out.`,
    );
  }
  return { grid, plan, subjects, attributes, rows, periods };
}

/** Records what is sent and what is left out, for the report and for later imports. */
function disclose({ grid, plan, attributes }: Records, job: ImportJob): void {
  for (const column of grid.columns) {
    const { heading } = column;
    const reason = plan.withheld.get(column) ?? plan.unasked.get(column);
    job.headings.push(heading);
    if (reason) job.screen.leftOut.set(heading, reason);
    else allowColumn(column, attributes.find((each) => each.column === column)?.relation, grid, job);
    if (plan.unasked.has(column)) job.screen.unasked.add(heading);
  }
}

/** Adds a table's facts, and returns its mapping with all that was guessed. If it refuses the table, it adds nothing. */
export async function readWide(table: Table, head: RawRow[], job: ImportJob): Promise<Mapping> {
  const { options } = job;
  const given: Mapping = { sheet: table.sheet, ...job.screen.mapping };
  const spelling = { decimal: options.decimal ?? given.decimal, dateOrder: options.dateOrder ?? given["date-order"] };
  const header = findHeader(table, head, headingsIn(given.key ?? given.name).at(-1), job.notes);
  const grid = await readGrid(table, head, header, job);
  if (grid.rows.length === 0) return given;
  const withheld = withheldColumns(grid, job);
  const shown = job.tables.push(previewOf(grid, withheld, job)) - 1;
  const plan = await planTable(grid, given, withheld, new Conventions(spelling, table), job);
  const records = readRecords(grid, plan, new Conventions(spelling, table, job.notes), job);
  job.tables[shown] = previewOf(grid, withheld, job, plan, records);
  addRowFacts(records, checkAlike(records, job), job);
  disclose(records, job);

  const mapping = { ...plan.mapping, decimal: spelling.decimal, "date-order": spelling.dateOrder };
  const type = tidy(mapping.type!);
  // A row that was hidden, kept back or skipped is a thing that the graph lacks.
  const hasAll = !table.hidden?.rows && job.screen.withheldNames.size === 0 && records.rows.length === plan.rows.length;
  job.builder.describeType({ id: type, label: type, closed: mapping.complete ?? hasAll });
  return mapping;
}
