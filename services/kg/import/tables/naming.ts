// Chooses the columns by which a person would name a row: the thing's own name, and the fewest that tell its rows apart.
import { invalid, quote } from "../../../../libs/errors.ts";
import { isValue } from "./column.ts";
import * as words from "./column-words.ts";
import { type Grid, type GridColumn, groupRows, splitGroups, variesIn } from "./grid.ts";
import { aspectOf, isModelYear, leads, type NamePart, wordName, wordVariant } from "./name-pattern.ts";
import { isProse, repeatsAmong, whyUnasked } from "./worth.ts";

/** The most columns that are added to a thing's own name. */
const MAX_QUALIFIERS = 5;
const MAX_QUALIFIER_CHARS = 60;

const isWorded = (column: GridColumn): boolean =>
  column.mostly((cell) => /\p{L}/u.test(cell) && !isValue(cell) && !/^(yes|no|true|false)$/i.test(cell));
const holdsCodes = (column: GridColumn): boolean => column.mostly((cell) => /^\S*\d\S*$/.test(cell), 0.99);

/** Whether this heading is that of an id or a code for the row itself. "Manager ID" is one only if it comes first. */
const isKeyColumn = (column: GridColumn, { columns }: Grid): boolean =>
  words.KEY.test(column.words) ||
  (column === columns[0] && / (id|no|number|code)$/.test(column.words)) ||
  (/^(product|item|article|part|model)$/.test(column.words) && holdsCodes(column));

/** How well a column would serve as the name of the things in the rows. Below zero, it would not. */
function nameScore(column: GridColumn, grid: Grid, isFirst: boolean): number {
  const { words: heading } = column;
  const rows = grid.rows.length;
  if (column.filled < 0.5 * rows && !words.NAME.test(heading)) return -1;
  const variety = Math.log(column.values.length + 1) / Math.log(rows + 1);
  const score = 2 * variety - 0.3 * Math.log2(1 + grid.columns.indexOf(column));
  if (words.NAME.test(heading)) return 6 + score;
  if (isKeyColumn(column, grid)) {
    if (/^(id|key|identifier)$/.test(heading) && !column.mostly((cell) => /^\p{L}.{0,19}$/u.test(cell))) return -1;
    return words.THING.test(heading) ? 2 + score : 1.2 * variety;
  }
  const isThing = words.THING.test(heading);
  if (!isWorded(column))
    return isThing ? (isFirst ? 1.5 : 0) + score : isFirst && !words.PRICE.test(heading) ? 0.1 : -1;
  if (isProse(column) || words.ALIAS.test(heading) || words.NOTES.test(heading) || words.ID.test(heading)) return -1;
  if (isThing) return 2.5 + score;
  // "Category name" names the rows of a table of categories, and sorts those of any other.
  if (words.CLASSIFIES.test(heading) && / name$/.test(heading) && column.values.length === rows) return 1.8 + score;
  if (
    words.OWNER.test(heading) ||
    words.CLASSIFIES.test(heading) ||
    aspectOf(column) ||
    words.ASKED_ABOUT.test(heading)
  )
    return isFirst ? 0.8 + 0.3 * variety : -1;
  // A description names its row only if nothing better does.
  if (words.DESCRIPTION.test(heading)) return 0.2 + score;
  return (/ (name|title)$/.test(heading) ? 1.8 : 0.5) + score;
}

const bestName = (columns: GridColumn[], grid: Grid): { column: GridColumn; score: number } | undefined =>
  columns
    .map((column, i) => ({ column, score: nameScore(column, grid, i === 0) }))
    .sort((a, b) => b.score - a.score)[0];

/** Of the columns of a name, the one that is the thing's own. */
export const baseAmong = (columns: GridColumn[], grid: Grid): GridColumn =>
  bestName(
    columns.toSorted((a, b) => a.place - b.place),
    grid,
  )!.column;

/** The column that names the things. `key` is the mapping's, which serves unless another column is plainly a name. */
export function guessBase(grid: Grid, free: GridColumn[], key: GridColumn[]): GridColumn | undefined {
  const best = bestName(free, grid);
  if (best && best.score > (key.length > 0 ? 2.5 : 0)) return best.column;
  const usable = key.filter((column) => free.includes(column));
  return usable.length > 0 ? baseAmong(usable, grid) : best && best.score > 0 ? best.column : undefined;
}

