// The endpoints and databases that an operator declares. A caller of the API only ever names one.
import { failedPrecondition } from "../../../libs/errors.ts";
import type { ImportJob } from "../import/job.ts";

export interface GraphSource {
  /** http or https for SPARQL; bolt or neo4j for Neo4j. */
  url: string;
  user?: string | undefined;
  /** The names of the variables that hold secrets. */
  passwordEnv?: string | undefined;
  tokenEnv?: string | undefined;
  /** A named graph, or a Neo4j database. */
  database?: string | undefined;
  /** A contact address for the User-Agent header, so that the endpoint's operators can reach the user. */
  contact?: string | undefined;
  /** Seconds that one query may take. */
  timeout?: number | undefined;
}

export const WIKIDATA = "wikidata";
export const WIKIDATA_URL = "https://query.wikidata.org/sparql";

export const isNeo4j = ({ url }: GraphSource): boolean => /^(bolt|neo4j)/.test(url);

export interface Fetching {
  name: string;
  source: GraphSource;
  job: ImportJob;
  signal: AbortSignal;
  progress(message: string): void;
}

/** Narrows a source: by classes and predicates, or by Neo4j's labels and relationship types. Empty is all. */
export interface Selection {
  entityTypes: string[];
  relations: string[];
}

export function secretOf(variable: string | undefined): string | undefined {
  if (!variable) return undefined;
  const secret = process.env[variable]?.trim();
  if (!secret) throw failedPrecondition(`The source's variable ${variable} is not set. Export it.`);
  return secret;
}
