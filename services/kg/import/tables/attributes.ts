// Reads the cells of the columns that are asked. Each distinct text is read once.

import { invalid, quote } from "../../../../libs/errors.ts";
import type { Literal } from "../../graph/content.ts";
import { relationLabel, tidy } from "../../graph/labels.ts";
import { textLiteral } from "../../graph/literal.ts";
import type { ImportJob } from "../job.ts";
import { Column, type Conventions } from "./column.ts";
import type { Grid, GridColumn } from "./grid.ts";
import { splitList } from "./guess.ts";
import { headingWords } from "./headings.ts";
import type { Kind } from "./kinds.ts";
import type { ColumnMapping } from "./mapping.ts";
import { numberLists } from "./number-lists.ts";
import { isUnknown } from "./placeholders.ts";
import type { Plan } from "./plan.ts";
import type { StoredNumber } from "./table.ts";
import { refuseScaleIn } from "./title-scale.ts";
import { isCounted, splitHeading, splitScale, splitUnit } from "./units.ts";
import { UsualSpelling } from "./usual.ts";

export const A_KIND: Record<Kind, string> = {
  entity: "a name",
  text: "a whole code",
  quantity: "a quantity",
  date: "a date",
};

/** Stands for a cell such as 9999-12-31, which only says that there is no value. */
export const PLACEHOLDER = textLiteral("");

/** One value of a cell. Its object is empty if it is unknown or cannot be read. */
export interface Item {
  text: string;
  object: string | Literal;
}

/** The ids of the rows, and the row that a cell names. */
export interface RowIndex {
  hasId(id: string): boolean;
  find(text: string): string | undefined;
}

/** A column that gives facts. */
export class Attribute {
  readonly column: GridColumn;
  readonly mapping: ColumnMapping;
  readonly label: string;
  /** The id of its relation. */
  readonly relation: string;
  readonly separator: string | undefined;
  readonly #values: Column;
  readonly #spelling = new UsualSpelling();
  readonly #rows: RowIndex;
  readonly #job: ImportJob;
  /** Whether its cells refer to other rows, as a "successor" column does. */
  readonly #links: boolean;
  readonly #items: Item[][] = [];

  constructor(
    column: GridColumn,
    mapping: ColumnMapping,
    label: string,
    separator: string | undefined,
    context: { conventions: Conventions; rows: RowIndex; job: ImportJob },
  ) {
    [this.column, this.mapping, this.label, this.separator] = [column, mapping, label, separator];
    [this.relation, this.#rows, this.#job] = [label.toLowerCase(), context.rows, context.job];
    this.#values = new Column(mapping.relation!, context.conventions, mapping.unit);
    for (const [code, text] of column.texts.entries()) {
      for (const item of column.counts[code] ? splitList(text, separator) : []) {
        // A few repeats are enough to show what is usual in the column.
        for (let times = Math.min(column.counts[code]!, column.texts.length > 100 ? 1 : 20); times > 0; times--)
          this.#values.see(item);
        if (mapping.kind === "entity") this.#spelling.see(item, column.counts[code]);
      }
    }
    const items = column.sample.flatMap((cell) => splitList(cell, separator));
    const isName = mapping.kind === "entity" || mapping.kind === "text";
    this.#links = isName && 2 * items.filter((item) => context.rows.find(item)).length > items.length;
  }

  itemsAt(row: number, stored: StoredNumber | undefined): Item[] {
    const code = this.column.codes[row]!;
    const slot = 3 * code + (stored ? 1 + Number(stored.rounded) : 0);
    this.#items[slot] ??= splitList(this.column.texts[code]!, this.separator).map((text) => ({
      text,
      object: this.#objectOf(text, stored),
    }));
    return this.#items[slot];
  }

  #objectOf(text: string, stored: StoredNumber | undefined): string | Literal {
    const [values, { kind, unit = "" }, { names }] = [this.#values, this.mapping, this.#job];
    const term = values.term(text);
    if (term || isUnknown(text)) return term ?? "";
    const row = this.#links ? this.#rows.find(text) : undefined;
    if (row) return row;
    if (values.placeholders.isNoDate(text)) return PLACEHOLDER;
    // A spreadsheet has rounded this code, and its digits are lost.
    if (kind === "text") return /^\d[.,]\d+E\+\d+$/.test(text) ? "" : textLiteral(text);
    if (kind === "entity") {
      // The size "M" is not the row whose key is M.
      const name = this.#spelling.of(text);
      const id = this.#rows.hasId(name) ? `${this.label}: ${name}` : name;
      if (names.labelOf(id) === undefined) names.add(id, "label", name, 0);
      return id;
    }
    const value = kind === "date" ? values.date(text) : values.quantity(text, tidy(unit), stored);
    return value && values.placeholders.has(value) ? PLACEHOLDER : (value ?? "");
  }
}

/** Refuses a title such as "in millions", unless the mapping says which columns it is for. */
function checkScale({ table, notes }: Grid, { asked }: Plan): void {
  const columns = [...asked].map(([column, { kind, unit = "" }]) => ({ column, kind, unit }));
  if (columns.some(({ column, unit }) => splitScale(unit).power && unit !== splitHeading(column.heading).unit)) return;
  const unscaled = columns.find(
    ({ column, kind, unit }) =>
      kind === "quantity" &&
      (!unit || isCounted("", unit)) &&
      column.sample.some((cell) => splitUnit(cell, true)?.power === 0 && !cell.includes("%")),
  );
  if (!unscaled) return;
  refuseScaleIn(
    table,
    notes,
    (unit) =>
      `Move it into their headings, or pass --mapping with an entry for each, as in columns: { ${JSON.stringify(unscaled.column.heading)}: { unit: ${unit} } }.`,
  );
}

export function attributesOf(
  grid: Grid,
  plan: Plan,
  conventions: Conventions,
  rows: RowIndex,
  job: ImportJob,
): Attribute[] {
  const separator = plan.mapping["list-separator"]!;
  const separatorOf = ({ heading, sample }: GridColumn, list: boolean | undefined): string | undefined => {
    const lists = numberLists(heading, sample);
    const hasOnlyCommas = (): boolean =>
      !sample.some((cell) => cell.includes(separator) || /[^\d ,]/.test(cell)) &&
      sample.some((cell) => cell.includes(","));
    if (list) return lists !== "no" || hasOnlyCommas() ? "," : separator;
    if (lists !== "maybe" || conventions.given.decimal || list === false) return undefined;
    throw invalid(
      `${grid.table.name}: in ${quote(heading)}, ${quote(sample.find((cell) => cell.includes(","))!)} could be a list or one number. ` +
        "Give the column list: true in a mapping, or pass --decimal.",
    );
  };
  // "Weight (kg)" and "Weight (lb)" would give one relation two answers.
  const all = [...plan.asked.values()];
  const labelOf = ({ heading }: GridColumn, { relation, unit = "" }: ColumnMapping): string => {
    const alike = all.filter((each) => each.relation === relation);
    if (unit && alike.some((each) => (each.unit ?? "") !== unit)) return `${relation} in ${unit}`;
    // So would "Price" and "Variant Price", which are cleaned into the same words.
    const { name } = splitHeading(heading);
    return alike.length > 1 && relation === headingWords(name) ? relationLabel(name).toLowerCase() : relation!;
  };
  checkScale(grid, plan);
  return [...plan.asked].map(
    ([column, mapping]) =>
      new Attribute(column, mapping, tidy(labelOf(column, mapping)), separatorOf(column, mapping.list), {
        conventions,
        rows,
        job,
      }),
  );
}
