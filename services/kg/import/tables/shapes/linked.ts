// Tables that refer to each other's rows by key, as those of a database export do.

import { getOrAdd } from "../../../../../libs/collections.ts";
import { foldKey } from "../../../../../libs/text/names.ts";
import { capitalise } from "../../../../../libs/text/prose.ts";
import type { ImportJob } from "../../job.ts";
import { wordsOf } from "../../privacy/detect.ts";
import { isUnknown } from "../placeholders.ts";
import type { RawRow } from "../table.ts";
import { hang } from "./detail.ts";
import {
  type Context,
  cellsOf,
  freeHeading,
  type Grid,
  type GridColumn,
  isKeyHeading,
  nameColumn,
  type Placed,
  reshape,
  rowOf,
  type Source,
  scan,
  textAt,
  wordColumns,
} from "./grid.ts";
import { singularOf } from "./signs.ts";

/** One of an import's tables. Joining replaces its grid. */
export interface Part {
  grid: Grid;
  context: Context;
  /** Whether other tables now show its names in place of its keys. */
  isLookedUp?: boolean;
}

const SELF = /^(parent|manager|successor|predecessor|replacement|replaced by|replaces)$/;
const withoutKeyWord = (heading: string): string =>
  wordsOf(heading).replace(/(^| )(id|sku|code|key|ref|no|nr|fk|uuid)$/, "");
const thingOf = ({ grid }: Part): string => singularOf(grid.table.title ?? "");
const ownName = ({ grid, context }: Part): Placed | undefined => {
  const name = grid.columns.find(({ heading }) => heading === context.mapping.name) ?? nameColumn(grid);
  return name && !context.whyApart(name, grid) ? name : undefined;
};

/** A table's own key: "id", "SKU", or "product_id" in products. */
interface Key {
  part: Part;
  heading: string;
  rows: Map<string, RawRow>;
}

async function keyOf(part: Part): Promise<Key | undefined> {
  const thing = thingOf(part);
  const [first] = part.grid.columns;
  const keys = part.grid.columns.filter(({ heading }) => isKeyHeading(heading));
  const column =
    keys.find(({ heading }) => ["", thing].includes(withoutKeyWord(heading))) ??
    keys.find((each) => each === first && ownName(part));
  if (!column) return undefined;
  const rows = new Map<string, RawRow>();
  const name = ownName(part);
  let isUnique = true;
  await scan(part.grid, (row) => {
    const key = textAt(row, column.place);
    const earlier = key ? getOrAdd(rows, key, () => row) : row;
    // A price list repeats a product's key and name for each region.
    isUnique &&= earlier === row || (!!name && textAt(earlier, name.place) === textAt(row, name.place));
  });
  return isUnique ? { part, heading: column.heading, rows } : undefined;
}

/** The table that a column refers to. Small numbers are in every key column, so its heading must agree too. */
function targetOf(part: Part, { heading, place }: Placed, keys: Key[]): Key | undefined {
  const stem = withoutKeyWord(heading);
  const cells = cellsOf(part.grid, place);
  const isOwnKey = keys.some((key) => key.part === part && key.heading === heading);
  if (cells.length === 0 || (isOwnKey && ownName(part))) return undefined;
  const rank = (key: Key): number => {
    const thing = thingOf(key.part);
    if (key.part === part) return Number(SELF.test(stem) || (!isOwnKey && stem.endsWith(` ${thing}`)));
    if (stem === thing) return 4;
    if (foldKey(heading) === foldKey(key.heading) && foldKey(heading) !== "id") return ownName(key.part) ? 3 : 0;
    if (stem && isKeyHeading(heading) && (stem.endsWith(` ${thing}`) || thing.endsWith(` ${stem}`))) return 2;
    // Codes such as "NV-A100" do not agree by chance.
    return Number(
      !!ownName(key.part) && cells.every((cell) => /^\p{L}+[-_]?\p{L}*\d/u.test(cell) && key.rows.has(cell)),
    );
  };
  return keys
    .filter((key) => rank(key) > 0 && 2 * cells.filter((cell) => key.rows.has(cell)).length >= cells.length)
    .sort((a, b) => rank(b) - rank(a))[0];
}