export function refuseNameless({ table }: Grid, free: GridColumn[]): never {
  const choices = free.slice(0, 8).map(({ heading, sample }) => `${quote(heading)} (${quote(sample[0] ?? "")})`);
  throw invalid(
    `${table.name}: no column names the rows as a person would. Choose among ${choices.join(", ")}, and pass ` +
      `--mapping with a file such as: name: ${JSON.stringify(`${free[0]!.heading} {${free[0]!.heading}}`)}`,
  );
}

/** The column that gives each thing or variant an id of its own, if there is one. */
export function guessKey(grid: Grid, free: GridColumn[], base: GridColumn, rows: number[]): GridColumn | undefined {
  return free.find((column) => {
    if (column === base || !isKeyColumn(column, grid)) return false;
    const keys = groupRows([rows], [column]);
    return column.values.length >= 0.9 * Math.max(base.values.length, groupRows(keys, [base]).length);
  });
}

/** Whether a column sorts the things into groups, as a category does, and is not a choice that each thing offers. */
export function isParent(column: GridColumn, base: GridColumn, things: number[][]): boolean {
  if (
    column.place > base.place ||
    column.values.length >= base.values.length ||
    (aspectOf(column) ?? "other") !== "other"
  )
    return false;
  return isWorded(column) && things.filter((rows) => variesIn(rows, column)).length < 0.4 * things.length;
}

/** Columns that belong to a thing's name even when no row needs them: a model's make and year. */
function prefixesOf(base: GridColumn, free: GridColumn[], rows: number): GridColumn[] {
  if (!words.NEEDS_OWNER.test(base.words)) return [];
  const full = free.filter((column) => column.filled >= 0.9 * rows);
  // "Acura Integra" under Make would say the model twice.
  const holdsBase = (column: GridColumn): boolean =>
    column.sample.slice(0, FEW_ROWS).every((cell) => base.sample.some((own) => cell.endsWith(` ${own}`)));
  const owner = full.findLast((column) => words.OWNER.test(column.words) && !holdsBase(column));
  return [full.find(isModelYear), owner].flatMap((each) => each ?? []);
}

/** Whether nearly all things have a row for each of the same few values, as each policy has for each sum insured. */
function isOfferedAlike(column: GridColumn, things: number[][]): boolean {
  const whole = things.filter(
    (rows) => rows.length >= column.values.length && groupRows([rows], [column]).length === column.values.length,
  );
  return whole.length >= Math.max(2, 0.8 * things.length);
}

/** The lower, the more readily a column is used to tell rows apart. Undefined if it never is. `results` hold figures. */
function tierOf(column: GridColumn, grid: Grid, things: number[][], results: GridColumn[]): number | undefined {
  if (isKeyColumn(column, grid)) return words.ID.test(column.words) ? undefined : 5;
  if (words.PRICE.test(column.words) && !isWorded(column)) return undefined;
  if (words.ALIAS.test(column.words) || column.mostly((cell) => cell.length > MAX_QUALIFIER_CHARS, 0.2))
    return undefined;
  if (whyUnasked(column, grid) && whyUnasked(column, grid) !== "nearly empty") return undefined;
  const aspect = aspectOf(column);
  // A figure is a choice, and not a result, if it comes before the results or recurs from one thing to the next.
  const recurs = things.length > 1 && column.values.length <= 0.6 * column.filled;
  if (!column.mostly(isValue))
    return aspect ? 1 : !isWorded(column) ? 4 : column.place < (results[0]?.place ?? 0) ? 2 : 3;
  if (column === results.at(-1) && aspect !== "year" && aspect !== "day") return undefined;
  if (!aspect) return isOfferedAlike(column, things) ? 2 : undefined;
  return column === results[0] || recurs ? 1 : 3;
}

/** From the most readable, the columns that each tell more of the rows in `groups` apart. */
function tellApart(groups: number[][], tiers: Map<GridColumn, number>): GridColumn[] {
  const chosen: GridColumn[] = [];
  let alike = groups.filter((rows) => rows.length > 1);
  for (const tier of [...new Set(tiers.values())].sort()) {
    while (alike.length > 0 && chosen.length < MAX_QUALIFIERS) {
      const gains = [...tiers].flatMap(([column, own]) => {
        if (own !== tier) return [];
        // A blank tells nothing apart, unless the column is a known choice such as milk.
        const usable = tier > 1 ? alike.filter((rows) => rows.every((row) => column.codeAt(row))) : alike;
        return { column, gain: groupRows(usable, [column]).length - usable.length };
      });
      const [best] = gains.sort((a, b) => b.gain - a.gain);
      if (!best?.gain) break;
      chosen.push(best.column);
      alike = groupRows(alike, [best.column]).filter((rows) => rows.length > 1);
    }
  }
  return chosen;
}

