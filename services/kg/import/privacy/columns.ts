// Which columns of a wide table must not reach a target, in a question, a name, an alias or a description.
import type { ImportJob } from "../job.ts";
import type { Grid, GridColumn } from "../tables/grid.ts";
import { isPrice, isPublicLine, whyPrivate } from "./detect.ts";
import { among, columnsNamedIn } from "./screen.ts";

function looksPrivate({ heading, pieces, sample }: GridColumn, { columns }: Grid): string | undefined {
  const besidePrice = columns.some((column) => isPrice(column.heading));
  return [heading, ...pieces].map((each) => whyPrivate(each, sample, besidePrice)).find(Boolean);
}

/** The columns to withhold, each with the reason. */
export function withheldColumns(grid: Grid, { screen }: ImportJob): Map<GridColumn, string> {
  const isNamed = among(columnsNamedIn(screen.mapping));
  const byHeading = new Map(grid.columns.map((column) => [column.heading, column]));
  const reasons = screen.judge([...byHeading.keys()], (heading) => looksPrivate(byHeading.get(heading)!, grid));
  for (const { heading, place } of grid.columns)
    if (grid.table.hidden?.columns.has(place) && !isNamed(heading)) reasons.set(heading, "hidden in the workbook");
  return new Map([...reasons].map(([heading, reason]) => [byHeading.get(heading)!, reason]));
}

/** Records that a column is sent, as the values of `relation` or else in names, and whether they may look private. */
export function allowColumn(column: GridColumn, relation: string | undefined, grid: Grid, { screen }: ImportJob): void {
  const { heading, sample } = column;
  const { mapping } = screen;
  screen.sent.push(heading);
  const allowed =
    among(mapping.send)(heading) || (among(columnsNamedIn(mapping))(heading) && !!looksPrivate(column, grid));
  if (relation) screen.columnRelations.set(relation, allowed || isPublicLine(heading, sample));
  else screen.privateNames ||= allowed;
}
