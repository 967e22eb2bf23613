// The things and variants that a table's rows stand for, and which of them each column is asked of.
import { getOrAdd } from "../../../../libs/collections.ts";
import { OWNER } from "./column-words.ts";
import { type Grid, type GridColumn, groupRows, splitGroups, variesIn } from "./grid.ts";
import { aspectOf, isModelYear, type NamePart, namer } from "./name-pattern.ts";
import { isParent } from "./naming.ts";
import type { Plan } from "./plan.ts";

/** A thing, such as a drink, or one of its variants. */
export interface Subject {
  id: string;
  label: string;
  /** Set for a variant. */
  thing?: Subject;
  rows: number[];
  /** The parts of its name. */
  parts: NamePart[];
}

export class Subjects {
  readonly things: Subject[];
  /** The most exact subjects: those that every part of the name goes into. */
  readonly variants: Subject[];
  readonly #grid: Grid;
  readonly #plan: Plan;
  readonly nameOf: (row: number, parts: NamePart[]) => string;
  /** The parts of the name that tell the variants of a thing apart. */
  readonly #choices: NamePart[];
  /** For each thing, those of them that its variants are named by. */
  readonly #used = new Map<Subject, NamePart[]>();
  readonly #levels = new Map<string, Subject[]>();
  readonly #byLabel = new Map<string, Subject>();
  readonly #ids = new Set<string>();

  constructor(grid: Grid, plan: Plan, rows: number[], periodOf: (row: number) => string) {
    const { base, name } = plan;
    const render = namer(base);
    [this.#grid, this.#plan] = [grid, plan];
    this.nameOf = (row, parts) => render(row, parts, name);
    const named = groupRows([rows], [base]);
    const isHinted = ({ heading }: GridColumn): boolean => grid.table.hints?.name?.includes(heading) ?? false;
    const own = name.filter(
      ({ column }) =>
        column === base ||
        isHinted(column) ||
        isModelYear(column) ||
        OWNER.test(column.words) ||
        isParent(column, base, named),
    );
    this.#choices = name.filter((part) => !own.includes(part));

    // If "Mocha" needs its category to be told from another, so do the other names in that category.
    const fixed = groupRows(
      [rows],
      own.flatMap(({ column, optional }) => (optional ? [] : column)),
    );
    const needed = new Map(
      own.map((part) => {
        const shared = part.optional ? fixed.filter((group) => variesIn(group, part.column)) : [];
        return [part, new Set(shared.flat().map((row) => part.column.codeAt(row)))];
      }),
    );
    this.things = groupRows(
      fixed,
      own.map(({ column }) => column),
    ).map((group) => {
      const parts = own.filter((part) => !part.optional || needed.get(part)!.has(part.column.codeAt(group[0]!)));
      return this.#subject(group, parts);
    });
    for (const thing of this.things) this.#used.set(thing, this.#partsNeeded(thing, periodOf));
    this.variants = this.#level(this.#choices);
  }

  #partsNeeded({ rows }: Subject, periodOf: (row: number) => string): NamePart[] {
    if (!this.#choices.some(({ optional }) => optional)) return this.#choices;
    let groups = groupRows(
      splitGroups([rows], periodOf),
      this.#choices.flatMap(({ column, optional }) => (optional ? [] : column)),
    );
    return this.#choices.filter(({ column, optional }) => {
      const before = groups.length;
      groups = groupRows(groups, [column]);
      // One insurer's price is not the price, even where no other is given.
      return !optional || groups.length > before || this.#grid.table.hints?.qualifiers?.includes(column.heading);
    });
  }

  /** A subject's id is its key, if its rows have one that no other subject has taken. Otherwise it is its name. */
  #subject(rows: number[], parts: NamePart[], thing?: Subject): Subject {
    const label = this.nameOf(rows[0]!, parts);
    if (label === thing?.label) return { ...thing, rows };
    // A variant may have the same name at several levels, when a cell is blank.
    const known = this.#byLabel.get(label);
    if (known) return { ...known, rows };
    const { key } = this.#plan;
    const hasKey = !this.#grid.table.hints?.scope && !key.some((column) => variesIn(rows, column));
    const written = hasKey
      ? key
          .map((column) => column.at(rows[0]!))
          .join(" ")
          .trim()
      : "";
    let id = written && !this.#ids.has(written) ? written : label;
    while (this.#ids.has(id)) id += "*";
    const subject = { id, label, rows, parts, ...(thing && { thing }) };
    this.#ids.add(id);
    this.#byLabel.set(label, subject);
    return subject;
  }

  /** The subjects that are named by these choices alone. */
  #level(choices: NamePart[]): Subject[] {
    return getOrAdd(this.#levels, choices.map(({ column }) => column.place).join(), () =>
      this.things.flatMap((thing) => {
        const used = this.#used.get(thing)!.filter((part) => choices.includes(part));
        if (used.length === 0) return thing;
        const parts = this.#plan.name.filter((part) => used.includes(part) || thing.parts.includes(part));
        return groupRows(
          [thing.rows],
          used.map(({ column }) => column),
        ).map((rows) => this.#subject(rows, parts, thing));
      }),
    );
  }

  /** Whether the column's value is part of the name of a thing or of its variants. */
  isInName(thing: Subject, column: GridColumn): boolean {
    return [...thing.parts, ...this.#used.get(thing)!].some((part) => part.column === column);
  }

  /** The subjects to ask a column of. A value that does not depend on a choice is asked once, without that choice. */
  of(column: GridColumn): Subject[] {
    const { hints = {} } = this.#grid.table;
    const isQualified = hints.qualified?.includes(column.heading);
    const isQualifier = (part: NamePart): boolean => hints.qualifiers?.includes(part.column.heading) ?? false;
    const agree = ({ rows }: Subject): boolean => rows.every((row) => column.codes[row] === column.codes[rows[0]!]);
    let choices = this.#choices;
    for (const part of this.#choices.toReversed()) {
      if (isQualified && isQualifier(part)) continue;
      const fewer = choices.filter((each) => each !== part);
      const level = this.#level(fewer);
      const isShown = level.some(({ rows }) => column.codeAt(rows[0]!) && variesIn(rows, part.column));
      if ((isShown || (hints.qualified && isQualifier(part))) && level.every(agree)) choices = fewer;
    }
    // A figure that was the same in two years need not be so today.
    const isKept = (part: NamePart): boolean =>
      (isQualified && isQualifier(part)) || ["year", "day"].includes(aspectOf(part.column) ?? "");
    const level = this.#level(choices);
    if (choices.length === 0 || choices.some(isKept)) return level;
    const whole = new Set(
      this.things.filter(
        (thing) =>
          agree(thing) &&
          choices.every(
            (part) =>
              !this.#used.get(thing)!.includes(part) ||
              variesIn(thing.rows, part.column) ||
              !part.column.codeAt(thing.rows[0]!),
          ),
      ),
    );
    const thingOf: Subject[] = [];
    for (const thing of whole) for (const row of thing.rows) thingOf[row] = thing;
    return [...whole, ...level.filter(({ rows }) => !thingOf[rows[0]!])];
  }
}