/** These say where, when or for whom a row holds, so a name needs them even when its thing has one row. */
const CONTEXTS = ["size", "place", "site", "origin", "destination", "payer", "plan", "term", "year", "day", "time"];
/** The order of a name's parts after the thing's own and any in brackets: "in black with 128 GB in the EU". */
const ORDER = [
  "size",
  "colour",
  "option",
  "origin",
  "destination",
  "plan",
  "term",
  "payer",
  "site",
  "place",
  "day",
  "time",
  "year",
];

const SETTING = /^(?:(?:fiscal |financial |tax |academic )?year|season|market|region)$/;
const FEW_ROWS = 3;

export interface NameChoices {
  base: GridColumn;
  /** Whether the mapping names it alone, so that its cells stand as they are. */
  isChosen: boolean;
  /** Columns that the name must have, in this order. */
  required: GridColumn[];
  /** Columns that it may have. */
  free: GridColumn[];
  /** Those of them to try first. */
  preferred: GridColumn[];
  rows: number[];
  /** Rows of different periods need no telling apart. */
  periodOf(row: number): string;
}

export function guessName(
  grid: Grid,
  { base, isChosen, required, free, preferred, rows, periodOf }: NameChoices,
): NamePart[] {
  const prefixes = prefixesOf(base, free, rows.length);
  // A table that is all about one year or market holds only for that one.
  const settings = free.filter(
    (column) => SETTING.test(column.words) && column.values.length === 1 && column.filled >= FEW_ROWS,
  );
  const fixed = [...new Set([...prefixes, ...required, ...settings])].filter((column) => column !== base);
  const things = groupRows([rows], [base, ...prefixes]);
  const alike = splitGroups(groupRows(things, fixed), periodOf).filter((group) => group.length > 1);
  const results = grid.columns.filter((column) => column.mostly(isValue) && !isKeyColumn(column, grid));
  const repeats = alike.length > 0 ? repeatsAmong(free, rows) : new Map();
  const tiers = new Map<GridColumn, number>();
  for (const column of alike.length > 0 ? free : []) {
    const tier = preferred.includes(column) ? 0 : tierOf(column, grid, things, results);
    if (tier !== undefined && column !== base && !fixed.includes(column) && !repeats.has(column))
      tiers.set(column, tier);
  }
  const isOptional = (column: GridColumn): boolean =>
    !fixed.includes(column) &&
    !(tiers.get(column)! <= 1 && CONTEXTS.includes(aspectOf(column) ?? "")) &&
    2 * things.filter((group) => variesIn(group, column)).length < things.length;
  const rank = (column: GridColumn): number => {
    if (leads(column)) return isModelYear(column) ? -2 : aspectOf(column) === "size" ? -3 : -1;
    return wordVariant(column).after.endsWith(")") ? 1 : 2 + ORDER.indexOf(aspectOf(column)!);
  };
  return [base, ...fixed, ...tellApart(alike, tiers)]
    .sort((a, b) => (a === base ? 0 : rank(a)) - (b === base ? 0 : rank(b)) || a.place - b.place)
    .map((column) =>
      column === base
        ? { ...(isChosen ? { column, before: " ", after: "" } : wordName(column)), optional: false }
        : { ...wordVariant(column), optional: isOptional(column) },
    );
}

/** What a row is, as a singular noun. */
export function guessType(grid: Grid, base: GridColumn, key: GridColumn | undefined): string {
  const title = grid.table.sheet ?? grid.table.origin(0).file.replace(/\..*/, "");
  const nouns = [
    base.words,
    key?.words.replace(/ ?(id|no|number|code)$/, "") ?? "",
    ...title
      .toLowerCase()
      .split(/\P{L}+/u)
      .reverse(),
  ];
  const thing = nouns.map((noun) => words.THING.exec(noun)?.[0]).find(Boolean);
  if (thing) return thing === "carline" ? "car" : thing;
  const own = base.words.replace(/ (name|title)$/, "");
  if (
    /^\p{L}{3,}$/u.test(own) &&
    ![words.NAME, words.KEY, words.DESCRIPTION, words.NEEDS_OWNER, words.ASPECTS.origin].some((each) => each.test(own))
  )
    return own;
  return grid.columns.some((column) => words.PRICE.test(column.words)) ? "product" : "entity";
}
