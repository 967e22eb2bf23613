// Every setting, once: its flag, its help, and the schema that reads it from the flag or the config file alike.
import { z } from "zod";
import { asks, distractorKinds, fairnesses, questionTypes, type Words } from "../../../libs/domain/words.ts";

const text = z
  .union([z.string().trim(), z.number().transform(String)], "must be text")
  .pipe(z.string().min(1, "is empty"));

/** Flags are strings, and people quote numbers in YAML and write decimal commas. */
const numeric = (value: unknown): unknown =>
  typeof value === "string" && value.trim() ? Number(value.replace(/^0,/, "0.")) : value;

function whole(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.preprocess(numeric, z.int(error).min(min, error).max(max, error));
}

function decimal(min: number, max: number): z.ZodType<number> {
  const error = `must be a number from ${min} to ${max}`;
  return z.preprocess(numeric, z.number(error).min(min, error).max(max, error));
}

const flag = z.union([z.boolean(), z.stringbool()], "must be true or false");

const many = <T>(item: z.ZodType<T>): z.ZodType<T[]> => z.preprocess((value) => [value].flat(), z.array(item));

const commaList = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess(
    (value) => [value].flat().flatMap((each) => (typeof each === "string" ? each.trim().split(/\s*,\s*/) : each)),
    z.array(item).min(1, "is empty"),
  );

const word = <E extends number>(words: Words<E>, others = ""): z.ZodType<E> =>
  z.preprocess(
    (value) => words.parse(String(value)),
    z.custom<E>((value) => value !== undefined, `must be among ${words.values.map(words.word).join(", ")}${others}`),
  );

const lowerCase = text.transform((value) => value.toLowerCase());

const choice = <const T extends string>(...choices: [T, ...T[]]): z.ZodType<T> =>
  lowerCase.pipe(z.enum(choices, `must be one of ${choices.join(", ")}`));

const baseUrl = text.refine((value) => {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search;
}, "must be like https://host/v1, with no password or query in it");

const sourceUrl = text.refine((value) => {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  return url && /^(https?|(bolt|neo4j)(\+s|\+ssc)?):$/.test(url.protocol) && !url.username && !url.password;
}, "must be like https://host/sparql or neo4j://host:7687, with no password in it");

const variable = text.pipe(
  z.string().regex(/^[A-Za-z_]\w{0,63}$/, "must be the name of a variable, not the key itself"),
);

export const schemas = { text, whole, decimal, flag, commaList, variable };

export interface Option {
  /** The flag's argument. A switch has none. */
  value?: string;
  help: string;
  schema: z.ZodType;
  repeatable?: boolean;
  /** In a config file it is read from that file's folder. */
  path?: boolean;
}

