// The tables of a graph folder, other than its triples.
import { getOrAdd } from "../../../../libs/collections.ts";
import { invalid, messageOf, quote } from "../../../../libs/errors.ts";
import type { GraphTable } from "../../../../libs/graph-files.ts";
import type { GraphBuilder } from "../../graph/builder.ts";
import type { Literal } from "../../graph/content.ts";
import { entityLabel, isIdentifier } from "../../graph/labels.ts";
import { quantityLiteral, textLiteral } from "../../graph/literal.ts";
import { parseCriteria } from "../../topics/criteria.ts";
import { BadValue, type ImportJob } from "../job.ts";
import { Column, Conventions } from "./column.ts";
import { QUALIFIER_HEADINGS, qualifiersOf, seeQualifiers } from "./qualifier-columns.ts";
import {
  type Columns,
  cellNamer,
  eachRow,
  findColumns,
  headOf,
  type Layout,
  rereadable,
  surveying,
  type Table,
} from "./table.ts";
import { RELATION, SUBJECT } from "./triples.ts";

const NAMED = { id: ["identifier", "key", "qid"], label: ["name", "title"], description: ["desc"] };

/** Resolves to the number of rows. */
type Reader = (table: Table, job: ImportJob) => Promise<number>;

async function columnsOf<Name extends string>(table: Table, layout: Layout<Name>): Promise<Columns<Name>> {
  const head = await headOf(table);
  const columns = findColumns(head, layout);
  if (columns) return columns;
  throw invalid(`${table.at(head[0]?.line ?? 1)}: no header names the columns ${layout.required.join(", ")}. Add one.`);
}

function reader<Name extends string>(
  layout: Layout<Name>,
  add: (cells: Record<Name, string>, builder: GraphBuilder, has: (column: Name) => boolean) => void,
): Reader {
  return async (table, job) => {
    const columns = await columnsOf(table, layout);
    const has = (name: Name): boolean => columns.places.some(([column, place]) => column === name && place >= 0);
    const named = cellNamer(columns, layout.required);
    return eachRow(table, columns, job, (cells) => add(named(cells), job.builder, has));
  };
}

const list = (cell: string): string[] =>
  cell
    .split("|")
    .map((item) => item.trim())
    .filter(Boolean);

function flag(cell: string): boolean | undefined {
  if (!/^(yes|true|y|1|no|false|n|0|)$/i.test(cell)) throw new BadValue(`${quote(cell)} must be yes, no or blank.`);
  return cell ? /^[yt1]/i.test(cell) : undefined;
}

const LITERALS = {
  headings: {
    ...{ subject: SUBJECT, relation: RELATION, kind: ["type", "datatype"], value: ["object"] },
    ...{ precision: [], unit: [], unitLabel: [], lower: [], upper: [], ...QUALIFIER_HEADINGS },
  },
  required: ["subject", "relation", "kind", "value"],
} as const;

const kindOf = (cell: string): string => cell.toLowerCase().replace(/@.*/, "");
const isText = (kind: string): boolean => kind === "string" || kind === "text";

function literalOf(cells: Record<keyof typeof LITERALS.headings, string>, column: Column): Literal {
  const { value } = cells;
  const kind = kindOf(cells.kind);
  if (isText(kind)) return textLiteral(value);
  if (kind === "time" || kind === "date") {
    const precision = cells.precision ? Number(cells.precision.replace(",", ".")) : undefined;
    if (precision !== undefined && !(Number.isInteger(precision) && precision >= 0 && precision <= 14)) {
      throw new BadValue("the precision must be 11 (day), 10 (month) or 9 (year).");
    }
    const date = column.date(value, precision);
    if (!date) throw new BadValue(`${quote(value)} is not a date. Write it as 1969-07-20.`);
    return date;
  }
  if (kind === "quantity" || kind === "number") {
    const [amount = "", lower, upper] = [value, cells.lower, cells.upper].map((text) => column.number(text));
    const quantity = quantityLiteral(amount, cells.unitLabel || cells.unit, lower, upper);
    if (!quantity) throw new BadValue(`${quote(value)} is not a number. Write it as 1234.5.`);
    return quantity;
  }
  throw new BadValue(`the kind must be time, quantity or string, not ${quote(cells.kind)}.`);
}

async function readLiterals(source: Table, job: ImportJob): Promise<number> {
  const table = rereadable(source);
  const columns = await columnsOf(table, LITERALS);
  const named = cellNamer(columns, LITERALS.required);
  const conventions = new Conventions(job.options, table, job.notes);
  const dates = new Column("date", conventions);
  const nameOf = (relation: string): string => job.builder.relationLabelOf(relation);
  const byRelation = new Map<string, Column>();
  const columnOf = (relation: string): Column =>
    getOrAdd(byRelation, relation, () => new Column(nameOf(relation), conventions));
  await eachRow(table, columns, surveying(), (raw) => {
    const cells = named(raw);
    if (!isText(kindOf(cells.kind))) columnOf(cells.relation).see(cells.value);
    seeQualifiers(cells, dates);
  });
  return eachRow(table, columns, job, (raw) => {
    const cells = named(raw);
    const column = columnOf(cells.relation);
    const skip = (): void => job.builder.skipValue(cells.subject, cells.relation, "placeholder");
    // With a year's precision, 0001-01-01 is the year 1.
    const isExact = !isText(kindOf(cells.kind)) && !/^(\d|10)$/.test(cells.precision) && !cells.lower && !cells.upper;
    if (isExact && column.placeholders.isNoDate(cells.value)) return skip();
    const literal = literalOf(cells, column);
    // A relation without a name may well be one that goes below zero.
    const mayBeSigned = literal.kind === "quantity" && literal.value === "-1" && !nameOf(cells.relation);
    if (isExact && !mayBeSigned && column.placeholders.has(literal)) return skip();
    job.builder.addFact(cells.subject, cells.relation, literal, qualifiersOf(cells, dates));
  });
}

export const FOLDER_READERS: Record<Exclude<GraphTable, "triples">, Reader> = {
  literals: readLiterals,
  entities: reader(
    { headings: { ...NAMED, aliases: ["alias"], types: ["type"] }, required: ["id"] },
    ({ id, label, description, aliases, types }, builder, has) =>
      builder.describeEntity({
        ...{ id, description, aliases: list(aliases), types: list(types) },
        label: !has("label") || (label === id && isIdentifier(id)) ? entityLabel(id) : label,
      }),
  ),
  relations: reader({ headings: { ...NAMED, complete: [], identifying: [] }, required: ["id"] }, (cells, builder) =>
    builder.describeRelation({
      ...cells,
      complete: flag(cells.complete) ?? false,
      identifying: flag(cells.identifying),
    }),
  ),
  types: reader({ headings: NAMED, required: ["id"] }, (cells, builder) => builder.describeType(cells)),
  topics: reader(
    { headings: { name: ["topic"], domain: [], criteria: [] }, required: ["name", "criteria"] },
    (topic, builder) => {
      try {
        parseCriteria(topic.criteria);
      } catch (error) {
        throw new BadValue(messageOf(error));
      }
      builder.addTopic(topic);
    },
  ),
};
