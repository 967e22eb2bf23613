// Gives each column of a wide table its role. Whatever the mapping does not say is guessed.
import { invalid, quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import type { ImportJob } from "../job.ts";
import { among, columnsNamedIn, headingsIn } from "../privacy/screen.ts";
import type { Conventions } from "./column.ts";
import { ALIAS, DESCRIPTION } from "./column-words.ts";
import { columnOf, findColumn, type Grid, type GridColumn, groupRows, variesIn } from "./grid.ts";
import { guessColumn, guessSeparator, splitList } from "./guess.ts";
import type { ColumnMapping, Mapping } from "./mapping.ts";
import { aspectOf, leads, listedColumns, type NamePart, parsePattern, patternText } from "./name-pattern.ts";
import { baseAmong, guessBase, guessKey, guessName, guessType, refuseNameless } from "./naming.ts";
import { foldUnits } from "./unit-columns.ts";
import { guessPeriod, type PeriodColumns } from "./validity.ts";
import { guessWeights, PROSE, repeatsAmong, whyUnasked } from "./worth.ts";

/** How the rows are named and dated. */
export interface Naming {
  /** The column with each thing's own name. */
  base: GridColumn;
  name: NamePart[];
  key: GridColumn[];
  period: PeriodColumns;
  /** The rows that have a name. */
  rows: number[];
}

export interface Plan extends Naming {
  /** The given mapping, completed. */
  mapping: Mapping;
  aliases: GridColumn[];
  description: GridColumn | undefined;
  /** The columns that give the units of others. */
  units: GridColumn[];
  asked: Map<GridColumn, ColumnMapping>;
  /** Those of them that tell variants apart, and are asked of the thing as a list of its options. */
  options: GridColumn[];
  /** What must not be sent, and what is only not worth asking, each with the reason. */
  withheld: Map<GridColumn, string>;
  unasked: Map<GridColumn, string>;
}

function planNaming(
  grid: Grid,
  given: Mapping,
  withheld: Plan["withheld"],
  conventions: Conventions,
  source?: string,
): Naming {
  const { hints = {} } = grid.table;
  const isChosen = among(columnsNamedIn(given));
  const isOpen = (column: GridColumn | undefined): boolean => !column || !withheld.has(column);
  const open = (written: Mapping["name"]): Mapping["name"] =>
    headingsIn(written).every((heading) => isOpen(findColumn(grid, heading))) ? written : undefined;
  const hinted = (headings: string[] = []): GridColumn[] =>
    headings.flatMap((each) => findColumn(grid, each) ?? []).filter(isOpen);
  // A private column that the user chose as key is used only as an id.
  const givenKey = headingsIn(given.key).some(isChosen) ? given.key : open(given.key);
  const keyColumns = givenKey ? listedColumns(grid, givenKey, source) : [];
  const givenName = open(given.name);
  const written = givenName ?? open(hints.name);
  const pattern = written && parsePattern(grid, written, source);
  const listed = pattern ? pattern.map(({ column }) => column) : written ? listedColumns(grid, written, source) : [];

  const isAsked = among(Object.keys(given.columns ?? {}).filter(isChosen));
  const free = grid.columns.filter((column) => isOpen(column) && !isAsked(column.heading));
  // In a pattern, the thing's own name has no "with" or bracket before it.
  const heads = (pattern || []).flatMap(({ column, before, optional }, i) =>
    optional || leads(column) || (i > 0 && /^ ?\P{Lu}/u.test(before.trim())) ? [] : column,
  );
  const base =
    listed.length > 0 ? baseAmong(heads.length > 0 ? heads : listed, grid) : guessBase(grid, free, keyColumns);
  if (!base && withheld.size > 0) {
    const reasons = [...withheld].map(([{ heading }, why]) => `${quote(heading)} (${why})`);
    throw invalid(
      `No column is left to name the rows. Left out: ${reasons.join(", ")}. ` +
        'Choose one as "name" in a mapping, or import under another graph name.',
    );
  }
  if (!base) refuseNameless(grid, grid.columns);
  const rows = [...grid.rows.keys()].filter((row) => base.codeAt(row));
  if (rows.length === 0) throw invalid(`${grid.table.name}: no row has a value under ${quote(base.heading)}.`);

  const [from, until] = [given["valid-from"], given["valid-until"]].map((each) =>
    each ? columnOf(grid, each, source) : undefined,
  );
  const undecided = grid.columns.filter((column) => !listed.includes(column) && !isAsked(column.heading));
  const period = (from ?? until) ? { from, until } : guessPeriod(grid, undecided, base, conventions);
  const isExact = (givenName && listed.length > 1) || hints.askAll;
  const name =
    pattern ||
    guessName(grid, {
      ...{
        base,
        rows,
        isChosen: Boolean(givenName) && listed.length === 1,
        preferred: keyColumns.length > 1 ? keyColumns : [],
      },
      required: isExact && givenName ? listed : [...listed, ...hinted(hints.variants), ...hinted(hints.qualifiers)],
      free: isExact
        ? []
        : grid.columns.filter((column) => isOpen(column) && column !== period.from && column !== period.until),
      periodOf: (row) => `${period.from?.codeAt(row)} ${period.until?.codeAt(row)}`,
    });
  const key = givenKey ? keyColumns : [guessKey(grid, free, base, rows) ?? []].flat();
  return { base, name, key, period, rows };
}

/** Whether most cells of a column are the keys of other rows, as those of "Manager ID" are. */
function refersToRows(column: GridColumn, { key }: Naming): boolean {
  const keys = new Set(key.length === 1 ? key[0]!.values : []);
  const isOwn = (row: number): boolean => column.at(row) === key[0]!.at(row);
  return (
    column.mostly((cell) => splitList(cell, ";").every((item) => keys.has(item)), 0.9) &&
    !column.codes.every((_, row) => isOwn(row))
  );
}

function planColumns(
  grid: Grid,
  given: Mapping,
  naming: Naming,
  rest: Pick<Plan, "withheld" | "units">,
  conventions: Conventions,
  source?: string,
): Plan {
  const { hints = {} } = grid.table;
  const { base, name, key, period, rows } = naming;
  const open = grid.columns.filter((column) => !rest.withheld.has(column));
  const byHeading = (columns: Mapping["columns"] = {}): Map<string, ColumnMapping> =>
    new Map(Object.entries(columns).map(([heading, column]) => [foldKey(heading), column]));
  const [chosen, hinted] = [byHeading(given.columns), byHeading(hints.columns)];
  const isListed = ({ heading }: GridColumn): boolean => chosen.has(foldKey(heading));
  const isWanted = (column: GridColumn): boolean => isListed(column) || among(given.send)(column.heading);
  const inName = name.map(({ column }) => column);
  const withRole = (headings: string[] | undefined, pattern: RegExp): GridColumn[] =>
    headings?.map((heading) => columnOf(grid, heading, source)).filter((column) => open.includes(column)) ??
    open.filter((column) => pattern.test(column.words) && !isListed(column) && !inName.includes(column));
  const aliases = withRole(given.aliases, ALIAS);
  const [description] = withRole(given.description ? [given.description] : undefined, DESCRIPTION);

  const taken = [
    base,
    ...key.filter((column) => !inName.includes(column)),
    ...aliases,
    description,
    period.from,
    period.until,
  ];
  const left = open.filter((column) => !taken.includes(column) && (isWanted(column) || !rest.units.includes(column)));
  const plain = left.filter((column) => !inName.includes(column));
  const unasked = hints.askAll ? new Map<GridColumn, string>() : repeatsAmong(plain, rows);
  for (const column of plain) {
    const why = hints.askAll ? undefined : (whyUnasked(column, grid) ?? unasked.get(column));
    const isKept = !why || isWanted(column) || (["an id", "a code"].includes(why) && refersToRows(column, naming));
    if (isKept) unasked.delete(column);
    else unasked.set(column, why);
  }
  const facts = plain.filter((column) => !unasked.has(column));

  // If nothing else differs between a thing's rows, they only list its values, as "Course, Teacher" may.
  const things = groupRows([rows], [base]);
  const isList = !facts.some((column) => things.some((each) => variesIn(each, column)));
  const options = left.filter(
    (column) =>
      inName.includes(column) &&
      things.some((each) => variesIn(each, column)) &&
      column.mostly((cell) => /^\p{L}/u.test(cell)) &&
      (isList || ["size", "colour"].includes(aspectOf(column) ?? "")) &&
      !among(hints.qualifiers)(column.heading),
  );
  const sometimes = name.flatMap(({ column, optional }) =>
    optional && left.includes(column) && !whyUnasked(column, grid) ? column : [],
  );
  const columns = left.filter((column) => [facts, options, sometimes].some((each) => each.includes(column)));

  const separator = given["list-separator"] ?? guessSeparator([...facts, ...aliases]);
  const shouting = 2 * grid.columns.filter(({ heading }) => !/\p{Ll}/u.test(heading)).length > grid.columns.length;
  const weights = guessWeights(
    columns,
    options.filter((column) => !sometimes.includes(column)),
    grid,
  );
  const asked = new Map(
    columns.map((column): [GridColumn, ColumnMapping] => {
      const guess = { ...guessColumn(column, separator, shouting, conventions), weight: weights.get(column)! };
      return [column, { ...guess, ...hinted.get(foldKey(column.heading)), ...chosen.get(foldKey(column.heading)) }];
    }),
  );
  const headingsOf = (some: Iterable<GridColumn>): string[] => [...some].map(({ heading }) => heading);
  const mapping: Mapping = {
    ...given,
    key: key.length > 1 ? headingsOf(key) : key[0]?.heading,
    name: name[0]!.asWritten ? inName.map(({ heading }) => heading).join(" + ") : patternText(name),
    aliases: headingsOf(aliases),
    description: description?.heading,
    type: given.type ?? hints.type ?? guessType(grid, base, key[0]),
    "valid-from": period.from?.heading,
    "valid-until": period.until?.heading,
    "list-separator": separator,
    // An empty column may be filled by the next import.
    "leave-out": headingsOf([
      ...rest.withheld.keys(),
      ...[...unasked].flatMap(([column, why]) => (why === "empty" ? [] : column)),
    ]),
    columns: Object.fromEntries([...asked].map(([{ heading }, column]) => [heading, column])),
  };
  return { ...naming, ...rest, mapping, aliases, description, asked, options, unasked };
}

export async function planTable(
  grid: Grid,
  given: Mapping,
  withheld: Plan["withheld"],
  conventions: Conventions,
  job: ImportJob,
): Promise<Plan> {
  const { mapping: source, history } = job.options;
  if (!source?.stored) {
    for (const heading of [Object.keys(given.columns ?? {}), given["leave-out"] ?? [], given.send ?? []].flat())
      columnOf(grid, heading, source?.name);
  }
  if ([...withheld.values()].filter((why) => why.startsWith("hidden")).length === grid.columns.length)
    throw invalid(`${grid.table.name}: every column is hidden. Unhide those to import.`);
  const units = foldUnits(
    grid,
    grid.columns.filter((column) => !withheld.has(column)),
  );
  const makePlan = (): Plan =>
    planColumns(
      grid,
      given,
      planNaming(grid, given, withheld, conventions, source?.name),
      { withheld, units },
      conventions,
      source?.name,
    );
  let plan = makePlan();

  // A graph that was stored with no record of its mapping gains no column, since the mapping may have left it out.
  const relations = source ? undefined : await history?.relations?.();
  if (relations) {
    const wasStored = among(relations);
    const added = [...plan.asked].filter(([{ heading }, { relation }]) => !wasStored(heading) && !wasStored(relation!));
    if (added.length < plan.asked.size) for (const [column] of added) withheld.set(column, "not in the stored graph");
    plan = makePlan();
  }
  // Notes may be private too.
  for (const [column, why] of plan.unasked) if (why === PROSE && plan.unasked.delete(column)) withheld.set(column, why);
  return plan;
}
