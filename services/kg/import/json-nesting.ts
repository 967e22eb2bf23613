// The nested JSON that APIs give, as flat records.
import { groupBy } from "../../../libs/collections.ts";
import { isObject, type JsonObject } from "../../../libs/text/json.ts";
import { namesRows } from "./tables/guess.ts";
import { PATH_JOINER } from "./tables/header-rows.ts";

/** What an API says about its response in text, beside the records. */
const ABOUT_RESPONSE =
  /^[@_]|^(status|object|kind|message|version|url)$|next|prev|cursor|token|request|time|date|At$|_at$/;

/** The records inside a response such as `{"meta": {…}, "data": [{…}]}`, or else the object itself. */
export function recordsIn(object: JsonObject): JsonObject[] {
  const fields = Object.entries(object);
  if (fields.some(([field, value]) => namesRows(field) || (typeof value === "string" && !ABOUT_RESPONSE.test(field))))
    return [object];
  const lists = fields.flatMap(([, value]) => {
    const records = isObject(value) ? recordsIn(value) : value;
    const isList = Array.isArray(records) && records.length > 0 && records[0] !== value && records.every(isObject);
    return isList ? [records as JsonObject[]] : [];
  });
  return lists.length === 1 ? lists[0]! : [object];
}

/** `{"amount": 129, "currency": "USD"}` or `{"value": 3.2, "unit": "kg"}`. */
function measureOf(value: unknown): { number: unknown; unit: string } | undefined {
  if (!isObject(value) || Object.keys(value).length !== 2) return undefined;
  const [number, unit] = [value.amount ?? value.value, value.currency ?? value.unit];
  return number !== undefined && typeof number !== "object" && typeof unit === "string" ? { number, unit } : undefined;
}

/** Each field under its whole path. Objects with a name or an id stand for it, and are left as they are. */
function fieldsOf(object: JsonObject, path: string): [string, unknown][] {
  return Object.entries(object).flatMap(([key, value]): [string, unknown][] => {
    const field = path + key;
    if (!value || typeof value !== "object") return [[field, value]];
    const measures = [value].flat().map(measureOf);
    // Each unit has a column, so that a price in USD and one in EUR are not two answers to one question.
    if (measures.length > 0 && measures.every((each) => each !== undefined))
      return [...groupBy(measures, ({ unit }) => unit)].map(([unit, all]) => [
        `${field} (${unit})`,
        all.map(({ number }) => number),
      ]);
    const isPlain = isObject(value) && (value.name ?? value.label ?? value.id) === undefined;
    return isPlain ? fieldsOf(value, field + PATH_JOINER) : [[field, value]];
  });
}

export const flattened = (object: JsonObject): JsonObject =>
  Object.values(object).some((value) => value && typeof value === "object")
    ? Object.fromEntries(fieldsOf(object, ""))
    : object;
