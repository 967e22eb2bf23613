// The nested JSON that APIs give, as flat records in one or more tables.

import { groupBy } from "../../../libs/collections.ts";
import { isObject, type JsonObject } from "../../../libs/text/json.ts";
import { capitalise } from "../../../libs/text/prose.ts";
import { PATH_JOINER } from "./tables/header-rows.ts";
import { namesRows } from "./tables/naming-headings.ts";
import { isVariant, singularOf } from "./tables/shapes/signs.ts";

/** What an API says about its response in text, beside the records. */
const ABOUT_RESPONSE =
  /^[@_]|^(status|object|kind|message|version|url|currency|locale|language)$|next|prev|cursor|token|request|time|date|At$|_at$/;
/** Keys that only wrap a record, or some of its fields. */
const WRAPPER = /^(attributes|fields|node|properties|specs?|specifications?|details|_source)$/;
/** Keys that only wrap a list. */
const LIST_WRAPPER = /^(data|edges|nodes|items|results?|records|hits|values?|_embedded)$/;
const NOT_RECORDS = /^_?(meta(data)?|links|errors?|warnings|pagination|paging|pageInfo|facets|images?|media|photos)$/;

const MANY_RECORDS = 20;

/** One row of one table. */
export interface Flat {
  /** The key of the list that held it. Empty at the top of a file. */
  table: string;
  fields: JsonObject;
  /** The fields that name the record that it was nested in. */
  parent: string[];
}

const isRecordList = (value: unknown): value is JsonObject[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);

/** `{"basic": {…}, "pro": {…}}` as records that are named by their keys. */
function keyedRecords(object: JsonObject): JsonObject[] | undefined {
  const values = Object.values(object);
  if (values.length < 2 || !values.every(isObject)) return undefined;
  const keys =
    values.length < MANY_RECORDS
      ? Object.keys(values[0]!)
      : new Set(values.slice(0, MANY_RECORDS).flatMap(Object.keys));
  const shared = [...keys].filter((key) => values.filter((value) => key in value).length > 0.9 * values.length);
  // Among many records, each may have fields that the others lack.
  if (shared.length === 0 || (values.length < MANY_RECORDS && 2 * shared.length < [...keys].length)) return undefined;
  return Object.entries(object).map(([name, value]) => ({ name, ...(value as JsonObject) }));
}

/** The lists inside a response such as `{"meta": {…}, "data": [{…}]}`, by their keys. */
function listsIn(object: JsonObject, title: string): [string, JsonObject[]][] {
  const fields = Object.entries(object);
  if (
    fields.some(
      ([field, value]) =>
        typeof value !== "object" && (namesRows(field) || (typeof value === "string" && !ABOUT_RESPONSE.test(field))),
    )
  )
    return [];
  const keyed = keyedRecords(object);
  if (keyed && (keyed.length >= MANY_RECORDS || !fields.some(([field]) => NOT_RECORDS.test(field))))
    return [[title, keyed]];
  return fields.flatMap(([field, value]): [string, JsonObject[]][] => {
    const inner = LIST_WRAPPER.test(field) ? title : field;
    if (NOT_RECORDS.test(field)) return [];
    if (isRecordList(value)) return [[inner, value]];
    if (!isObject(value)) return [];
    const lists = listsIn(value, inner);
    return lists.length === 0 && Object.keys(value).some(namesRows) ? [[inner, [value]]] : lists;
  });
}

/** `{"amount": 129, "currency": "USD"}` or `{"value": 3.2, "unit": "kg"}`. */
function measureOf(value: unknown): { number: unknown; unit: string } | undefined {
  if (!isObject(value) || Object.keys(value).length !== 2) return undefined;
  const [number, unit] = [value.amount ?? value.value, value.currency ?? value.currencyCode ?? value.unit];
  return number !== undefined && typeof number !== "object" && typeof unit === "string" ? { number, unit } : undefined;
}

/** `{"name": "Colour", "value": "red"}`. */
function pairOf(value: JsonObject): [string, unknown] | undefined {
  const [name, held] = [value.name ?? value.key ?? value.label, value.value ?? value.option];
  const isPair =
    typeof name === "string" &&
    held !== undefined &&
    Object.keys(value).every((key) => /^(name|key|label|value|option|id|unit)$/.test(key));
  return isPair ? [typeof value.unit === "string" ? `${name} (${value.unit})` : name, held] : undefined;
}