/** The columns that name a table's rows to others, and each key's cells in them. */
interface Naming {
  columns: GridColumn[];
  byKey: Map<string, string[]>;
}

async function namingOf({ part, heading }: Key): Promise<Naming | undefined> {
  const { grid, context } = part;
  const { name = [], variants = [] } = grid.table.hints ?? {};
  const hinted = grid.columns.filter((column) => [...name, ...variants].includes(column.heading));
  const own = ownName(part) ?? wordColumns(grid).find((column) => !context.whyApart(column, grid));
  const columns = hinted.length > 0 ? hinted : own ? [own] : [];
  const key = grid.columns.find((column) => column.heading === heading);
  if (columns.length === 0 || !key) return undefined;
  const byKey = new Map<string, string[]>();
  await scan(grid, (row) =>
    byKey.set(
      textAt(row, key.place),
      columns.map(({ place }) => textAt(row, place)),
    ),
  );
  return { columns, byKey };
}

async function join(part: Part, links: { column: Placed; key: Key; naming: Naming }[], job: ImportJob): Promise<void> {
  const { grid } = part;
  const columns: GridColumn[] = [];
  const parents: string[][] = [];
  const plan = grid.columns.map((column) => {
    const link = links.find((each) => each.column === column);
    if (!link) return void columns.push(column);
    const others = [...columns, ...grid.columns.filter((each) => each !== column)];
    const role = capitalise(withoutKeyWord(column.heading) || thingOf(link.key.part));
    const made = link.naming.columns.map(({ heading, pieces }, i) => ({
      heading: freeHeading(
        others,
        link.naming.columns.length > 1 && (i > 0 || pieces.length > 0) ? heading : role,
        "name",
      ),
      pieces: [...pieces, column.heading, thingOf(link.key.part)],
      place: column.place,
    }));
    columns.push(...made);
    if (link.key.part !== part) parents.push(made.map(({ heading }) => heading));
    return link.naming;
  });
  part.context.found.push("linked");
  const lost = new Set<number>();
  const hasName = ownName(part) !== undefined;
  const joined = await reshape(grid, job, {
    columns,
    rows: () => (row) => {
      let isOrphan = false;
      const cells = grid.columns.flatMap(({ place }, i): Source[] => {
        const [naming, key] = [plan[i], textAt(row, place)];
        if (!naming) return [[row, place]];
        const names = naming.byKey.get(key);
        if (!names && !isUnknown(key)) isOrphan = true;
        return names ?? naming.columns.map(() => "");
      });
      if (isOrphan && !lost.has(row.line)) job.builder.skip("reference to a row that is missing or kept back");
      if (isOrphan) lost.add(row.line);
      return isOrphan && !hasName ? [] : [rowOf(row.line, cells)];
    },
  });
  // "product_tags" hangs on products, whichever column comes first.
  const leads = ([heading]: string[]): number => Number(thingOf(part).startsWith(wordsOf(heading!)));
  const [parent, ...others] = parents.sort((a, b) => leads(b) - leads(a));
  part.grid = parent ? await hang(joined, parent, others.flat(), job, part.isLookedUp) : joined;
}

/** Replaces each foreign key by the name that it points to. Parents are joined first, since they may be named by theirs. */
export async function joinTables(parts: Part[], job: ImportJob): Promise<void> {
  const keys: Key[] = [];
  for (const part of parts) keys.push(...[(await keyOf(part)) ?? []].flat());
  const targets = new Map<Placed, Key>();
  for (const part of parts.filter(({ context }) => context.mapping.shape?.includes("linked") ?? true)) {
    for (const column of part.grid.columns) {
      const key = part.context.whyApart(column, part.grid) ? undefined : targetOf(part, column, keys);
      if (key) targets.set(column, key);
      if (key) key.part.isLookedUp = true;
    }
  }
  const started = new Set<Part>();
  async function visit(part: Part): Promise<void> {
    if (started.has(part)) return;
    started.add(part);
    const links = [];
    for (const column of part.grid.columns) {
      const key = targets.get(column);
      if (key) await visit(key.part);
      const naming = key && (await namingOf(key));
      if (naming) links.push({ column, key, naming });
    }
    if (links.length > 0) await join(part, links, job);
  }
  for (const part of parts) await visit(part);
}
