// Which columns are worth asking, and how often. A customer asks about prices and sizes, and not about ids or flags.
import { sum } from "../../../../libs/collections.ts";
import { isValue } from "./column.ts";
import * as words from "./column-words.ts";
import { type Grid, type GridColumn, groupRows } from "./grid.ts";
import { knownUnit } from "./units.ts";

/** A cell longer than this is prose, not a value. */
const PROSE_CHARS = 120;
/** A table with more columns than this is taken for a system's export, most of which is not for customers. */
const MANY_COLUMNS = 20;
/** With fewer rows than this, equal or missing cells may be chance. */
const [FEW_ROWS, MANY_ROWS] = [5, 20];
const NEARLY_EMPTY = 0.1;
const WEIGHTS = { price: 5, asked: 3, formerPrice: 2, other: 1, option: 0.5 };
/** In an export, the columns that are not known to matter share this much of the questions. */
const OTHERS_SHARE = 0.08;

export const PROSE = "notes, links or prose";

export const isProse = (column: GridColumn): boolean =>
  column.mostly((cell) => cell.length > PROSE_CHARS || /^https?:\/\/|^<\w+.*>/.test(cell));

const isExport = ({ columns }: Grid): boolean => columns.length > MANY_COLUMNS;
const isPrice = (column: GridColumn): boolean =>
  words.PRICE.test(column.words) && column.mostly((cell) => /\d/.test(cell));
const isAskedAbout = (column: GridColumn, grid: Grid): boolean =>
  isExport(grid) ? words.ASKED_ABOUT.test(column.subject) : words.NEAR_ASKED.test(column.words);

const UUID = /^[\da-f]{8}-[\da-f-]{27}$|^(?=.*\d)(?=.*[a-f])[\da-f]{16,}$|^gid:/i;
/** Such as MPRXV03.0C92: long, in capitals, and with letters after digits. */
const OPAQUE = /^(?=.{8})[A-Z\d._/-]*\d[A-Z][A-Z\d._/-]*$/;

/** Why a column is not worth asking, going by itself alone. */
export function whyUnasked(column: GridColumn, grid: Grid): string | undefined {
  const { words: heading, filled } = column;
  const rows = grid.rows.length;
  if (
    words.NOTES.test(heading) &&
    !words.PRICE.test(heading) &&
    !column.mostly(isValue) &&
    !column.mostly((cell) => cell.length < 4)
  )
    return PROSE;
  if (isProse(column)) return PROSE;
  if (column.texts.length === 1) return "empty";
  // What staff typed in their own words has no one right answer.
  const isFreeText = column.values.length > 8 && column.mostly((cell) => /(?: \p{Ll}+){3}/u.test(cell), 0.1);
  if (isExport(grid) && isFreeText && !isAskedAbout(column, grid) && !words.PRICE.test(heading)) return "free text";
  if (words.SYSTEM.test(heading) || /^(image|photo|sort|display) position$/.test(heading))
    return "for a system's own use";
  if (words.UNIT.test(heading) && column.mostly(knownUnit, 0.9)) return "a unit";
  const isId = words.ID.test(heading) && !(/ index$/.test(heading) && column.place > 0);
  if (isId || column.mostly((cell) => UUID.test(cell))) return "an id";
  const isSerial =
    /^\p{Lu}{2,4}$| (no|nr|number)\.?$/u.test(column.heading) &&
    column.values.length === rows &&
    rows >= FEW_ROWS &&
    column.mostly((cell) => /^\d{5,}$/.test(cell) && cell.length === column.sample[0]!.length, 0.99);
  const isCode = words.CODE.test(heading) || isSerial || (isExport(grid) && column.mostly((cell) => OPAQUE.test(cell)));
  if (isCode && !words.PUBLIC_CODE.test(heading)) return "a code";
  const isUnrounded =
    !isPrice(column) && column.mostly((cell) => (isExport(grid) ? /^-?\d+\.\d{4,}$/ : /^-?\d+\.\d{7,}$/).test(cell));
  if (isUnrounded || (isExport(grid) && words.WORKINGS.test(heading))) return "workings behind other figures";
  const isFlags = column.values.every((cell) => /^(y|n|yes|no|true|false|\P{N}{1,2})$/iu.test(cell));
  // Beside ticks, a dash is a value.
  const [shown, distinct] = isFlags
    ? [rows - column.counts[0]!, column.texts.length - 1]
    : [filled, column.values.length];
  const matters = isPrice(column) && column.values.some((cell) => /[1-9]/.test(cell));
  if (
    distinct === 1 &&
    !matters &&
    shown >= (isFlags || isAskedAbout(column, grid) ? FEW_ROWS : 3) &&
    (shown > 0.9 * rows || isExport(grid))
  )
    return "the same in every row";
  if (isExport(grid) && distinct <= 2 && column.mostly((cell) => /^0+([.,]0+)?( \D+)?$/.test(cell), 0.9))
    return "nearly empty";
  return rows >= MANY_ROWS && shown < NEARLY_EMPTY * rows && !matters ? "nearly empty" : undefined;
}

/** The columns that repeat another: a copy of an earlier one, or the code beside its description. */
export function repeatsAmong(columns: GridColumn[], rows: number[]): Map<GridColumn, string> {
  const reasons = new Map<GridColumn, string>();
  const length = (column: GridColumn): number => sum(column.sample.slice(0, 50).map((cell) => cell.length));
  const firstWord = ({ words: heading }: GridColumn): string => heading.split(" ")[0]!;
  const copies = new Map<string, GridColumn>();
  for (const [i, column] of columns.entries()) {
    const next = columns[i + 1];
    const signature = column.sample.slice(0, 200).join("\n");
    const original = copies.get(signature);
    copies.set(signature, original ?? column);
    const isDescribed =
      next &&
      firstWord(next) === firstWord(column) &&
      /\b(desc|description|name|label|text)\b/.test(next.words) &&
      column.mostly((cell) => /^[\p{Lu}\d+_-]{1,6}$/u.test(cell)) &&
      length(next) > length(column) &&
      groupRows([rows], [column, next]).length <= 1.1 * (column.values.length + 1);
    if (isDescribed) reasons.set(column, "a code");
    else if (original && column.values.length >= MANY_ROWS && rows.every((row) => original.at(row) === column.at(row)))
      reasons.set(column, "a copy of another column");
  }
  return reasons;
}

/** How often each column is asked, beside the others. `options` name the variants, and only say which there are. */
export function guessWeights(columns: GridColumn[], options: GridColumn[], grid: Grid): Map<GridColumn, number> {
  const weightOf = (column: GridColumn): number => {
    if (options.includes(column)) return WEIGHTS.option;
    if (isPrice(column) && words.FORMER_PRICE.test(column.words)) return WEIGHTS.formerPrice;
    if (isPrice(column)) return words.SIDE_PRICE.test(column.words) ? WEIGHTS.other : WEIGHTS.price;
    return isAskedAbout(column, grid) ? WEIGHTS.asked : WEIGHTS.other;
  };
  const weights = new Map(columns.map((column) => [column, weightOf(column)]));
  const others = columns.filter((column) => weights.get(column) === WEIGHTS.other);
  const mass = (some: GridColumn[]): number => sum(some.map((column) => weights.get(column)! * column.filled));
  const known = mass(columns) - mass(others);
  if (!isExport(grid) || columns.length - others.length < 3) return weights;
  const lowered = Math.min(WEIGHTS.other, Number(((OTHERS_SHARE * known) / (mass(others) || 1)).toPrecision(1)));
  for (const column of others) weights.set(column, lowered || WEIGHTS.other);
  return weights;
}
