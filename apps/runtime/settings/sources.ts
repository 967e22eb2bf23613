// The "sources" section of the config: the SPARQL endpoints and Neo4j databases that graphs may come from.
import type * as z from "zod";
import { invalid } from "../../../libs/errors.ts";
import { type GraphSource, WIKIDATA, WIKIDATA_URL } from "../../../services/kg/sources/source.ts";
import { OPTIONS, type Settings } from "./options/index.ts";
import { byName, decimal, section, text, variable } from "./options/option.ts";

/** The name of the source that --source-url defines. */
const ENDPOINT = "endpoint";

export const sourcesSchema = byName(
  section({
    url: OPTIONS["source-url"].schema.describe(
      "http(s) for SPARQL 1.1, bolt or neo4j for Neo4j; only wikidata needs none",
    ),
    user: text.describe("the user, for basic authentication"),
    "password-env": variable.describe("the variable that holds the user's password"),
    "token-env": variable.describe("the variable that holds a bearer token"),
    database: text.describe("a named graph's IRI, or a Neo4j database"),
    contact: OPTIONS.contact.schema.describe(
      "your email or web address for the User-Agent (default: the top-level contact)",
    ),
    "timeout-seconds": decimal(0.01, 86_400).describe(
      "for one SPARQL query, or for Neo4j's transaction (default: 70 for SPARQL)",
    ),
  }).partial(),
);

type SourceSettings = Settings & { sources?: z.output<typeof sourcesSchema> | undefined };

/** Wikidata is always declared. The config may give it another url, such as a mirror's. */
export function declaredSources({
  sources = {},
  "source-url": endpoint,
  contact,
}: SourceSettings): Map<string, GraphSource> {
  const declared = new Map<string, GraphSource>([[WIKIDATA, { url: WIKIDATA_URL, contact }]]);
  for (const [name, { url = declared.get(name)?.url, ...rest }] of Object.entries(sources)) {
    if (!url) throw invalid(`sources.${name} needs a url, such as https://host/sparql or neo4j://host:7687.`);
    const { user, "password-env": passwordEnv, "token-env": tokenEnv, database, "timeout-seconds": timeout } = rest;
    declared.set(name, { url, user, passwordEnv, tokenEnv, database, timeout, contact: rest.contact ?? contact });
  }
  if (endpoint) declared.set(ENDPOINT, { url: endpoint, contact });
  return declared;
}

export function chosenSource({ source, "source-url": endpoint }: SourceSettings): string {
  if (source && endpoint) throw invalid("--source and --source-url each name a source. Keep one.");
  return endpoint ? ENDPOINT : (source ?? WIKIDATA);
}
