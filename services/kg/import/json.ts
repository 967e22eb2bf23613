// JSON files: Wikidata's entities, our own export, SPARQL results, or records that are read as the rows of a table.
import { invalid, quote } from "../../../libs/errors.ts";
import { isObject, type JsonObject } from "../../../libs/text/json.ts";
import { type JsonRecord, readRecords } from "../../../libs/text/records.ts";
import type { TextFile } from "../../../libs/text/source.ts";
import { EXPORT_MARK } from "../graph/export.ts";
import { readExport } from "./exported.ts";
import { BadValue, type ImportJob } from "./job.ts";
import { flattened, recordsIn } from "./json-nesting.ts";
import { rowsOf, tripleOf } from "./rdf/results.ts";
import { rdfTriplesOf } from "./rdf/triples.ts";
import { readFacts } from "./tables/layout.ts";
import { baseName, placesIn, type RawRow, surveying, type Table } from "./tables/table.ts";
import { TRIPLES } from "./tables/triples.ts";
import { addEntity, isEntity } from "./wikibase/json.ts";

const MAX_FIELDS = 2000;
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
    const scalar = isObject(item) ? (item.name ?? item.label ?? item.id ?? item) : (item ?? "");
    if (typeof scalar === "object")
      throw new BadValue(`${quote(field)} is nested. Make it a value or a list of values.`);
    if (Number.isInteger(scalar) && !Number.isSafeInteger(scalar) && Math.abs(scalar as number) < 1e21) {
      throw new BadValue(`${quote(field)} has more digits than a JSON number keeps. Put it in quotes.`);
    }
    return String(scalar);
  });
}

/** The fields of a triple keep their names. */
const rowsIn = (object: JsonObject): JsonObject[] =>
  recordsIn(object).map((record) => ("relation" in record || "predicate" in record ? record : flattened(record)));

async function recordTable(source: TextFile, job: ImportJob): Promise<Table> {
  const seen = new Set<string>();
  await eachObject(source, job, (object) => {
    const entries = rowsIn(object).flatMap(Object.entries);
    for (const [field, value] of entries) textsOf(field, value);
    for (const [field] of entries) seen.add(field);
    if (seen.size > MAX_FIELDS) throw invalid(`${source.name} has more than ${MAX_FIELDS} different fields. Split it.`);
  });
  const fields = [...seen];
  const places = new Map(placesIn(fields, TRIPLES));
  const objectPlace = TRIPLES.required.every((column) => places.get(column)! >= 0) ? places.get("object")! : -1;
  async function* rows(): AsyncGenerator<RawRow[]> {
    let batch: RawRow[] = [{ line: 0, cells: fields }];
    const add = (object: JsonObject, line: number): void => {
      const lists = fields.map((field) => textsOf(field, Object.hasOwn(object, field) ? object[field] : ""));
      const cells = lists.map((items) => items.join("|"));
      if (objectPlace < 0) batch.push({ line, cells });
      else for (const item of lists[objectPlace]!) batch.push({ line, cells: cells.with(objectPlace, item) });
    };
    const addAll = (object: JsonObject, line: number): void => {
      for (const record of rowsIn(object)) add(record, line);
    };
    for await (const _ of walk(source, surveying(), addAll)) {
      yield batch;
      batch = [];
    }
  }
  return {
    name: source.name,
    headed: true,
    origin: (line) => ({ file: baseName(source.name), place: `line ${line}` }),
    at: (line) => `${source.name}, line ${line || 1}`,
    rows,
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

export async function readJson(source: TextFile, job: ImportJob): Promise<void> {
  const record = await firstRecord(source);
  const first = isObject(record?.value) ? record.value : {};
  const refuse = (cause: string): Error => invalid(`${source.name}, line ${record?.line}: ${cause}`);
  if (EXPORT_MARK in first) return readExport(source.name, job, (read) => eachObject(source, job, read));
  if ("@context" in first || "@graph" in first) throw refuse("this is JSON-LD. Convert it to Turtle or N-Triples.");
  if (isObject(first.head) && isObject(first.results)) {
    try {
      return addResults(first, job);
    } catch (error) {
      throw refuse((error as Error).message);
    }
  }
  if (isObject(first.entities) || isEntity(first)) {
    return eachObject(source, job, (object) => {
      for (const entity of isObject(object.entities) ? Object.values(object.entities) : [object])
        addEntity(entity, job);
    });
  }
  await readFacts(await recordTable(source, job), job);
}
