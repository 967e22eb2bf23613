// A table whose rows belong to those of another: a product's variants, prices or tags.
import { getOrAdd } from "../../../../../libs/collections.ts";
import type { ImportJob } from "../../job.ts";
import { wordsOf } from "../../privacy/detect.ts";
import type { RawRow } from "../table.ts";
import {
  cellsKey,
  cellsOf,
  countBy,
  freeHeading,
  from,
  type Grid,
  isKeyHeading,
  nameColumn,
  type Placed,
  reshape,
  rowOf,
  scan,
  textAt,
  withHints,
  wordColumns,
} from "./grid.ts";
import { isNoOption, isQualifier, isSize, isVariant, singularOf } from "./signs.ts";

const isBookkeeping = ({ heading }: Placed): boolean =>
  isKeyHeading(heading) || /^((created|updated|modified) (at|on|by)|position|sort order)$/.test(wordsOf(heading));

/** Heads the rows' own names as those of variants, so that they are not taken for the thing's. */
function withVariantColumn(grid: Grid, own: Placed, heading: string, job: ImportJob): Promise<Grid> {
  return reshape(grid, job, {
    columns: grid.columns.map((column) => (column === own ? { ...own, heading } : column)),
    rows: () => (row) => [
      rowOf(
        row.line,
        grid.columns.map(({ place }) => (place === own.place && isNoOption(textAt(row, place)) ? "" : [row, place])),
      ),
    ],
  });
}

/** One row for each parent, with its items in one cell. */
async function asList(grid: Grid, parent: Placed[], item: Placed, job: ImportJob): Promise<Grid> {
  const lists = new Map<string, { first: RawRow; items: Set<string> }>();
  await scan(grid, (row) =>
    getOrAdd(lists, cellsKey(row, parent), () => ({ first: row, items: new Set() })).items.add(textAt(row, item.place)),
  );
  const isPlain = /^(name|title|label|value)$/i.test(item.heading);
  const heading = isPlain ? singularOf(grid.table.title ?? "").replace(/^.* /, "") : item.heading;
  return reshape(grid, job, {
    columns: [...parent, { ...item, heading }],
    hints: { askAll: true, columns: { [heading]: { list: true } } },
    rows: [...lists.values()].map(({ first, items }) =>
      rowOf(first.line, [...from(first, parent), [...items].join("; ")]),
    ),
  });
}

/**
 * Names the rows after their parent, unless they have names of their own. `parent` is the headings that name the parent,
 * and `others` those that name rows of further tables. A table that others look up keeps its rows and keys.
 */
export async function hang(
  grid: Grid,
  parent: string[],
  others: string[],
  job: ImportJob,
  isLookedUp = false,
): Promise<Grid> {
  const parents = grid.columns.filter(({ heading }) => parent.includes(heading));
  const rest = grid.columns.filter((column) => !parents.includes(column) && !isBookkeeping(column));
  const own = nameColumn({ ...grid, columns: rest.filter(({ heading }) => !others.includes(heading)) });
  const areVariants = isVariant(grid.table.title ?? "") || /\b(skus|prices)\b/.test(wordsOf(grid.table.title ?? ""));
  const rowCount = await countBy(grid, grid.columns);
  if (own && !areVariants && (await countBy(grid, [own])) >= 0.8 * rowCount)
    return withHints(grid, { name: [own.heading] });

  const [name, ...variants] = parent as [string, ...string[]];
  const words = wordColumns({ ...grid, columns: rest });
  const hung = withHints(grid, { name: [name], variants });
  if (!isLookedUp && rest.length === 1 && words.length === 1) return asList(hung, parents, rest[0]!, job);
  // The fewest columns that tell one parent's rows apart. What is left of them is found when the rows are named.
  const isLikely = (column: Placed): boolean =>
    column === own || others.includes(column.heading) || isQualifier(column.heading) || isVariant(column.heading);
  const chosen: Placed[] = [];
  let count = await countBy(grid, parents);
  for (const column of words.filter(isLikely)) {
    const more = await countBy(grid, [...parents, ...chosen, column]);
    if (more > count || (isLookedUp && words.length === 1)) chosen.push(column);
    count = more;
  }
  const areSizes = own && cellsOf(grid, own.place).every((cell) => isSize(cell) || isNoOption(cell));
  const ownHeading = freeHeading(grid.columns, areSizes ? "Size" : "Variant", "option");
  const headings = chosen.map((column) => (column === own ? ownHeading : column.heading));
  const qualifiers = headings.filter(
    (heading) => isQualifier(heading) || (others.includes(heading) && !isVariant(heading)),
  );
  return withHints(own ? await withVariantColumn(hung, own, ownHeading, job) : hung, {
    variants: [...variants, ...headings.filter((heading) => !qualifiers.includes(heading))],
    ...(qualifiers.length > 0 && { qualifiers }),
  });
}
