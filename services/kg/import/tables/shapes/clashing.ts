// Tables of one import that say different things about the same name, as the sheets "EU" and "US" of a price list do.

import { getOrAdd } from "../../../../../libs/collections.ts";
import { quote } from "../../../../../libs/errors.ts";
import { foldKey } from "../../../../../libs/text/names.ts";
import type { Node, Relation } from "../../../graph/content.ts";
import type { ImportJob } from "../../job.ts";
import { headingsIn } from "../../privacy/screen.ts";
import { isUnknown } from "../placeholders.ts";
import type { RawRow } from "../table.ts";
import {
  cellsKey,
  countBy,
  freeHeading,
  from,
  isKeyHeading,
  nameColumn,
  reshape,
  rowOf,
  scan,
  textAt,
  wordColumns,
} from "./grid.ts";
import type { Part } from "./linked.ts";
import { isRegion } from "./signs.ts";

/** Gives each such table a column that holds its title, and that qualifies the columns in which they differ. */
export async function qualifyByTitle(parts: Part[], job: ImportJob): Promise<void> {
  const users = new Map<string, Set<Part>>();
  for (const part of parts)
    for (const { heading } of part.grid.columns) getOrAdd(users, foldKey(heading), () => new Set()).add(part);
  /** By the name of a row, the first table that has it, and its cells by their headings' keys. */
  const firsts = new Map<string, { part: Part; row: RawRow; places: Map<string, number> }>();
  const overlaps: [Part, Part][] = [];
  const clashes = new Map<Part, Set<string>>();
  for (const part of parts) {
    const { grid } = part;
    const { variants = [], qualifiers = [] } = grid.table.hints ?? {};
    const name = nameColumn(grid) ?? wordColumns(grid)[0];
    const naming = grid.columns.filter((each) => each === name || [...variants, ...qualifiers].includes(each.heading));
    const shared = grid.columns.filter(
      (each) => !naming.includes(each) && !isKeyHeading(each.heading) && users.get(foldKey(each.heading))!.size > 1,
    );
    if (!name || shared.length === 0) continue;
    // If these columns do not tell a table's own rows apart, they cannot match rows across tables.
    if ((await countBy(grid, naming)) < 0.9 * (await countBy(grid, [...naming, ...shared]))) continue;
    const places = new Map(shared.map(({ heading, place }) => [foldKey(heading), place]));
    const overlapping = new Set<Part>();
    await scan(grid, (row) => {
      const first = getOrAdd(firsts, cellsKey(row, naming), () => ({
        part,
        row,
        places,
      }));
      if (first.part === part || !textAt(row, name.place)) return;
      overlapping.add(first.part);
      for (const [key, place] of places) {
        const cells = [textAt(row, place), textAt(first.row, first.places.get(key) ?? -1)];
        if (cells.some(isUnknown) || cells[0]!.toLowerCase() === cells[1]!.toLowerCase()) continue;
        for (const each of [part, first.part]) getOrAdd(clashes, each, () => new Set()).add(key);
      }
    });
    for (const other of overlapping) overlaps.push([part, other]);
  }
  // A third table that agrees with the first holds no more widely than that one does.
  for (const [part, other] of overlaps) {
    for (const key of clashes.get(other) ?? [])
      if (users.get(key)!.has(part)) getOrAdd(clashes, part, () => new Set()).add(key);
  }
  // A mapping may go on naming rows by the column after the other table is gone.
  for (const part of parts.filter((each) => !clashes.has(each))) {
    const { cells } = part.grid.header;
    const wanted = headingsIn(part.context.mapping.name).filter((heading) => !cells.includes(heading));
    if (wanted.includes("Region") || wanted.includes("List")) clashes.set(part, new Set());
  }
  const labelOf = ({ grid }: Part): string => {
    const title = grid.table.title ?? "";
    const region = title
      .split(/[\s_-]+/)
      .find((word) => word.length > 1 && !/^(in|to|at|by|no)$/.test(word) && isRegion(word));
    return isRegion(title) || !region ? title.replaceAll("_", " ") : region.length > 3 ? region : region.toUpperCase();
  };
  const areRegions = [...clashes.keys()].every((part) => isRegion(labelOf(part)));
  const areDistinct = new Set([...clashes.keys()].map(labelOf)).size === clashes.size;
  for (const [part, keys] of clashes) {
    const { grid } = part;
    const heading = freeHeading(grid.columns, areRegions && areDistinct ? "Region" : "List", "of the table");
    const label = areRegions && areDistinct ? labelOf(part) : grid.table.title!.replaceAll("_", " ");
    const { qualifiers = [], qualified = qualifiers.length > 0 ? undefined : [] } = grid.table.hints ?? {};
    const differing = grid.columns.map((column) => column.heading).filter((each) => keys.has(foldKey(each)));
    part.grid = await reshape(grid, job, {
      columns: [...grid.columns, { heading, pieces: [] }],
      hints: { qualifiers: [...qualifiers, heading], ...(qualified && { qualified: [...qualified, ...differing] }) },
      rows: () => (row) => [rowOf(row.line, [...from(row, grid.columns), label])],
    });
  }
}

/** Drops the facts on which tables still disagree. `ends` is the number of facts after each table. */
export function dropDisagreements(job: ImportJob, ends: number[]): void {
  const eachFact = (visit: (subject: Node, relation: Relation, object: Node, table: number) => void): void => {
    let [count, table] = [0, 0];
    job.builder.eachFact((subject, relation, object) => {
      while (count >= ends[table]!) table++;
      count++;
      if (table > 0) visit(subject, relation, object, table);
    });
  };
  const [firstTables, shared] = [new Map<Node, number>(), new Set<Node>()];
  eachFact((subject, _relation, _object, table) => {
    if (getOrAdd(firstTables, subject, () => table) !== table) shared.add(subject);
  });
  const answers = new Map<string, Map<number, Set<string>>>();
  eachFact((subject, relation, object, table) => {
    if (!shared.has(subject)) return;
    const byTable = getOrAdd(answers, `${subject.id}\t${relation.id}`, () => new Map());
    getOrAdd(byTable, table, () => new Set()).add(object.id);
  });
  const disagree = (byTable: Map<number, Set<string>>): boolean =>
    byTable.size > 1 && new Set([...byTable.values()].map((objects) => [...objects].sort().join("\t"))).size > 1;
  const pairs = new Set([...answers].flatMap(([pair, byTable]) => (disagree(byTable) ? [pair] : [])));
  if (pairs.size === 0) return;
  const [subject, relation] = [...pairs][0]!.split("\t") as [string, string];
  job.notes.push(
    `The tables disagree about ${quote(relation)} of ${quote(subject)}${pairs.size > 1 ? ` and ${pairs.size - 1} more` : ""}, ` +
      "so those values were left out. If they are different things, give one another name or relation.",
  );
  job.builder.dropFacts((subject, relation) =>
    pairs.has(`${subject.id}\t${relation.id}`) ? "value on which two tables disagree" : undefined,
  );
}
