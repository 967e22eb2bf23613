import type { ImportSourceRequest } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { checkAuthority } from "../graph/authority.ts";
import { Intake } from "../import/intake.ts";
import { screenFacts } from "../import/privacy/facts.ts";
import { readingOf, recall } from "../import/reading.ts";
import { type ImportReport, storeIntake } from "../import/report.ts";
import { parseMapping } from "../import/tables/mapping.ts";
import type { Library } from "../library.ts";
import type { GraphStore } from "../store/store.ts";
import { fetchGraph, type Sources } from "./fetch.ts";
import type { Fetching } from "./source.ts";

/** Fetches a source's graph and stores it, without what looks private or a mapping leaves out. */
export async function fetchInto(
  { library, store, sources }: { library: Library; store: GraphStore; sources: Sources },
  request: ImportSourceRequest,
  watching: Pick<Fetching, "signal" | "progress">,
): Promise<ImportReport> {
  const { name, mapping: text, mappingFile } = request;
  const mapping = text === undefined ? undefined : { name: mappingFile || "the mapping", text };
  const options = await recall({ name, digest: "", options: { mapping }, earlierMappings: [] }, store, library);
  const intake = new Intake(options);
  intake.authority = checkAuthority(request.authority);
  if (options.mapping) intake.screen.mapping = parseMapping(options.mapping);
  function finish(): Promise<ImportReport> {
    screenFacts(intake);
    return storeIntake(library, name, "the source", intake, readingOf(intake, ""));
  }
  return fetchGraph(sources, request, watching, finish, intake);
}
