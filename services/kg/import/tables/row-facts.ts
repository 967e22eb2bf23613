// Adds the facts of a wide table's rows to the graph.
import { getOrAdd, groupBy } from "../../../../libs/collections.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import { VARIANT_OF } from "../../graph/content.ts";
import { heldDuring } from "../../graph/qualifiers.ts";
import type { Validity } from "../../graph/timeline.ts";
import type { ImportJob } from "../job.ts";
import { A_KIND, type Attribute, PLACEHOLDER } from "./attributes.ts";
import { PRICE } from "./column-words.ts";
import { type Grid, type GridColumn, splitGroups, variesIn } from "./grid.ts";
import { isUnknown } from "./placeholders.ts";
import type { Plan } from "./plan.ts";
import { nameSubjects } from "./subject-names.ts";
import type { Subject, Subjects } from "./subjects.ts";
import { ALWAYS, joinPeriods, periodKey, settlePeriods } from "./validity.ts";

/** If more of the rows than this cannot be told apart, the name is wrong. If fewer, their values are left out. */
const MAX_ALIKE = 0.25;
const UNDATED = [ALWAYS];

export interface Records {
  grid: Grid;
  plan: Plan;
  subjects: Subjects;
  attributes: Attribute[];
  /** The rows that were read without fault, and when each row of the grid holds. */
  rows: number[];
  periods: Validity[];
}

const disagree = (rows: number[], column: GridColumn): boolean =>
  new Set(rows.map((row) => column.at(row).toLowerCase()).filter(Boolean)).size > 1;

/** Finds the rows that have the same name and period but other values. Returns the columns in which each row differs. */
export function checkAlike(
  { grid, plan, subjects, attributes, rows, periods }: Records,
  job: ImportJob,
): Map<number, GridColumn[]> {
  const single = attributes.filter(({ separator }) => !separator).map(({ column }) => column);
  const clashes = subjects.variants
    .filter((variant) => variant.rows.length > 1)
    .flatMap(({ label, rows: all }) =>
      splitGroups([all], (row) => periodKey(periods[row]!)).map((group) => ({
        label,
        group,
        columns: single.filter((column) => disagree(group, column)),
      })),
    )
    .filter(({ columns }) => columns.length > 0);
  const differing = new Map(clashes.flatMap(({ group, columns }) => group.map((row) => [row, columns] as const)));
  if (clashes.length === 0) return differing;
  const { label, group, columns } = clashes[0]!;
  const where = `${grid.table.at(grid.rows[group[1]!]!.line)}: ${group.length} rows are named ${quote(label)}, but they differ in ${columns
    .slice(0, 4)
    .map(({ heading }) => quote(heading))
    .join(", ")}.`;
  const open = grid.columns.filter(
    (column) => !plan.withheld.has(column) && !PRICE.test(column.words) && variesIn(group, column),
  );
  const names = JSON.stringify([...plan.name.map(({ column }) => column.heading), open[0]?.heading ?? "COLUMN"]);
  const mend = `If a column tells them apart, add it to the name in a mapping, as in name: ${names}.`;
  if (differing.size > MAX_ALIKE * rows.length) {
    throw invalid(
      `${where} ${mend} If a date says when each row holds, name it as valid-from. If a column has several values for one thing, give it list: true.`,
    );
  }
  job.notes.push(`${where} Such values are not asked, in ${differing.size} rows. ${mend}`);
  return differing;
}

/** Whether the cells of `part` nearly always hold those of `column`. */
function spellsOut(part: GridColumn, column: GridColumn, rows: number[]): boolean {
  const sample = rows.slice(0, 200).filter((row) => column.codeAt(row));
  return sample.filter((row) => part.at(row).includes(column.at(row))).length > 0.8 * sample.length;
}

/** For each row, the subject that its cell is a fact of, and when. A value that several rows share is given once. */
function assign(
  attribute: Attribute,
  { subjects, plan }: Records,
  held: Validity[][],
): { subjects: Subject[]; periods: Validity[][] } {
  const { column } = attribute;
  const assigned = { subjects: new Array<Subject>(held.length), periods: new Array<Validity[]>(held.length) };
  const isPart = plan.name.some((part) => part.column === column);
  const isListed = (thing: Subject): boolean =>
    !subjects.isInName(thing, column) ||
    (plan.options.includes(column) && !thing.parts.some((part) => part.column === column));
  // "Manual (M6)" in a name gives away the number of gears.
  const teller = plan.name.find(
    ({ column: part }) => part !== plan.base && column.values.length > 1 && spellsOut(part, column, plan.rows),
  );
  const isUntold = (subject: Subject): boolean => !teller || !subject.parts.includes(teller);
  for (const subject of isPart ? subjects.things.filter(isListed) : subjects.of(column).filter(isUntold)) {
    const rows = subject.rows.filter((row) => held[row]);
    for (const same of rows.length > 1 ? groupBy(rows, (row) => column.codes[row]).values() : [rows]) {
      if (same.length === 0) continue;
      const isDated = held[same[0]!] !== UNDATED;
      // Of dated rows, the last is the likeliest to be the one that holds.
      const row = isDated ? same.at(-1)! : same[0]!;
      assigned.subjects[row] = subject;
      assigned.periods[row] =
        isDated && same.length > 1 ? joinPeriods(same.flatMap((each) => held[each]!)) : held[row]!;
    }
  }
  return assigned;
}

