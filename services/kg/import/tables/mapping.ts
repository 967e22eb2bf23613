// How a wide table becomes facts, as a YAML file that people edit.

import { Document, isSeq, visit } from "yaml";
import * as z from "zod";
import { invalid, quote } from "../../../../libs/errors.ts";
import { MAX_MAPPING_CHARS } from "../../../../libs/graph-files.ts";
import { parseYaml } from "../../../../libs/text/yaml.ts";
import { among, columnsNamedIn } from "../privacy/screen.ts";
import { KINDS } from "./kinds.ts";
import { SHAPE_NAMES } from "./shapes/names.ts";
import { DATE_ORDERS, DECIMALS } from "./spelling.ts";

const text = z.string("must be text");
const texts = z.preprocess((value) => [value].flat().filter(Boolean), z.array(text));
const flag = z.stringbool("must be true or false");
const choice = <const T extends string>(words: readonly [T, ...T[]]): z.ZodType<T> =>
  z.preprocess((value) => String(value).toLowerCase(), z.enum(words, `must be one of ${words.join(", ")}`));

/** Reads `List_Separator` as `list-separator`, and a key with no value as absent. */
const tidyKeys = (value: unknown): unknown =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(
        Object.entries(value)
          .filter(([, each]) => each !== "")
          .map(([key, each]) => [key.replace(/(?<=[a-z])(?=[A-Z])|[_ ]/g, "-").toLowerCase(), each]),
      )
    : value || {};

const MAX_WORDING_CHARS = 500;
const MAX_WEIGHT = 1000;

/** A question's template. Any other placeholder would give its answer away. */
const template = (...needed: string[]): z.ZodType<string> =>
  text
    .max(MAX_WORDING_CHARS, `may have at most ${MAX_WORDING_CHARS} characters`)
    .refine(
      (value) => [...new Set(value.match(/\{[^{}]*\}/g))].sort().join() === needed.toSorted().join(),
      `must hold ${needed.join(" and ")} and no other placeholder`,
    );

/** One text stands for the question that asks for the value. */
const wording = z.preprocess(
  (value) => (typeof value === "string" ? { object: value } : tidyKeys(value)),
  z
    .strictObject({
      "yes-no": template("{subject}", "{object}"),
      object: template("{subject}"),
      subject: template("{object}"),
      phrase: template("{subject}"),
    })
    .partial(),
);

const WEIGHT_RANGE = `must be a number above 0 and at most ${MAX_WEIGHT}`;
const weight = z.coerce.number(WEIGHT_RANGE).positive(WEIGHT_RANGE).max(MAX_WEIGHT, WEIGHT_RANGE);

const columnSchema = z.preprocess(
  tidyKeys,
  z
    .strictObject({
      ...{ relation: text, kind: choice(KINDS), unit: text, list: flag, complete: flag },
      ...{ weight, critical: flag, wording },
    })
    .partial(),
);

const headings = z.union([text, z.array(text).min(1)], "must be a heading or a list of headings");

const tableFields = {
  key: headings,
  name: headings,
  aliases: texts,
  description: text,
  type: text,
  complete: flag,
  shape: z.preprocess((value) => [value].flat(), z.array(choice(SHAPE_NAMES))),
  /** What the figures are, under headings that are only regions, sizes or years. */
  measure: text,
  "valid-from": text,
  "valid-until": text,
  "list-separator": text,
  decimal: choice(DECIMALS),
  "date-order": choice(DATE_ORDERS),
  "leave-out": texts,
  send: texts,
  guessed: texts,
  columns: z.record(z.string(), columnSchema, "must be a map of headings"),
};

const tableSchema = z.preprocess(tidyKeys, z.strictObject({ ...tableFields, skip: flag }).partial());

const mappingSchema = z.preprocess(
  tidyKeys,
  z
    .strictObject({
      /** Whose documents these are. */
      company: text,
      sheet: text,
      ...tableFields,
      tables: z.record(z.string(), tableSchema, "must be a map of the names of sheets or files"),
    })
    .partial(),
);

export type Mapping = z.output<typeof mappingSchema>;
export type TableMapping = z.output<typeof tableSchema>;
export type ColumnMapping = z.output<typeof columnSchema>;

/** Opens every guess, including those saved before guesses had a `guessed` list. */
const GUESS_COMMENT = " How the table becomes facts. Edit it, then import again with --mapping.";

function asGuess(mapping: Mapping & TableMapping): Mapping {
  if (mapping.skip) return mapping;
  if (!mapping.tables)
    return { ...mapping, guessed: [...new Set(columnsNamedIn({ ...mapping, send: [], guessed: [] }))] };
  const tables = Object.entries(mapping.tables).map(([title, table]) => [title, asGuess(table)]);
  return { ...mapping, tables: Object.fromEntries(tables) };
}

export function parseMapping({ name, text }: { name: string; text: string }): Mapping {
  if (text.length > MAX_MAPPING_CHARS) throw invalid(`${name} is longer than ${MAX_MAPPING_CHARS} characters.`);
  // Read every scalar as text, so that the heading 007 does not become the number 7.
  const { document, at, toJS } = parseYaml(name, text, "failsafe");
  const parsed = mappingSchema.safeParse(toJS());
  if (parsed.success) {
    const mapping = parsed.data;
    const both = [mapping, ...Object.values(mapping.tables ?? {})]
      .map((each) => each.send?.find(among(each["leave-out"])))
      .find(Boolean);
    if (both) throw invalid(`${name}: ${quote(both)} is under both send and leave-out. Remove it from one.`);
    return text.includes(GUESS_COMMENT) && !mapping.guessed && !mapping.tables ? asGuess(mapping) : mapping;
  }
  const issue = parsed.error.issues[0]!;
  const unknown = issue.code === "unrecognized_keys";
  const path = unknown ? [...issue.path, issue.keys[0]!] : issue.path;
  const cause = unknown ? "is not a key of a mapping. Check its spelling" : issue.message;
  throw invalid(`${at(document.getIn(path, true))}: ${path.join(".") || "the mapping"} ${cause}.`);
}

export function mappingText(mapping: Mapping): string {
  const document = new Document(asGuess(mapping));
  visit(document, {
    Pair(_, { key, value }) {
      if (isSeq(value) && ["guessed", "shape"].includes(String(key))) value.flow = true;
    },
  });
  document.commentBefore = [
    GUESS_COMMENT,
    ' Columns go by their headings. name may be a pattern, such as "{Size} {Drink}[ with {Milk}]".',
    " type says what a row is. Add complete: false if the table does not list all of them.",
    ` A column has a relation, a kind (${KINDS.join(", ")}) and a weight, which says how often it is asked.`,
    " It may have a unit, list: true, complete: false, critical: true, and a wording such as: What does {subject} cost?",
    " To ask a column that is left out, move it from leave-out to a list named send.",
    " guessed lists the columns that were written here for you. They are left out if they come to look private.",
  ].join("\n");
  return document.toString();
}
