// Groups of columns, one for each region or insurer: "Price EU" and "Price US", or the same under a merged heading.

import { groupBy } from "../../../../../libs/collections.ts";
import { invalid, quote } from "../../../../../libs/errors.ts";
import { foldKey } from "../../../../../libs/text/names.ts";
import { wordsOf } from "../../privacy/detect.ts";
import { isYear } from "../column.ts";
import { namesRows } from "../naming-headings.ts";
import { isUnknown } from "../placeholders.ts";
import { splitHeading, splitUnit } from "../units.ts";
import {
  type Context,
  cellsOf,
  freeHeading,
  from,
  type Grid,
  type Placed,
  reshape,
  rowOf,
  type Shape,
  type Source,
  textAt,
} from "./grid.ts";
import { areValues, isAttribute, isCross, isMoneyHeading, isRegion, isSize, isTick } from "./signs.ts";

/** Words that pick one figure among several, and read best as part of its heading. */
const MODIFIER =
  /^(min|max|minimum|maximum|net|gross|list|sale|retail|old|new|base|total|from|to|low|high|(month|year|week|dai|hour|annual)(ly)?|(in|ex)cl\w*\b.*|per .*)$/i;

const INSURANCE = /\b(insur\w+|health|ppo|hmo|epo|medica(re|id)|copay|deductible|negotiated)\b/;

/** One way to read a heading: `member` is who or where it is for, and `measure` is the rest. */
interface Reading {
  column: Placed;
  member: string;
  measure: string;
  unit: string;
  /** Where the member stands. Only readings with the same slot can be of one set of groups. */
  slot: string;
}

function readingsOf(column: Placed): Reading[] {
  const whole = splitHeading(column.heading);
  // In "Price GB" the last word is no unit.
  const { name, unit } = /[)\]]$/.test(column.heading) ? whole : { name: column.heading, unit: "" };
  const levels = column.pieces.length > 1 ? column.pieces.map((piece) => splitHeading(piece).name) : name.split("|");
  const isLevelled = levels.length > 1;
  const parts = (isLevelled ? levels : name.split(/[\s_()[\]/:,–-]+|(?<=\p{Ll})(?=\p{Lu})/u))
    .map((part) => part.trim())
    .filter(Boolean);
  const readings: Reading[] = [];
  for (let start = 0; start < parts.length; start++) {
    for (let end = start + 1; end <= Math.min(parts.length, start + 3); end++) {
      const run = parts.slice(start, end);
      const member = run.join(" ");
      const measure = [...parts.slice(0, start), ...parts.slice(end)].join(" ").replace(/ (in|for)( the)?$/i, "");
      const isName = (part: string): boolean => /^\p{Lu}/u.test(part) && !MODIFIER.test(part) && !isAttribute(part);
      const isUnit = splitHeading(`size (${member})`).unit !== "" && !isMoneyHeading(measure);
      const slot =
        isRegion(member) && !isUnit && (isLevelled || start === 0 || end === parts.length)
          ? "Region"
          : isSize(member) && (!measure || isMoneyHeading(measure) || isLevelled)
            ? "Size"
            : !measure && isYear(member)
              ? "Year"
              : isLevelled && measure && run.every(isName) && !splitHeading(`size (${member})`).unit
                ? `level ${start} ${run.length}`
                : "";
      // "Name DE" is a translation.
      if (slot && !namesRows(measure) && !/^desc/i.test(measure))
        readings.push({ column, member, measure, unit, slot });
    }
  }
  return readings;
}

/** The largest set of columns in which several members have the same measures. */
function findGroups(grid: Grid, { whyApart, isMapped }: Context): Reading[] {
  const isFigures = ({ column }: Reading): boolean => {
    const cells = cellsOf(grid, column.place);
    return cells.length === 0 || areValues(cells) || cells.some((cell) => isTick(cell) || isCross(cell));
  };
  const readings = grid.columns.flatMap(readingsOf);
  const sets = [...groupBy(readings, ({ slot }) => slot)].map(([slot, all]) => {
    const byMeasure = [...groupBy(all, ({ measure }) => foldKey(measure)).values()];
    const shared = byMeasure.filter((each) => each.length > 1 && groupBy(each, keyOfMember).size === each.length);
    const isKnown = !slot.startsWith("level");
    const anchors = shared.filter((each) => each.every(isFigures) && (isKnown || isMoneyHeading(each[0]!.measure)));
    const members = new Set(anchors.flat().map(keyOfMember));
    const found = (isKnown ? shared.flat() : all).filter((reading) => members.has(keyOfMember(reading)));
    return found.some(({ column }) => isMapped(column.heading)) ? [] : found;
  });
  const depth = (set: Reading[]): number => set[0]?.member.length ?? 0;
  const [best = []] = sets.sort((a, b) => b.length - a.length || depth(b) - depth(a));
  return best.filter(({ column }) => !whyApart(column, grid));
}

