// Which sheets of a workbook are read.
import { invalid, quote } from "../../../../libs/errors.ts";
import { graphTableOf } from "../../../../libs/graph-files.ts";
import type { TextFile } from "../../../../libs/text/source.ts";
import type { ImportJob } from "../job.ts";
import type { Mapping } from "./mapping.ts";
import { filled, headOf, type Table } from "./table.ts";
import { readSheets } from "./xlsx.ts";

const NOTES =
  /^(cover|title|about|intro(duction)?|read ?me|notes?|instructions?|(table of )?contents|index|legend|change ?log|revision history|disclaimer)( page| sheet)?$/i;

const names = (tables: Table[]): string => tables.map(({ sheet }) => quote(sheet!)).join(", ");

/** A cover has a few lines of text, or of labels such as "Author:" with their values. */
async function holdsTable(sheet: Table): Promise<boolean> {
  const rows = (await headOf(sheet)).filter(({ cells }) => new Set(cells.filter(Boolean)).size > 1);
  if (NOTES.test(sheet.sheet!.trim())) return false;
  if (rows.filter(({ cells }) => filled(cells) > 2).length > 1) return true;
  const isLabel = (cell = ""): boolean =>
    /:$|^(author|owner|version|date|prepared|updated|last updated|contact)\b/i.test(cell);
  return rows.length > 2 && !rows.some(({ cells }) => isLabel(cells.find(Boolean)));
}

/** The sheet that was asked for, those named like a graph folder's tables, or else every visible one with a table. */
export async function chooseSheets(source: TextFile, job: ImportJob): Promise<Table[]> {
  const sheets = await readSheets(source);
  job.sheets.push(...sheets.map(({ sheet }) => sheet!));
  const mapping: Mapping = job.screen.mapping;
  const wanted = job.options.sheet ?? mapping.sheet;
  if (wanted) {
    const sheet = sheets.find((each) => each.sheet!.trim().toLowerCase() === wanted.trim().toLowerCase());
    if (!sheet) throw invalid(`${source.name} has no sheet ${quote(wanted)}. It has ${names(sheets)}.`);
    return [sheet];
  }
  const hidden = sheets.filter((sheet) => sheet.hidden?.sheet);
  const shown = sheets.filter((sheet) => !hidden.includes(sheet));
  if (hidden.length > 0) job.notes.push(`Left out hidden sheets: ${names(hidden)}. To read one, pass --sheet.`);
  const tables = shown.filter(({ sheet }) => graphTableOf(`${sheet}.tsv`));
  if (tables.length > 1 && tables.some(({ sheet }) => /^triples$/i.test(sheet!))) return tables;
  const used: Table[] = [];
  const chosen: Table[] = [];
  for (const sheet of shown) {
    if ((await headOf(sheet)).length > 0) used.push(sheet);
    if (mapping.tables?.[sheet.sheet!] || (await holdsTable(sheet))) chosen.push(sheet);
  }
  if (used.length === 0 && hidden.length > 0)
    throw invalid(
      `${source.name} has no rows outside its hidden sheets (${names(hidden)}). To read one, pass --sheet.`,
    );
  if (used.length === 0) throw invalid(`${source.name} is empty. It needs a header and rows.`);
  if (chosen.length === 0) chosen.push(used.find(({ sheet }) => !NOTES.test(sheet!.trim())) ?? used[0]!);
  const others = used.filter((sheet) => !chosen.includes(sheet));
  if (others.length > 0)
    job.notes.push(`Left out sheets that hold a cover or notes: ${names(others)}. To read one, pass --sheet.`);
  return chosen;
}
