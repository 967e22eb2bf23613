// JSON files: Wikidata's entities, our own export, SPARQL results, or records that are read as the rows of a table.
import { getOrAdd } from "../../../libs/collections.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import { isObject, type JsonObject } from "../../../libs/text/json.ts";
import { type JsonRecord, readRecords } from "../../../libs/text/records.ts";
import type { TextFile } from "../../../libs/text/source.ts";
import { EXPORT_MARK } from "../graph/export.ts";
import { readExport } from "./exported.ts";
import { BadValue, type ImportJob } from "./job.ts";
import { rowsIn } from "./json-nesting.ts";
import { rowsOf, tripleOf } from "./rdf/results.ts";
import { rdfTriplesOf } from "./rdf/triples.ts";
import {
  baseName,
  fileTitle,
  keeping,
  MAX_COLUMNS,
  placesIn,
  type RawRow,
  surveying,
  type Table,
} from "./tables/table.ts";
import { TRIPLES } from "./tables/triples.ts";
import { addEntity, isEntity } from "./wikibase/json.ts";

const MAX_LISTS = 50;
const MEND = "Write one object on each line, or one array of objects.";

/** Calls `read` with each object of the file, and yields after each batch. */
async function* walk(
  source: TextFile,
  job: ImportJob,
  read: (object: JsonObject, line: number) => void,
): AsyncGenerator<void> {
  const batches = readRecords(source, { mend: MEND, onBad: ({ message }) => job.bad(message) });
  for await (const records of batches) {
    for (const { line, value } of records) {
      job.attempt(
        () => `${source.name}, line ${line}`,
        () => {
          if (!isObject(value))
            throw new BadValue('expected an object, like {"subject": "…", "relation": "…", "object": "…"}.');
          read(value, line);
        },
      );
    }
    yield;
  }
}

async function eachObject(
  source: TextFile,
  job: ImportJob,
  read: (object: JsonObject, line: number) => void,
): Promise<void> {
  for await (const _ of walk(source, job, read));
}

/** The texts of a field. An object stands for its name or its id. */
function textsOf(field: string, value: unknown): string[] {
  return [value].flat().map((item) => {
    const scalar = isObject(item)
      ? (item.name ??
        item.title ??
        item.label ??
        item.id ??
        item.code ??
        item.slug ??
        item.type ??
        item.url ??
        item.href ??
        "")
      : (item ?? "");
    if (typeof scalar === "object")
      throw new BadValue(`${quote(field)} is nested. Make it a value or a list of values.`);
    if (Number.isInteger(scalar) && !Number.isSafeInteger(scalar) && Math.abs(scalar as number) < 1e21) {
      throw new BadValue(`${quote(field)} has more digits than a JSON number keeps. Put it in quotes.`);
    }
    return String(scalar);
  });
}

/** A table for each list of records in the file. */
async function recordTables(source: TextFile, job: ImportJob): Promise<Table[]> {
  const found = new Map<string, { fields: Set<string>; parent: string[] }>();
  await eachObject(source, job, (object) => {
    const rows = rowsIn(object);
    for (const { fields } of rows) for (const field in fields) textsOf(field, fields[field]);
    for (const { table, fields, parent } of rows) {
      const seen = getOrAdd(found, table, () => ({ fields: new Set(), parent })).fields;
      for (const field in fields) seen.add(field);
      if (seen.size > MAX_COLUMNS || found.size > MAX_LISTS)
        throw invalid(`${source.name} has more than ${MAX_COLUMNS} different fields or ${MAX_LISTS} lists. Split it.`);
    }
  });
  if (found.size === 0) throw invalid(`${source.name} is empty. It needs a header and rows.`);
  // Records that have only a name and a list are no table.
  const lists = [...found].filter(([, { fields }]) => fields.size > 1 || found.size === 1);
  return lists.map(([list, { fields, parent }]) => ({
    ...recordTable(source, list, [...fields]),
    ...(found.size > 1 && list && { name: `${source.name}, list ${quote(list)}` }),
    ...(parent.length > 0 && { parent }),
  }));
}

function recordTable(source: TextFile, list: string, fields: string[]): Table {
  const places = new Map(placesIn(fields, TRIPLES));
  const objectPlace = TRIPLES.required.every((column) => places.get(column)! >= 0) ? places.get("object")! : -1;
  const rows = keeping(async function* () {
    let batch: RawRow[] = [{ line: 0, cells: fields }];
    const add = (object: JsonObject, line: number): void => {
      const lists = fields.map((field) => textsOf(field, Object.hasOwn(object, field) ? object[field] : ""));
      const cells = lists.map((items) => items.join("|"));
      if (objectPlace < 0) batch.push({ line, cells });
      else for (const item of lists[objectPlace]!) batch.push({ line, cells: cells.with(objectPlace, item) });
    };
    const addAll = (object: JsonObject, line: number): void => {
      for (const row of rowsIn(object)) if (row.table === list) add(row.fields, line);
    };
    for await (const _ of walk(source, surveying(), addAll)) {
      yield batch;
      batch = [];
    }
  });
  return {
    ...{ name: source.name, title: list || fileTitle(source.name), headed: true, unordered: true, rows },
    at: (line) => `${source.name}, line ${line || 1}`,
    origin: (line) => ({ file: baseName(source.name), place: list ? `list ${list}` : `line ${line}` }),
  };
}

function addResults(object: JsonObject, job: ImportJob): void {
  const triples = rowsOf(object)?.map(tripleOf);
  if (!triples?.every((triple) => triple !== undefined)) {
    throw invalid(
      "these are results of a SPARQL query, which do not say what relations hold or whether they list every value. " +
        "Select ?s ?p ?o, or import from the endpoint with --wikidata or --source.",
    );
  }
  for (const triple of triples) rdfTriplesOf(job).add(triple);
  rdfTriplesOf(job).endDocument();
}

async function firstRecord(source: TextFile): Promise<JsonRecord | undefined> {
  for await (const [record] of readRecords(source, { mend: MEND, onBad: () => {} })) if (record) return record;
  return undefined;
}

/** Reads a file of facts, or resolves to the tables of its records. */
export async function readJson(source: TextFile, job: ImportJob): Promise<Table[]> {
  const record = await firstRecord(source);
  const first = isObject(record?.value) ? record.value : {};
  const refuse = (cause: string): Error => invalid(`${source.name}, line ${record?.line}: ${cause}`);
  if (EXPORT_MARK in first) await readExport(source.name, job, (read) => eachObject(source, job, read));
  else if ("@context" in first || "@graph" in first)
    throw refuse("this is JSON-LD. Convert it to Turtle or N-Triples.");
  else if (isObject(first.head) && isObject(first.results)) {
    try {
      addResults(first, job);
    } catch (error) {
      throw refuse((error as Error).message);
    }
  } else if (isObject(first.entities) || isEntity(first)) {
    await eachObject(source, job, (object) => {
      for (const entity of isObject(object.entities) ? Object.values(object.entities) : [object])
        addEntity(entity, job);
    });
  } else return recordTables(source, job);
  return [];
}
