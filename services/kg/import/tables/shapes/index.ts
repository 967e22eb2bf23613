// The shapes that a table can have. Each turns it into a plainer one, until it has one record in each row.

import type { ImportJob } from "../../job.ts";
import { isPrice, whyPrivate } from "../../privacy/detect.ts";
import { withoutFlaggedRows } from "../../privacy/rows.ts";
import { among, headingsIn } from "../../privacy/screen.ts";
import type { TableMapping } from "../mapping.ts";
import { namesRows } from "../naming-headings.ts";
import { headOf, type Table } from "../table.ts";
import { guessHeader } from "../wide-header.ts";
import { attributes } from "./attributes.ts";
import { outline, variants } from "./continued.ts";
import { type Context, cellsOf, type Grid, gridOf, type Shape } from "./grid.ts";
import { groups } from "./groups.ts";
import type { ShapeName } from "./names.ts";
import { options } from "./options.ts";
import { qualified } from "./qualified.ts";
import { sections } from "./sections.ts";
import { sideways } from "./sideways.ts";
import { areValues } from "./signs.ts";

/** In the order they are tried. Rows are filled in first, so that a flag on a product keeps back its variants too. */
const FILLING = { outline, variants };
const TURNING = { sideways, sections, options, attributes, groups, qualified };

export function contextOf(mapping: TableMapping, job: ImportJob): Context {
  const { own, others = new Map() } = job.options.history ?? {};
  const wasLeftOut = among([own, ...others.values()].flatMap((record) => record?.leftOut ?? []));
  const [isSent, isListed] = [among(mapping.send), among(mapping["leave-out"])];
  return {
    ...{ job, mapping, forced: false, found: [] },
    isMapped: among(
      mapping.shape
        ? []
        : [...headingsIn(mapping.key), ...headingsIn(mapping.name), ...Object.keys(mapping.columns ?? {})],
    ),
    whyApart({ heading, pieces, place = -1 }, grid) {
      if (isListed(heading)) return "the mapping leaves it out";
      if (isSent(heading)) return undefined;
      if (grid.table.hidden?.columns.has(place)) return "hidden in the workbook";
      const besidePrice = grid.columns.some((column) => isPrice(column.heading));
      const looks = [heading, ...pieces].map((each) => whyPrivate(each, cellsOf(grid, place), besidePrice));
      return looks.find(Boolean) ?? (wasLeftOut(heading) ? "left out by an earlier import" : undefined);
    },
  };
}

async function unflagged(grid: Grid, job: ImportJob): Promise<Grid> {
  const head = (await headOf(grid.table)).filter(({ line }) => line >= (grid.header.top ?? 0));
  const table = withoutFlaggedRows(grid.table, head, job);
  return table === grid.table ? grid : gridOf(table, await headOf(table), grid.header);
}

async function applyShapes(start: Grid, shapes: Partial<Record<ShapeName, Shape>>, context: Context): Promise<Grid> {
  const asked = context.mapping.shape;
  let grid = start;
  for (const [name, shape] of Object.entries(shapes) as [ShapeName, Shape][]) {
    if (grid.table.plain || (asked && !asked.includes(name))) continue;
    const made = await shape(grid, { ...context, forced: asked !== undefined });
    if (made) context.found.push(name);
    grid = made ?? grid;
  }
  return grid;
}

/** A first column of words often has no heading. */
function withCorner(grid: Grid): Grid {
  const { header, columns } = grid;
  const place = (columns[0]?.place ?? 0) - 1;
  const cells = cellsOf(grid, place);
  if (2 * cells.length <= grid.sample.length || areValues(cells) || columns.some(({ heading }) => namesRows(heading)))
    return grid;
  return {
    ...grid,
    header: { ...header, cells: header.cells.with(place, "Name") },
    columns: [{ heading: "Name", pieces: [], place }, ...columns],
  };
}

/** Finds the header, fills in continued rows, and drops the rows that a flag keeps back. */
export async function openTable(table: Table, context: Context): Promise<Grid> {
  const head = await headOf(table);
  const { key, name, shape } = context.mapping;
  const grid = withCorner(gridOf(table, head, guessHeader(table, head, shape ? [] : headingsIn(key ?? name))));
  return unflagged(await applyShapes(grid, FILLING, context), context.job);
}

/** The opened table with one record in each row. */
export async function flatten(opened: Grid, context: Context): Promise<Grid> {
  const grid = await applyShapes(opened, TURNING, context);
  if (!context.found.some((name) => ["sideways", "options", "attributes", "groups"].includes(name))) return grid;
  // These shapes make new headings, and one of those may be a flag.
  return unflagged({ ...grid, table: { ...grid.table, headed: true } }, context.job);
}
