// The "sources" section of the config: the SPARQL endpoints and Neo4j databases that graphs may come from.
import { z } from "zod";
import { invalid } from "../../../libs/errors.ts";
import { type GraphSource, WIKIDATA, WIKIDATA_URL } from "../../../services/kg/sources/source.ts";
import { OPTIONS, type Settings } from "./options/index.ts";
import { decimal, text, variable } from "./options/option.ts";

const A_MAP = "must be a map of keys and values";
/** The name of the source that --source-url spells out. */
const ENDPOINT = "endpoint";

export const sourcesSchema = z.record(
  z.string(),
  z
    .strictObject(
      {
        ...{ url: OPTIONS["source-url"].schema, user: text, "password-env": variable, "token-env": variable },
        ...{ database: text, contact: OPTIONS.contact.schema, "timeout-seconds": decimal(0.01, 86_400) },
      },
      A_MAP,
    )
    .partial(),
  A_MAP,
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