export const OPTIONS = {
  graph: { value: "G", help: "a stored graph's name, a file or a folder (default: the starter graph)", schema: text },
  topic: {
    value: "T",
    help: 'a topic or domain of the graph, or criteria such as "occupation: emperor"; may be repeated',
    schema: many(text),
    repeatable: true,
  },
  name: { value: "NAME", help: "the name to store the graph under (default: the file's)", schema: text },

  "skip-bad": { help: "skip bad rows and statements, and count them", schema: flag },
  layout: {
    value: "LAYOUT",
    help: "triples, or wide: an entity in each row (default: guessed)",
    schema: choice("triples", "wide"),
  },
  sheet: { value: "NAME", help: "the workbook's sheet (default: the first that holds a table)", schema: text },
  mapping: {
    value: "FILE",
    help: "a wide table's mapping; if there is no such file, the guess is saved there",
    schema: text,
    path: true,
  },
  decimal: { value: "MARK", help: "point or comma, where 1,234 could be either", schema: choice("point", "comma") },
  "date-order": { value: "ORDER", help: "dmy or mdy, where 01/02/2024 could be either", schema: choice("dmy", "mdy") },

  wikidata: {
    value: "TOPIC",
    help: 'criteria such as "occupation: emperor", a preset such as Physics, a domain such as STEM, or all; may be repeated',
    schema: many(text),
    repeatable: true,
  },
  neighbours: { help: "also read the facts of the entities that the topic's facts lead to", schema: flag },
  "max-entities": {
    value: "N",
    help: "for each topic, the best known first (default: 1000, or the preset's cap)",
    schema: whole(1, 100_000),
  },
  contact: {
    value: "ADDRESS",
    help: "your email or web address for the User-Agent, as Wikidata asks",
    schema: text.pipe(z.string().regex(/^[ -~]{1,200}$/, "must be an email or web address in ASCII")),
  },
  source: {
    value: "NAME",
    help: "a SPARQL endpoint or Neo4j database that the config or the server declares",
    schema: text,
  },
  endpoint: { value: "URL", help: "the address of one that needs no credentials", schema: sourceUrl },
  "entity-types": {
    value: "LIST",
    help: "Neo4j's labels, or the IRIs of classes (default: all)",
    schema: commaList(text),
  },
  relations: {
    value: "LIST",
    help: "Neo4j's relationship types, or the IRIs of predicates (default: all)",
    schema: commaList(text),
  },

  "base-url": {
    value: "URL",
    help: "an OpenAI-compatible endpoint, such as http://localhost:11434/v1",
    schema: baseUrl,
  },
  model: { value: "M", help: "the model to ask there", schema: text },
  "api-key-env": { value: "NAME", help: "the variable that holds the key (default: OPENAI_API_KEY)", schema: variable },
  target: { value: "NAME", help: "a target that the config or the server declares", schema: text },
  "target-module": {
    value: "FILE",
    help: "an ES module whose default export is async ({ prompt, question }) => string",
    schema: text,
    path: true,
  },
  "local-model": {
    value: "M",
    help: "a small model to run here, by Hugging Face name or folder (default with no target: SmolLM2-360M-Instruct)",
    schema: text,
  },
  concurrency: { value: "N", help: "calls in flight (default: 8)", schema: whole(1, 10_000) },
  timeout: { value: "SECONDS", help: "how long one call may take (default: 120)", schema: decimal(0.01, 3600) },
  retries: { value: "N", help: "further tries after a call fails (default: 3)", schema: whole(0, 100) },
  "max-tokens": {
    value: "N",
    help: "the longest reply to ask for (default: none is sent)",
    schema: whole(1, 1_000_000),
  },

  types: { value: "LIST", help: "yes-no, mc, wh (default: all three)", schema: commaList(word(questionTypes)) },
  hops: { value: "LIST", help: "facts in a question's chain (default: 1)", schema: commaList(whole(1, 4)) },
  ask: {
    value: "END",
    help: "object, subject or both (default: object)",
    schema: z.preprocess(
      (value) => (/^both$/i.test(String(value)) ? "object,subject" : value),
      commaList(word(asks, ", both")),
    ),
  },
  seed: { value: "N", help: "the same seed asks the same questions (default: 0)", schema: whole(0, 2 ** 32 - 1) },
  fairness: {
    value: "LEVEL",
    help: "how wary to be of facts that the graph may lack: lenient, standard or strict (default: standard)",
    schema: word(fairnesses),
  },
  distractors: {
    value: "KIND",
    help: "wrong options: balanced, or near the answer in the embedding (default: balanced)",
    schema: word(distractorKinds),
  },
  exclude: {
    value: "RELATION",
    help: "a relation never to ask, by label or id; may be repeated",
    schema: many(text),
    repeatable: true,
  },
  rewriter: { value: "NAME", help: "a declared target that rewrites each question (default: none)", schema: text },
  count: { value: "N", help: "how many questions to print (default: 60)", schema: whole(1, 1_000_000) },

  rounds: { value: "N", help: "rounds, counting round 0 (default: 6)", schema: whole(1, 1000) },
  questions: { value: "N", help: "questions in each round (default: 60)", schema: whole(1, 1_000_000) },
  strategy: { value: "NAME", help: "how later rounds are chosen: paper or random (default: paper)", schema: lowerCase },
  explore: {
    value: "X",
    help: "Algorithm 1's e: the share of slots for weak relations (default: 0.2)",
    schema: decimal(0, 1),
  },
  "low-accuracy": {
    value: "X",
    help: "Algorithm 1's a: a relation is weak below it (default: 0.4)",
    schema: decimal(0, 1),
  },
  "low-accuracy-percentile": { help: "read --low-accuracy as a percentile of the relations", schema: flag },
  similar: {
    value: "N",
    help: "Algorithm 1's k: similar subjects to follow an error to (default: 10)",
    schema: whole(1, 1000),
  },

  judge: { value: "METHOD", help: "cascade or sentence-transformer (default: cascade)", schema: lowerCase },
  threshold: { value: "X", help: "the least similarity of a right WH reply (default: 0.6)", schema: decimal(0, 1) },
  "sentence-model": {
    value: "M",
    help: "the judge's model, by Hugging Face name or folder (default: Xenova/all-MiniLM-L6-v2)",
    schema: text,
  },

  "min-accuracy": {
    value: "X",
    help: "exit 1 if round 0's accuracy is below this, such as 0.8",
    schema: decimal(0, 1),
  },
  id: { value: "NAME", help: "the hunt's name (default: made from the date)", schema: text },
  out: {
    value: "DIR",
    help: "where to write report.html, summary.json and records.jsonl (default: in the data directory)",
    schema: text,
    path: true,
  },
  format: { value: "FORMAT", help: "jsonl or csv (default: jsonl)", schema: choice("jsonl", "csv") },
  json: { help: "print JSON", schema: flag },

  host: { value: "HOST", help: "the address to listen on (default: 127.0.0.1)", schema: text },
  "grpc-port": { value: "N", help: "gRPC, with health and reflection (default: 50051)", schema: whole(0, 65_535) },
  "http-port": { value: "N", help: "the JSON API, /livez and /readyz (default: 8080)", schema: whole(0, 65_535) },
  "max-calls": {
    value: "N",
    help: "a gateway's calls in flight for each target (default: 64)",
    schema: whole(1, 10_000),
  },
  lease: { value: "SECONDS", help: "how long a silent replica keeps its work (default: 30)", schema: decimal(1, 600) },
  "graph-memory": { value: "MB", help: "memory for the graphs in use (default: 1024)", schema: whole(1, 1_000_000) },

  server: {
    value: "ADDRESS",
    help: "talk to a running server: host:port for gRPC, or http://host:port",
    schema: text.pipe(
      z
        .string()
        .regex(
          /^(https?:\/\/\S+|(grpc:\/\/)?[^\s/]+:\d{1,5})$/,
          "must be like localhost:50051 or http://localhost:8080",
        ),
    ),
  },
  "data-dir": {
    value: "DIR",
    help: "where graphs and hunts are kept (default: HALLUHUNTER_DATA_DIR, or .halluhunter)",
    schema: text,
    path: true,
  },
} satisfies Record<string, Option>;

export type OptionName = keyof typeof OPTIONS;

export type Settings = { [Name in OptionName]?: z.output<(typeof OPTIONS)[Name]["schema"]> | undefined };

/** The schemas of some options, each optional, as the shape of an object. */
export function shapeOf<Name extends OptionName>(
  names: readonly Name[],
): {
  [Key in Name]: z.ZodOptional<(typeof OPTIONS)[Key]["schema"]>;
} {
  return Object.fromEntries(names.map((name) => [name, OPTIONS[name].schema.optional()])) as never;
}

export const TARGET_OPTIONS = ["base-url", "model", "api-key-env", "target-module", "local-model"] as const;
export const CALL_OPTIONS = ["concurrency", "timeout", "retries", "max-tokens"] as const;