const keyOfMember = ({ member }: Reading): string => foldKey(member);

/** What the cells are, under headings that are only regions, sizes or years. */
function bareMeasure(grid: Grid, readings: Reading[], { mapping }: Context): string {
  const cells = readings.flatMap(({ column }) => cellsOf(grid, column.place));
  if (mapping.measure) return mapping.measure;
  if (cells.every((cell) => isTick(cell) || isCross(cell))) return "Available";
  const titles = [...grid.titles.flatMap((row) => row.cells.filter(Boolean)).reverse(), grid.table.title ?? ""];
  const priced = titles
    .map((title) => /\b(price|fee|fare|rate|cost|charge|rent)s?\b/.exec(wordsOf(title))?.[1])
    .find(Boolean);
  if (priced) return priced;
  const isMoney = (cell: string): boolean => /[$€£¥₹]/.test(cell) && splitUnit(cell) !== undefined;
  if (readings[0]!.slot !== "Year" && cells.some(isMoney)) return "Price";
  const shown = readings.slice(0, 3).map(({ column }) => quote(column.heading));
  throw invalid(
    `${grid.table.at(grid.header.from - 1)}: nothing says what the figures under ${shown.join(", ")} are. ` +
      'Say it in the headings, or pass --mapping with a line such as "measure: price".',
  );
}

export const groups: Shape = async (grid, context) => {
  const found = findGroups(grid, context);
  if (found.length === 0) return undefined;
  const bare = found.filter(({ measure }) => !measure);
  const said = bare.length > 0 ? bareMeasure(grid, bare, context) : "";
  const readings = found.map((each) => ({ ...each, measure: each.measure || said }));
  const kept = grid.columns.filter((column) => !readings.some((each) => each.column === column));
  const measures = [...groupBy(readings, ({ measure }) => foldKey(measure)).values()].map((all) => {
    const { measure, unit } = all[0]!;
    const hasOneUnit = all.every((each) => each.unit === unit);
    const name = freeHeading(kept, measure, "there");
    return { all, hasOneUnit, heading: hasOneUnit && unit ? `${name} (${unit})` : name, pieces: [measure] };
  });
  const members = [...groupBy(readings, keyOfMember).values()].map((own) => ({
    name: /^\p{Ll}{2,3}$/u.test(own[0]!.member) ? own[0]!.member.toUpperCase() : own[0]!.member,
    cells: measures.map(({ all, hasOneUnit }) => {
      const reading = all.find((each) => own.includes(each));
      return reading && { place: reading.column.place, unit: hasOneUnit ? "" : reading.unit };
    }),
  }));
  const { slot } = readings[0]!;
  const areInsurers = readings.some(({ member, measure }) => INSURANCE.test(wordsOf(`${member} ${measure}`)));
  const heading = freeHeading(kept, slot.startsWith("level") ? (areInsurers ? "Insurer" : "Group") : slot, "group");
  const { variants = [], qualifiers = [] } = grid.table.hints ?? {};
  return reshape(grid, context.job, {
    columns: [...kept, { heading, pieces: [] }, ...measures],
    hints:
      slot === "Size"
        ? { variants: [...variants, heading] }
        : { qualifiers: [...qualifiers, heading], qualified: measures.map((measure) => measure.heading) },
    rows: () => (row) => {
      const base = from(row, kept);
      const made = members.flatMap(({ name, cells }) => {
        if (cells.every((cell) => !cell || isUnknown(textAt(row, cell.place)))) return [];
        const values = cells.map((cell): Source => {
          const isBare = cell?.unit && /^[\d.,' -]*\d$/.test(textAt(row, cell.place));
          return cell ? [row, cell.place, isBare ? ` ${cell.unit}` : ""] : "";
        });
        return [rowOf(row.line, [...base, name, ...values])];
      });
      return made.length > 0 ? made : [rowOf(row.line, base)];
    },
  });
};
