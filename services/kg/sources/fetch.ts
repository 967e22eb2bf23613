import { hasCode, invalid, notFound, quote } from "../../../libs/errors.ts";
import type { ImportSourceRequest } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { inRange } from "../../../libs/rpc/validate.ts";
import { ImportJob } from "../import/job.ts";
import { Checkpoint } from "./checkpoint.ts";
import { type Fetching, type GraphSource, isNeo4j, WIKIDATA } from "./source.ts";
import { SparqlClient } from "./sparql-client.ts";
import { fetchWikidata, MAX_ENTITIES } from "./wikidata.ts";

const MAX_TOPICS = 50;
const MAX_SELECTED = 200;

export interface Sources {
  declared: ReadonlyMap<string, GraphSource>;
  /** Where unfinished imports keep their pages. */
  folder: string;
}

/** Fetches the graph and hands it to `store`. The pages are kept until that has succeeded. */
export async function fetchGraph<T>(
  { declared, folder }: Sources,
  request: ImportSourceRequest,
  { signal, progress }: Pick<Fetching, "signal" | "progress">,
  store: (job: ImportJob) => Promise<T>,
  job: ImportJob = new ImportJob(),
): Promise<T> {
  const { wikidataTopics: topics, neighbours, maxEntities, entityTypes, relations } = request;
  const name = request.source || WIKIDATA;
  const source = declared.get(name);
  if (!source) {
    const names = [...declared.keys()].join(", ") || "none";
    throw notFound(
      `There is no source ${quote(name)} (declared: ${names}). Its operator adds it under "sources" in the config.`,
    );
  }
  inRange("The number of Wikidata topics", topics.length, 0, MAX_TOPICS);
  inRange("The number of entity types and relations", entityTypes.length + relations.length, 0, MAX_SELECTED);
  if (maxEntities !== undefined) inRange("max-entities", maxEntities, 1, MAX_ENTITIES);
  if (topics.length > 0 && (isNeo4j(source) || entityTypes.length + relations.length > 0)) {
    throw invalid("--wikidata needs a SPARQL source, and takes criteria in place of --entity-types and --relations.");
  }
  if (topics.length === 0 && (name === WIKIDATA || neighbours || maxEntities !== undefined)) {
    throw invalid('Say what to take from Wikidata, as in --wikidata "occupation: emperor".');
  }

  const fetching: Fetching = { name, source, job, signal, progress };
  const finish = (): Promise<T> => {
    job.end();
    return store(job);
  };
  if (isNeo4j(source)) return (await import("./neo4j.ts")).fetchNeo4j(fetching, request).then(finish);

  const checkpoint = await Checkpoint.open(folder, [
    source.url,
    source.database,
    source.user,
    topics,
    entityTypes,
    relations,
  ]);
  const client = new SparqlClient(fetching, checkpoint);
  try {
    if (topics.length > 0) await fetchWikidata(client, fetching, { topics, neighbours, maxEntities });
    else await (await import("./sparql.ts")).fetchSparql(client, fetching, request);
    if (checkpoint.reused > 0)
      job.notes.push(`Went on from an earlier try, which had fetched ${checkpoint.reused} of the pages.`);
    const stored = await finish();
    await checkpoint.remove();
    return stored;
  } catch (error) {
    // Do not resume after an invalid request: the cause may be fixed at the source, making the pages stale.
    if (hasCode(error, "invalid_argument")) await checkpoint.remove();
    throw error;
  }
}