/** For each row that was read, the days on which it is the one that holds. */
function heldPeriods({ grid, plan, subjects, rows, periods }: Records): Validity[][] {
  const held = new Array<Validity[]>(grid.rows.length);
  for (const row of rows) held[row] = UNDATED;
  for (const variant of (plan.period.from ?? plan.period.until) ? subjects.variants : []) {
    const own = variant.rows.filter((row) => held[row]);
    const settled = settlePeriods(own.map((row) => periods[row]!));
    for (const row of own) held[row] = settled.get(periodKey(periods[row]!))!;
  }
  return held;
}

export function addRowFacts(records: Records, differing: Map<number, GridColumn[]>, job: ImportJob): void {
  const { grid, subjects, attributes, rows } = records;
  const { builder } = job;
  const held = heldPeriods(records);
  const assigned = attributes.map((attribute) => assign(attribute, records, held));
  const asked = new Map<string, Subject>();
  const hasBlanks = new Set<Attribute>();
  const unread = new Map<Attribute, string>();
  const skip = ({ id }: Subject, attribute: Attribute, reason: string, note?: string): void => {
    builder.skipValue(id, attribute.relation, reason);
    hasBlanks.add(attribute);
    if (note) getOrAdd(unread, attribute, () => `In ${quote(attribute.column.heading)}, ${note}, so it was left out.`);
  };
  for (const row of rows) {
    const { line, numbers } = grid.rows[row]!;
    const evidence = { ...grid.table.origin(line), quote: "" };
    for (const [i, attribute] of attributes.entries()) {
      const subject = assigned[i]!.subjects[row];
      if (!subject) continue;
      const { relation, column, mapping } = attribute;
      const items = attribute.itemsAt(row, numbers?.get(column.place));
      if (differing.get(row)?.includes(column)) {
        skip(subject, attribute, "value that differs between rows of one name");
        continue;
      }
      if (items.length === 0) {
        builder.skip("blank cell");
        hasBlanks.add(attribute);
      }
      for (const { text, object } of items) {
        const kind = A_KIND[mapping.kind!];
        if (object === PLACEHOLDER) skip(subject, attribute, "placeholder", `${quote(text)} seems to mean "no value"`);
        else if (!object && isUnknown(text)) skip(subject, attribute, "blank cell");
        else if (!object) skip(subject, attribute, `cell that is not ${kind}`, `${quote(text)} is not ${kind}`);
        else {
          for (const period of assigned[i]!.periods[row]!)
            builder.addFact(
              subject.id,
              relation,
              object,
              period === ALWAYS ? undefined : heldDuring(period.from, period.until),
              evidence,
            );
          if (!subject.thing || asked.has(subject.id)) continue;
          asked.set(subject.id, subject);
          builder.addFact(subject.id, VARIANT_OF, subject.thing.id, undefined, evidence);
        }
      }
    }
  }
  nameSubjects(subjects, asked.values(), records.plan, job.names);
  if (asked.size > 0) {
    builder.describeRelation({
      id: VARIANT_OF,
      label: "variant of",
      description: "",
      complete: true,
      identifying: false,
    });
    job.screen.columnRelations.set(VARIANT_OF, false);
  }
  for (const attribute of attributes) {
    const { complete = true, weight, critical, wording } = attribute.mapping;
    const { "yes-no": yesNo, ...parts } = wording ?? {};
    // A blank cell or a hidden row may have the same value, and a thing has those of its variants.
    const mayRepeat =
      hasBlanks.has(attribute) || Boolean(grid.table.hidden?.rows) || subjects.variants.length > subjects.things.length;
    builder.describeRelation({
      ...{
        id: attribute.relation,
        label: attribute.label,
        description: "",
        complete,
        identifying: mayRepeat ? false : undefined,
      },
      ...{ weight: weight === 1 ? undefined : weight, critical: critical || undefined },
      wording:
        wording &&
        (Object.fromEntries(Object.entries({ yesNo, ...parts }).filter(([, text]) => text)) as Record<string, string>),
    });
  }
  job.notes.push(...unread.values());
}
