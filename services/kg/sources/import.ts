import type { ImportSourceRequest } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { checkAuthority } from "../graph/authority.ts";
import type { GraphCache } from "../graph-cache.ts";
import { ImportJob } from "../import/job.ts";
import { screenFacts } from "../import/privacy/facts.ts";
import { readingOf, recall } from "../import/reading.ts";
import { type ImportReport, storeImport } from "../import/report.ts";
import { parseMapping } from "../import/tables/mapping.ts";
import type { GraphStore } from "../store/store.ts";
import { fetchGraph, type Sources } from "./fetch.ts";
import type { Fetching } from "./source.ts";

/** Fetches a source's graph and stores it, without what looks private or a mapping leaves out. */
export async function fetchInto(
  { graphs, store, sources }: { graphs: GraphCache; store: GraphStore; sources: Sources },
  request: ImportSourceRequest,
  watching: Pick<Fetching, "signal" | "progress">,
): Promise<ImportReport> {
  const { name, mapping: text, mappingFile } = request;
  const mapping = text === undefined ? undefined : { name: mappingFile || "the mapping", text };
  const options = await recall({ name, digest: "", options: { mapping }, earlierMappings: [] }, store, graphs);
  const job = new ImportJob(options);
  job.authority = checkAuthority(request.authority);
  if (options.mapping) job.screen.mapping = parseMapping(options.mapping);
  function finish(): Promise<ImportReport> {
    screenFacts(job);
    return storeImport(graphs, name, "the source", job, readingOf(job, ""));
  }
  return fetchGraph(sources, request, watching, finish, job);
}