/** A value without the objects that only wrap it, as in `{"edges": [{"node": {…}}]}`. */
function unwrapped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unwrapped);
  if (!isObject(value)) return value;
  if (isObject(value.node)) return value.node;
  const [key, ...others] = Object.keys(value).filter((each) => !NOT_RECORDS.test(each) && each !== "totalCount");
  return key && others.length === 0 && LIST_WRAPPER.test(key) && typeof value[key] === "object"
    ? unwrapped(value[key])
    : value;
}

const nameIn = (object: JsonObject): unknown => object.name ?? object.title ?? object.label;
const saysMore = (object: JsonObject): boolean =>
  Object.keys(object).some((key) => !/^(name|title|label|id|slug|url|href|code|type)$/.test(key));

/** Each field under its whole path. An object with a name stands for it. Lists of records go to `nested`. */
function fieldsOf(object: JsonObject, path: string, nested: [string, JsonObject[]][]): [string, unknown][] {
  return Object.entries(object).flatMap(([key, wrapped]): [string, unknown][] => {
    const field = path + key;
    const value = unwrapped(wrapped);
    if (!value || typeof value !== "object") return [[field, value]];
    if (NOT_RECORDS.test(key)) return [];
    const measures = [value].flat().map(measureOf);
    // Each unit has a column, so that a price in USD and one in EUR are not two answers to one question.
    if (measures.length > 0 && measures.every((each) => each !== undefined))
      return [...groupBy(measures, ({ unit }) => unit)].map(([unit, all]) => [
        `${field} (${unit})`,
        all.map(({ number }) => number),
      ]);
    if (isRecordList(value)) {
      const pairs = value.map(pairOf);
      const isWrapper = WRAPPER.test(key) || /options$/i.test(key);
      if (pairs.every((pair) => pair !== undefined))
        return fieldsOf(Object.fromEntries(pairs), isWrapper ? path : field + PATH_JOINER, nested);
      if (!value.some(saysMore)) return [[field, value]];
      nested.push([field, value]);
      return [];
    }
    if (!isObject(value)) return [[field, value]];
    // A wrapper's field keeps its path if the record has one of that name too.
    if (WRAPPER.test(key) && !Object.keys(value).some((each) => each !== key && each in object))
      return fieldsOf(value, path, nested);
    return nameIn(value) === undefined && saysMore(value)
      ? fieldsOf(value, field + PATH_JOINER, nested)
      : [[field, value]];
  });
}

function flatten(record: JsonObject, table: string, thing: string, above: JsonObject): Flat[] {
  const parent = Object.keys(above);
  const isFlat = !Object.values(record).some((value) => value && typeof value === "object");
  // The fields of a triple keep their names.
  if ((isFlat && parent.length === 0) || "relation" in record || "predicate" in record)
    return [{ table, fields: record, parent }];
  const nested: [string, JsonObject[]][] = [];
  const own = fieldsOf(record, "", nested).map(([field, value]): [string, unknown] => [
    Object.hasOwn(above, field) ? `own ${field}` : field,
    value,
  ]);
  const fields: JsonObject = { ...above, ...Object.fromEntries(own) };
  const [field, text] = own.find(([key, value]) => typeof value === "string" && !/id$|^sku$/i.test(key)) ?? [];
  const heading = singularOf(thing) || (nameIn(fields) === undefined && field) || "item";
  const below = { ...(isVariant(thing) && above), [capitalise(heading)]: nameIn(fields) ?? text ?? "" };
  return [
    { table, fields, parent },
    ...nested.flatMap(([key, records]) =>
      records.flatMap((each) => flatten(each, `${table} ${key}`.trim(), key, below)),
    ),
  ];
}

/** The rows in one JSON value of a file. */
export function rowsIn(object: JsonObject): Flat[] {
  const lists = listsIn(object, "");
  if (lists.length === 0) return flatten(object, "", "", {});
  return lists.flatMap(([table, records]) =>
    records.flatMap((record) => flatten(unwrapped(record) as JsonObject, table, table, {})),
  );
}
