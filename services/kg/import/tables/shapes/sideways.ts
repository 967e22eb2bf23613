// A table turned on its side: a column for each plan or product, and a row for each attribute.

import { groupBy, sum } from "../../../../../libs/collections.ts";
import { invalid, quote } from "../../../../../libs/errors.ts";
import { foldKey } from "../../../../../libs/text/names.ts";
import { capitalise } from "../../../../../libs/text/prose.ts";
import { whyPrivate, wordsOf } from "../../privacy/detect.ts";
import { isValue } from "../column.ts";
import { namesRows } from "../naming-headings.ts";
import { isUnknown } from "../placeholders.ts";
import { MAX_COLUMNS, type RawRow } from "../table.ts";
import { splitHeading, splitUnit } from "../units.ts";
import {
  type Context,
  type Grid,
  type GridColumn,
  type Placed,
  reshape,
  rowOf,
  type Shape,
  type Source,
  scan,
  textAt,
} from "./grid.ts";
import { titleIn } from "./sections.ts";
import { isAttribute, isCross, isDash, isPlan, isTick, listsAttributes } from "./signs.ts";

/** How much more alike the cells of a row must be than those of a column. */
const MARGIN = 0.15;
/** A column beside the labels that is about the attribute, and is no thing. */
const ASIDE = /^(units?|notes?|comments?|description|details?|remarks?|category|section|group)$/i;

function kindOf(cell: string): string {
  if (isTick(cell) || isCross(cell)) return "tick";
  return isValue(cell) ? `value ${splitUnit(cell)?.unit ?? ""}` : "text";
}

/** The share of cells that are of the usual kind in their line. */
function likeness(lines: string[][]): number {
  const known = lines.map((cells) => cells.filter((cell) => !isUnknown(cell))).filter(({ length }) => length > 1);
  const usual = known.map((cells) => Math.max(...[...groupBy(cells, kindOf).values()].map(({ length }) => length)));
  return known.length > 0 ? sum(usual) / sum(known.map(({ length }) => length)) : 1;
}

function isSideways(grid: Grid, labelPlace: number, things: Placed[], { isMapped }: Context): boolean {
  const corner = grid.header.cells[labelPlace]!;
  const rows = grid.sample.filter((row) => !titleIn(row) && textAt(row, labelPlace));
  if (grid.table.unordered || rows.length === 0 || [corner, ...things.map(({ heading }) => heading)].some(isMapped))
    return false;
  const labels = rows.map((row) => textAt(row, labelPlace));
  const across = likeness(rows.map((row) => things.map(({ place }) => textAt(row, place))));
  const down = likeness(things.map(({ place }) => rows.map((row) => textAt(row, place))));
  const attributeHeadings = things.filter(({ heading }) => isAttribute(heading) || namesRows(heading)).length;
  const attributeLabels = labels.filter(isAttribute).length;
  const readsAsAttributes = attributeLabels >= 2 && 3 * attributeLabels >= labels.length;
  if (2 * attributeHeadings >= things.length && !things.every(({ heading }) => isPlan(heading))) {
    if (things.length < 2 || across < down + 2 * MARGIN || !readsAsAttributes) return false;
    throw invalid(
      `${grid.table.at(grid.header.from - 1)}: each row could be a thing (${quote(labels[0]!)}), or each column ` +
        `(${quote(things[0]!.heading)}). Pass --mapping with "shape: plain" for rows, or "shape: sideways" for columns.`,
    );
  }
  if (down > across + MARGIN || 2 * new Set(labels).size <= labels.length) return false;
  if (things.length === 1) return listsAttributes(corner) && readsAsAttributes;
  if (listsAttributes(corner) || readsAsAttributes) return true;
  const arePlans = 2 * things.filter(({ heading }) => isPlan(heading)).length > things.length;
  if (arePlans && /^(name|plans?|tiers?|compare.*)?$/i.test(corner)) return true;
  return across >= down + (namesRows(corner) && corner !== "Name" ? 2 : 1) * MARGIN;
}

interface Attribute extends GridColumn {
  row: RawRow;
  section: string;
}

