// JSON files: Wikidata's entities, our own export, SPARQL results, or records that are read as the rows of a table.
import { invalid, quote } from "../../../libs/errors.ts";
import { isObject, type JsonObject } from "../../../libs/text/json.ts";
import { type JsonRecord, readRecords } from "../../../libs/text/records.ts";
import type { Source } from "../../../libs/text/source.ts";
import { EXPORT_MARK } from "../graph/export.ts";
import { readExport } from "./exported.ts";
import { BadValue, type Intake } from "./intake.ts";
import { flattened, recordsIn } from "./json-nesting.ts";
import { rowsOf, tripleOf } from "./rdf/results.ts";
import { rdfTriplesOf } from "./rdf/triples.ts";
import { readFacts } from "./tables/layout.ts";
import { placesIn, type RawRow, surveying, type Table } from "./tables/table.ts";
import { TRIPLES } from "./tables/triples.ts";
import { addEntity, isEntity } from "./wikibase/json.ts";

const MAX_FIELDS = 2000;

/** Calls `read` with each object of the file, and yields after each batch. */
async function* walk(
  source: Source,
  intake: Intake,
  read: (object: JsonObject, line: number) => void,
): AsyncGenerator<void> {
  const batches = readRecords(source, {
    mend: "Write one object on each line.",
    onBad: ({ message }) => intake.bad(message),
  });
  for await (const records of batches) {
    for (const { line, value } of records) {
      intake.attempt(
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
  source: Source,
  intake: Intake,
  read: (object: JsonObject, line: number) => void,
): Promise<void> {
  for await (const _ of walk(source, intake, read));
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

async function recordTable(source: Source, intake: Intake): Promise<Table> {
  const seen = new Set<string>();
  await eachObject(source, intake, (object) => {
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
  return { name: source.name, headed: true, at: (line) => `${source.name}, line ${line || 1}`, rows };
}

function addResults(object: JsonObject, intake: Intake): void {
  const triples = rowsOf(object)?.map(tripleOf);
  if (!triples?.every((triple) => triple !== undefined)) {
    throw invalid(
      "these are results of a SPARQL query, which do not say what relations hold or whether they list every value. " +
        "Select ?s ?p ?o, or import from the endpoint with --wikidata or --source.",
    );
  }
  for (const triple of triples) rdfTriplesOf(intake).add(triple);
  rdfTriplesOf(intake).endDocument();
}

async function firstRecord(source: Source): Promise<JsonRecord | undefined> {
  for await (const [record] of readRecords(source, { mend: "", onBad: () => {} })) if (record) return record;
  return undefined;
}

export async function readJson(source: Source, intake: Intake): Promise<void> {
  const record = await firstRecord(source);
  const first = isObject(record?.value) ? record.value : {};
  const refuse = (cause: string): Error => invalid(`${source.name}, line ${record?.line}: ${cause}`);
  if (EXPORT_MARK in first) return readExport(source.name, intake, (read) => eachObject(source, intake, read));
  if ("@context" in first || "@graph" in first) throw refuse("this is JSON-LD. Convert it to Turtle or N-Triples.");
  if (isObject(first.head) && isObject(first.results)) {
    try {
      return addResults(first, intake);
    } catch (error) {
      throw refuse((error as Error).message);
    }
  }
  if (isObject(first.entities) || isEntity(first)) {
    return eachObject(source, intake, (object) => {
      for (const entity of isObject(object.entities) ? Object.values(object.entities) : [object])
        addEntity(entity, intake);
    });
  }
  await readFacts(await recordTable(source, intake), intake);
}
