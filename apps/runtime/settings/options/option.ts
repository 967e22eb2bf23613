import * as z from "zod";
import { PROJECT_PATTERN, PROJECT_RULE } from "../../../../libs/domain/project.ts";
import type { Words } from "../../../../libs/domain/words.ts";
import { written } from "./form.ts";

export interface Option {
  /** The flag's argument. A switch has none. */
  value?: string;
  /** May end in "(default: …)", which the reference shows separately. */
  help: string;
  schema: z.ZodType;
  repeatable?: boolean;
  /** Whether the value is a path, which a config file gives relative to its own folder. */
  path?: boolean;
}

export const text = written(
  { kind: "text", called: "text" },
  z.union([z.string().trim(), z.number().transform(String)], "must be text").pipe(z.string().min(1, "is empty")),
);

/** Text whose format is documented here but validated later. */
export const shaped = (called: string, pattern: RegExp): z.ZodType<string> =>
  written({ kind: "text", called, pattern }, text);

export const matching = (called: string, pattern: RegExp, error: string): z.ZodType<string> =>
  written({ kind: "text", called, pattern }, text.pipe(z.string().regex(pattern, error)));

/** Flags are strings, and people quote numbers in YAML and write decimal commas. */
const numeric = (value: unknown): unknown =>
  typeof value === "string" && value.trim() ? Number(value.replace(/^0,/, "0.")) : value;

export function whole(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  const schema = z.preprocess(numeric, z.int(error).min(min, error).max(max, error));
  return written({ kind: "number", whole: true, min, max }, schema);
}

export function decimal(min: number, max: number): z.ZodType<number> {
  const error = `must be a number from ${min} to ${max}`;
  const schema = z.preprocess(numeric, z.number(error).min(min, error).max(max, error));
  return written({ kind: "number", whole: false, min, max }, schema);
}

export const flag = written({ kind: "switch" }, z.union([z.boolean(), z.stringbool()], "must be true or false"));

export const many = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  written(
    { kind: "list", item, commas: false },
    z.preprocess((value) => [value].flat(), z.array(item)),
  );

export const commaList = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  written(
    { kind: "list", item, commas: true },
    z.preprocess(
      (value) => [value].flat().flatMap((each) => (typeof each === "string" ? each.trim().split(/\s*,\s*/) : each)),
      z.array(item).min(1, "is empty"),
    ),
  );

export const word = <E extends number>(words: Words<E>, others = ""): z.ZodType<E> =>
  written(
    { kind: "word", words: words.values.map(words.word) },
    z.preprocess(
      (value) => words.parse(String(value)),
      z.custom<E>((value) => value !== undefined, `must be among ${words.values.map(words.word).join(", ")}${others}`),
    ),
  );

const lowerCase = text.transform((value) => value.toLowerCase());

export const choice = <const T extends string>(...words: [T, ...T[]]): z.ZodType<T> =>
  written({ kind: "word", words }, lowerCase.pipe(z.enum(words, `must be one of ${words.join(", ")}`)));

/** A keyword that the service validates, because a newer server may accept more of them. */
export const serviceWord = (...words: string[]): z.ZodType<string> => written({ kind: "word", words }, lowerCase);

export const urlText = (schemes: string): z.ZodType<string> => shaped("URL", new RegExp(`^(${schemes})://`));

export const baseUrl = urlText("https?").refine((value) => {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search;
}, "must be like https://host/v1: beginning with http:// or https://, and with no password or query in it");

export const sourceUrl = urlText("https?|(bolt|neo4j)(\\+s|\\+ssc)?").refine((value) => {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  return url && /^(https?|(bolt|neo4j)(\+s|\+ssc)?):$/.test(url.protocol) && !url.username && !url.password;
}, "must be like https://host/sparql or neo4j://host:7687, with no password in it");

export const variable = matching(
  "variable's name",
  /^[A-Za-z_]\w{0,63}$/,
  "must be the name of a variable, not the key itself",
);

const A_MAP = "must be a map of keys and values";

export const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, A_MAP);

/** A map whose keys the user chooses. */
export const byName = <Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> =>
  z.record(z.string(), value, A_MAP);

export const projectName = matching("project's name", new RegExp(`^${PROJECT_PATTERN}$`), PROJECT_RULE);
