// Rows that go on from the row above and leave out what they share with it, as the variants in a shop's export do.

import { invalid, quote } from "../../../../../libs/errors.ts";
import { wordsOf } from "../../privacy/detect.ts";
import { isUnknown } from "../placeholders.ts";
import { filled, type RawRow } from "../table.ts";
import {
  type Context,
  cellsOf,
  type Grid,
  isKeyHeading,
  nameColumn,
  type Placed,
  reshape,
  rowOf,
  type Shape,
  scan,
  textAt,
  wordColumns,
} from "./grid.ts";
import { titleIn } from "./sections.ts";
import { isMoneyHeading, isVariant } from "./signs.ts";

const isTotal = ({ cells }: RawRow): boolean => cells.some((cell) => /^\s*(grand |sub)?total:?\s*$/i.test(cell));

const isMedia = (grid: Grid, { heading, place }: Placed): boolean =>
  /\b(image|img|photo|picture|media|video)s?\b/.test(wordsOf(heading)) ||
  cellsOf(grid, place).some((cell) => /^https?:\/\//.test(cell));

/** How the nameless rows compare with the named row above them. Each list has a count for each column. */
interface Survey {
  named: number;
  nameless: RawRow[];
  namelessCount: number;
  inNamed: number[];
  same: number[];
  other: number[];
}

async function survey(grid: Grid, name: Placed): Promise<Survey> {
  const counts = (): number[] => grid.header.cells.map(() => 0);
  const found: Survey = {
    named: 0,
    nameless: [],
    namelessCount: 0,
    inNamed: counts(),
    same: counts(),
    other: counts(),
  };
  let above: RawRow | undefined;
  await scan(grid, (row) => {
    if (textAt(row, name.place) || row.struck?.includes(name.place)) {
      above = row;
      found.named++;
      for (const { place } of grid.columns) if (row.cells[place]) found.inNamed[place]!++;
    } else if (above && !titleIn(row) && !isTotal(row)) {
      if (found.namelessCount++ === 0) found.nameless = [above, row];
      for (const { place } of grid.columns) {
        const cell = textAt(row, place);
        if (cell) (cell === textAt(above, place) ? found.same : found.other)[place]!++;
      }
    }
  });
  return found;
}

/** Fills in the nameless rows below a named one. */
export const variants: Shape = async (grid, { job, forced, mapping }) => {
  const name = grid.columns.find(({ heading }) => heading === mapping.name) ?? nameColumn(grid) ?? wordColumns(grid)[0];
  if (!name || grid.table.unordered) return undefined;
  const { named, nameless, namelessCount, inNamed, same, other } = await survey(grid, name);
  if (namelessCount === 0) return undefined;
  const rest = grid.columns.filter((column) => column !== name);
  const media = rest.filter((column) => isMedia(grid, column));
  const isIdentifier = ({ heading }: Placed): boolean => isKeyHeading(heading);
  // A column such as "Handle" repeats on each row of one product.
  const link = rest.find((each) => isIdentifier(each) && same[each.place]! > 4 * other[each.place]!);
  const varying = rest.filter((each) => other[each.place]! > 0 && each !== link && !media.includes(each));
  const firstWords = new Set(varying.flatMap(({ heading }) => /^\p{L}+(?= )/u.exec(wordsOf(heading)) ?? []));
  // "Variant barcode" is a variant's own, even if only first variants have one.
  const shared = rest.filter(
    ({ heading, place }) =>
      same[place]! + other[place]! === 0 &&
      !isMoneyHeading(heading) &&
      !isKeyHeading(heading) &&
      !firstWords.has(wordsOf(heading).split(" ")[0]!),
  );
  const words = wordColumns(grid).filter((column) => varying.includes(column));
  const isSure =
    forced ||
    link ||
    varying.some(({ heading }) => isVariant(heading)) ||
    (namelessCount > 1 && shared.some(({ place }) => inNamed[place]! > 0.8 * named)) ||
    (namelessCount > 1 && 2 * namelessCount >= named && varying.length > 1 && !varying.some(isIdentifier));
  if (!isSure) {
    // Figures alone are a total, and a row with its own key only lacks a name.
    if (words.length === 0 || varying.some(isIdentifier) || job.options.skipBad) return undefined;
    throw invalid(
      `${grid.table.at(nameless[1]!.line)}: the row has no ${quote(name.heading)}, so it may be a variant of ` +
        `${quote(textAt(nameless[0]!, name.place))} above it. Give it a name, or pass --mapping with "shape: variants" ` +
        'if it is one, or with "shape: plain" to leave such rows out.',
    );
  }
  // The names of options are given once, and their values on each row.
  const inherited = new Set([name, ...shared, ...rest.filter(isOptionName)].map(({ place }) => place));
  if (link) inherited.add(link.place);
  return reshape(grid, job, {
    columns: grid.columns,
    hints: nameColumn(grid) === name ? { name: [name.heading] } : {},
    rows() {
      let above: RawRow | undefined;
      return (row) => {
        const goesOn = !textAt(row, name.place) && !row.struck?.includes(name.place) && !isTotal(row);
        if (goesOn && titleIn(row)) return [rowOf(row.line, [titleIn(row)!])];
        const linked = link && textAt(row, link.place);
        if (!goesOn) above = row;
        else if (linked && above && linked !== textAt(above, link.place)) above = undefined;
        else if (!varying.some(({ place }) => !isUnknown(textAt(row, place)))) return [];
        const source = (place: number): RawRow =>
          above && goesOn && inherited.has(place) && !textAt(row, place) ? above : row;
        return [
          rowOf(
            row.line,
            grid.columns.map(({ place }) => [source(place), place]),
          ),
        ];
      };
    },
  });
};

const isOptionName = ({ heading }: Placed): boolean => /\d name$/.test(wordsOf(heading));

/** Whether a column gives each of its values once, on the first row of a run, as a pivot table does. */
async function isOutline(grid: Grid, { place }: Placed, { forced }: Context): Promise<boolean> {
  if (!grid.sample[0] || !textAt(grid.sample[0], place)) return false;
  const seen = new Set<string>();
  let [given, blank] = [0, 0];
  await scan(grid, (row) => {
    if (filled(row.cells) < 2 || isTotal(row)) return;
    const cell = textAt(row, place);
    if (!cell) return void blank++;
    given++;
    seen.add(cell);
  });
  return blank > 0 && (forced || (seen.size === given && given > 1 && 2 * blank >= given));
}

/** Fills down a first column, such as a category, that is written only where it changes. */
export const outline: Shape = async (grid, context) => {
  const [first] = grid.columns;
  const [word, ...others] = wordColumns(grid);
  const name = nameColumn(grid);
  if (!first || grid.table.unordered || word !== first || name === first || others.length === 0) return undefined;
  if (!(await isOutline(grid, first, context))) return undefined;
  return reshape(grid, context.job, {
    columns: grid.columns,
    rows() {
      let above: RawRow | undefined;
      return (row) => {
        if (textAt(row, first.place) || row.struck?.includes(first.place)) above = row;
        const source = above && !isTotal(row) && filled(row.cells) > 1 ? above : row;
        return [
          rowOf(
            row.line,
            grid.columns.map(({ place }) => [place === first.place ? source : row, place]),
          ),
        ];
      };
    },
  });
};
