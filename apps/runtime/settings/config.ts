// The YAML file of --config. Its top-level keys are the flags; unknown keys are errors.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isMap, isScalar } from "yaml";
import * as z from "zod";
import { invalid, quote } from "../../../libs/errors.ts";
import { KINDS } from "../../../libs/kinds/index.ts";
import { foldKey } from "../../../libs/text/names.ts";
import { didYouMean, nearest } from "../../../libs/text/nearest.ts";
import { fileSource, readAll } from "../../../libs/text/source.ts";
import { parseYaml } from "../../../libs/text/yaml.ts";
import { oidcSchema } from "./access.ts";
import { anchorTlsFiles, clusterSchema } from "./cluster.ts";
import { written } from "./options/form.ts";
import { OPTIONS, type OptionName, type Settings, shapeOf } from "./options/index.ts";
import { byName, type Option, section } from "./options/option.ts";
import { projectsSchema } from "./projects.ts";
import { schedulesSchema } from "./schedules.ts";
import { sourcesSchema } from "./sources.ts";
import { targetsSchema } from "./targets-schema.ts";
import { webhooksSchema } from "./webhooks.ts";

const MAX_CONFIG_CHARS = 2 ** 20;

const OPTION_NAMES = Object.keys(OPTIONS) as OptionName[];

const wording = written({ kind: "text", called: "text" }, z.string("must be text, in quotes if it starts with {"));

const templateSchema = section({
  "yes-no": wording.describe("with {subject} and {object}"),
  object: wording.describe("asks for the object, with {subject}"),
  subject: wording.describe("asks for the subject, with {object}"),
  phrase: wording.describe("names the object inside a chain, with {subject}"),
}).partial();

const prompt = wording.describe("all that the target is sent, with {question} and perhaps {topic}");

export const configSchema = section({
  ...shapeOf(OPTION_NAMES),
  targets: targetsSchema.describe("the models and applications that may be asked, by name"),
  projects: projectsSchema.describe("each team's OIDC groups and monthly budgets, by its project's name"),
  sources: sourcesSchema.describe("the SPARQL endpoints and Neo4j databases that graphs may come from, by name"),
  templates: byName(templateSchema).describe("your own wording, by a relation's label or id"),
  prompts: section(Object.fromEntries(KINDS.map(({ name }) => [name, prompt])))
    .partial()
    .describe("your own prompts, by question type"),
  schedules: schedulesSchema.describe("the hunts that a server starts at set times, by name"),
  webhooks: webhooksSchema.describe("where a server posts events, by name"),
  oidc: oidcSchema.describe("the issuer through which callers sign in"),
  cluster: clusterSchema.describe("where a service that runs alone finds the servers and its peers"),
}).partial();

export type Config = z.output<typeof configSchema>;

const unwrap = (schema: z.ZodType): z.ZodType =>
  schema instanceof z.ZodOptional ? unwrap(schema.unwrap() as z.ZodType) : schema;

/** Normalises keys such as `baseUrl`, drops those with no value, and rejects unknown ones. */
function tidyKeys(node: unknown, schema: z.ZodType, at: (node: unknown) => string): void {
  const inner = unwrap(schema);
  if (!isMap(node)) return;
  if (inner instanceof z.ZodRecord)
    for (const { value } of node.items) tidyKeys(value, inner.valueType as z.ZodType, at);
  if (!(inner instanceof z.ZodObject)) return;
  const known = Object.keys(inner.shape);
  const seen = new Set<string>();
  for (const pair of node.items) {
    const given = String(isScalar(pair.key) ? pair.key.value : pair.key);
    const key = known.find((each) => foldKey(each) === foldKey(given));
    if (!key || !isScalar(pair.key)) {
      const withUnit = known.find((each) => each.replace(/-(seconds|hours|days|mb)$/, "") === given);
      const mend = didYouMean(withUnit ?? nearest(given, known)) ?? "Keys are named like the flags.";
      throw invalid(`${at(pair.key)}: unknown key ${quote(given)}. ${mend}`);
    }
    if (seen.has(key)) throw invalid(`${at(pair.key)}: "${key}" is given twice. Keep one.`);
    seen.add(key);
    pair.key.value = key;
    tidyKeys(pair.value, inner.shape[key] as z.ZodType, at);
  }
  node.items = node.items.filter(({ value }) => !(isScalar(value) && value.value === null));
}

/** Resolves paths relative to the config's folder. A graph or model name counts as a path only if it exists. */
function anchorPaths(settings: Settings, folder: string): void {
  for (const name of OPTION_NAMES) {
    const value = settings[name];
    if (typeof value !== "string") continue;
    const path = resolve(folder, value);
    const mayBePath = name === "graph" || name === "local-model" || name === "sentence-model";
    if ((OPTIONS[name] as Option).path || (mayBePath && existsSync(path))) Object.assign(settings, { [name]: path });
  }
}

export async function readConfig(file: string): Promise<Config> {
  const { document, at, toJS } = parseYaml(file, await readAll(fileSource(file), MAX_CONFIG_CHARS));
  tidyKeys(document.contents, configSchema, at);
  const parsed = configSchema.safeParse(toJS());
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    const keys = path.filter((key) => typeof key === "string");
    const node = document.getIn(keys, true) ?? document.getIn(keys.slice(0, -1), true);
    throw invalid(`${at(node)}: ${keys.join(".") || "the config"} ${message}.`);
  }
  for (const settings of [parsed.data, ...Object.values(parsed.data.targets ?? {})])
    anchorPaths(settings, dirname(file));
  if (parsed.data.cluster) anchorTlsFiles(parsed.data.cluster, dirname(file));
  return parsed.data;
}