export const sideways: Shape = async (grid, context) => {
  const { job, forced, whyApart } = context;
  const { table, header } = grid;
  const first = grid.columns[0]?.place ?? 0;
  // "Category, Feature, Free, Pro" has its labels in the second column.
  const labelPlace =
    listsAttributes(header.cells[first + 1] ?? "") && ASIDE.test(header.cells[first]!) ? first + 1 : first;
  const beside = grid.columns.filter(({ place }) => place > labelPlace);
  const all = beside.filter(({ heading }) => !ASIDE.test(heading));
  if (all.length === 0 || !(forced || isSideways(grid, labelPlace, all, context))) return undefined;
  const things = all.filter((thing) => {
    const why = whyApart(thing, { ...grid, sample: [] });
    if (why) job.screen.leftOut.set(thing.heading, why);
    return !why;
  });

  const unit = beside.find(({ heading }) => /^units?$/i.test(heading));
  const attributes: Attribute[] = [];
  const notes: RawRow[] = [];
  let section = "";
  await scan(grid, (row) => {
    const [title, label] = [titleIn(row), textAt(row, labelPlace)];
    section = title ?? ((labelPlace > first && textAt(row, first)) || section);
    if (title) notes.push({ line: header.from - 2, cells: [title] });
    if (title || !foldKey(label)) return;
    const written = unit && !splitHeading(label).unit && textAt(row, unit.place);
    const heading = written && !isUnknown(written) ? `${label} (${written})` : label;
    const pieces = section && whyPrivate(section, [], false) ? [section] : [];
    if (attributes.push({ heading, pieces, row, section }) > MAX_COLUMNS)
      throw invalid(`${table.at(row.line)}: a table on its side may have ${MAX_COLUMNS} rows. Split it.`);
  });
  for (const alike of groupBy(attributes, ({ heading }) => foldKey(heading)).values()) {
    if (alike.length === 1) continue;
    if (new Set(alike.map((each) => each.section)).size < alike.length)
      throw invalid(`${table.at(alike[1]!.row.line)}: two rows are labelled ${quote(alike[0]!.heading)}. Rename one.`);
    for (const each of alike) each.heading = `${each.section} ${each.heading}`.trim();
  }

  // Beside ticks a dash is a no, and so is a blank if the table has no other way to say it.
  const cellsIn = ({ row }: Attribute): string[] => all.map(({ place }) => textAt(row, place));
  const marksNo = attributes.some((each) => cellsIn(each).some((cell) => isCross(cell) || isDash(cell)));
  const ticked = new Set(attributes.filter((each) => cellsIn(each).some(isTick)));
  function cellOf(attribute: Attribute, place: number): Source {
    const cell = textAt(attribute.row, place);
    const isNo = isDash(cell) || (!cell && !marksNo && !attribute.row.struck?.includes(place));
    return isNo && ticked.has(attribute) ? "no" : [attribute.row, place];
  }

  const corner = wordsOf(header.cells[labelPlace] ?? "").replace(/ name$|s$/, "");
  const arePlans = 2 * things.filter(({ heading }) => isPlan(heading)).length > things.length;
  const said = /^(plan|tier|product|model|item|package|card|account|room|service)$/.test(corner) ? corner : undefined;
  const type = said ?? (arePlans ? "plan" : table.hints?.type);
  const isTaken = (heading: string): boolean => attributes.some((each) => foldKey(each.heading) === foldKey(heading));
  const name = [capitalise(type ?? "name"), "Name", "Column heading"].find((heading) => !isTaken(heading))!;
  const label = (heading: string): string =>
    type === "plan" && !/\b(plan|tier)\b/i.test(heading) ? `${heading} plan` : heading;
  const thingAt = (line: number): string => things[line - header.from]?.heading ?? "";
  const { origin, at } = table;
  const turned = await reshape({ ...grid, titles: [...grid.titles, ...notes] }, job, {
    columns: [{ heading: name, pieces: [] }, ...attributes],
    hints: { name: [name], askAll: true, ...(type && { type }) },
    rows: things.map(({ heading, place }, i) =>
      rowOf(header.from + i, [label(heading), ...attributes.map((attribute) => cellOf(attribute, place))]),
    ),
  });
  const headerLine = header.from - 1;
  turned.table.at = (line) => (thingAt(line) ? `${table.name}, column ${quote(thingAt(line))}` : at(Math.max(line, 1)));
  turned.table.origin = (line) => {
    const { file, place } = origin(headerLine);
    return { file, place: `${place}, column ${thingAt(line)}` };
  };
  return turned;
};
