// A table with one fact in each row.
import { getOrAdd } from "../../../../libs/collections.ts";
import type { Literal } from "../../graph/content.ts";
import { relationLabel } from "../../graph/labels.ts";
import { textLiteral } from "../../graph/literal.ts";
import type { ImportJob } from "../job.ts";
import { Column, Conventions, mayBeValue } from "./column.ts";
import { DatedTriples } from "./dated-triples.ts";
import { QUALIFIER_HEADINGS, qualifiersOf, seeQualifiers } from "./qualifier-columns.ts";
import { readDate } from "./spelling.ts";
import { type Columns, cellNamer, eachRow, rereadable, type StoredNumber, surveying, type Table } from "./table.ts";
import { UsualSpelling } from "./usual.ts";

export const SUBJECT = "subjectid head headentity source from entity entity1 node1 subj s h".split(" ");
export const RELATION = "relationid predicate relationship property attribute edge rel pred p r".split(" ");
const OBJECT = "objectid tail tailentity target to value entity2 node2 obj o t".split(" ");

export const TRIPLES = {
  headings: { subject: SUBJECT, relation: RELATION, object: OBJECT, unit: ["units"], ...QUALIFIER_HEADINGS },
  required: ["subject", "relation", "object"],
} as const;

export type TripleColumns = Columns<keyof typeof TRIPLES.headings>;

/** What the objects of one relation are like. */
interface Objects {
  column: Column;
  /** A sample of the objects that could be numbers or dates. */
  sample: string[];
  areIds?: boolean;
}

const SAMPLE = 100;

function objectOf(
  text: string,
  unit: string,
  objects: Objects,
  subjects: Set<string>,
  stored?: StoredNumber,
): string | Literal {
  if (/^".+"$/.test(text)) return textLiteral(text.slice(1, -1).trim() || text);
  if (!mayBeValue(text)) return text;
  const { column, sample } = objects;
  objects.areIds ??= 2 * sample.filter((each) => subjects.has(each)).length > sample.length;
  if (objects.areIds) return text;
  const { kind } = column;
  if (kind === "text") return textLiteral(text);
  const date = kind === "date" || readDate(text) ? column.date(text) : undefined;
  // If most objects are names, a bare number is a name too, as with the album 1989.
  const named = kind === "entity" && !unit && /^\d+$/.test(text);
  return date ?? (named ? undefined : column.quantity(text, unit, stored)) ?? text;
}

/** With `objectsAreIds`, as in a folder that describes its entities, no object is taken for a literal. */
export async function readTriples(
  source: Table,
  columns: TripleColumns,
  job: ImportJob,
  objectsAreIds: boolean,
): Promise<void> {
  const conventions = new Conventions(job.options, source, job.notes);
  const dates = new Column("date", conventions);
  const byRelation = new Map<string, Objects>();
  const objectsOf = (relation: string): Objects =>
    getOrAdd(byRelation, relation, () => ({ column: new Column(relationLabel(relation), conventions), sample: [] }));
  const subjects = new Set<string>();
  const relations = new UsualSpelling();
  const dated = new DatedTriples();
  const objectPlace = new Map(columns.places).get("object")!;
  const hasDates = columns.places.some(([column, place]) => place >= 0 && ["start", "end", "time"].includes(column));
  const isSurveyed = !objectsAreIds || hasDates;
  const table = isSurveyed ? rereadable(source) : source;
  const whole = cellNamer(columns, TRIPLES.required);
  const objectOptional = cellNamer(columns, ["subject", "relation"]);

  if (isSurveyed) {
    await eachRow(table, columns, surveying(), (raw) => {
      const cells = whole(raw);
      seeQualifiers(cells, dates);
      if (objectsAreIds) return;
      relations.see(cells.relation);
      const { column, sample } = objectsOf(cells.relation);
      column.see(cells.object);
      if (sample.length < SAMPLE && mayBeValue(cells.object)) sample.push(cells.object);
      if (mayBeValue(cells.subject)) subjects.add(cells.subject);
    });
  }
  const rows = await eachRow(table, columns, job, (raw, line, numbers) => {
    const cells = objectOptional(raw);
    const { subject, object, unit } = cells;
    const relation = relations.of(cells.relation);
    if (!object && (table.sparse || raw.length >= columns.width))
      return job.builder.skipValue(subject, relation, "blank value");
    if (!object) whole(raw);
    const value = objectsAreIds
      ? object
      : objectOf(object, unit, objectsOf(relation), subjects, numbers?.get(objectPlace));
    const placeholders = objectsAreIds ? undefined : objectsOf(relation).column.placeholders;
    if (placeholders?.isNoDate(object) || (typeof value !== "string" && placeholders?.has(value)))
      return job.builder.skipValue(subject, relation, "placeholder");
    const qualifiers = qualifiersOf(cells, dates);
    const evidence = objectsAreIds ? undefined : { ...table.origin(line), quote: "" };
    if (hasDates && (qualifiers || !objectsAreIds)) dated.add({ subject, relation, value, qualifiers, evidence });
    else job.builder.addFact(subject, relation, value, qualifiers, evidence);
  });
  dated.addTo(job.builder, !objectsAreIds);
  job.count("rows of triples", rows);
}
