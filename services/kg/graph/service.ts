import { PassThrough } from "node:stream";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { byCodeUnit } from "../../../libs/collections.ts";
import { isIn } from "../../../libs/domain/project.ts";
import { failedPrecondition } from "../../../libs/errors.ts";
import {
  GraphRemovalService,
  type GraphSchema,
  GraphService,
  type ImportGraphRequest,
  type ImportGraphResponseSchema,
  type ImportSourceRequest,
  type ImportSourceResponseSchema,
  type PreviewImportRequest,
} from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, checkName, MAX_BATCH, pageByName } from "../../../libs/rpc/validate.ts";
import { foldName } from "../../../libs/text/names.ts";
import { nearest } from "../../../libs/text/nearest.ts";
import { diffGraphs, type FactChange } from "../changes/diff.ts";
import type { GraphCache } from "../graph-cache.ts";
import { type Gateway, jobOf, Reader } from "../import/reader/calls.ts";
import type { ImportReport } from "../import/report.ts";
import { withUpload } from "../import/upload.ts";
import type { Sources } from "../sources/fetch.ts";
import type { GraphEntry, GraphStore } from "../store/store.ts";
import { sectionsOf } from "./evidence.ts";
import { exportRecords } from "./export.ts";
import { MAX_SECTIONS, sectionsWithFacts } from "./sections.ts";

/** Each unknown name is compared with this many labels. */
const MAX_SUGGESTED_FROM = 2000;

const MAX_VERSIONS = 100;

const EXPORT_PART_CHARS = 2 ** 19;

function graphMessage({
  importedAt,
  authorityChosen,
  changesOn,
  ...entry
}: GraphEntry): MessageInitShape<typeof GraphSchema> {
  return { ...entry, importTime: timestampFromMs(importedAt) };
}

function importMessage({ entry, ...report }: ImportReport): MessageInitShape<typeof ImportGraphResponseSchema> {
  return { ...report, graph: graphMessage(entry) };
}

async function* partsOf(requests: AsyncIterable<PreviewImportRequest>): AsyncGenerator<ImportGraphRequest> {
  for await (const { part } of requests) if (part) yield part;
}

async function* importSource(
  graphs: GraphCache,
  store: GraphStore,
  sources: Sources,
  request: ImportSourceRequest,
  signal: AbortSignal | undefined,
): AsyncGenerator<MessageInitShape<typeof ImportSourceResponseSchema>> {
  const name = checkName("The graph's name", request.name);
  const { fetchInto } = await import("../sources/import.ts");
  const left = new AbortController();
  const messages = new PassThrough({ objectMode: true });
  const watching = {
    signal: signal ? AbortSignal.any([signal, left.signal]) : left.signal,
    progress: (message: string): void => void messages.write(message),
  };
  const work = fetchInto({ graphs, store, sources }, { ...request, name }, watching);
  const end = (): void => void messages.end();
  work.then(end, end);
  try {
    for await (const progress of messages as AsyncIterable<string>) yield { progress };
    yield { result: importMessage(await work) };
  } finally {
    left.abort();
  }
}

export function graphRoute(graphs: GraphCache, store: GraphStore, sources: Sources, gateway: Gateway): Route {
  /** By the name of the graph that is being read. */
  const progress = new Map<string, string>();
  return implement(GraphService, {
    importGraph: (requests, { signal }) =>
      withUpload(requests, async (upload) => {
        const { name } = upload;
        const { importUpload } = await import("../import/reading.ts");
        const watching = { signal, onProgress: (message: string): void => void progress.set(name, message) };
        const reader = upload.reader && (await Reader.open(gateway, name, upload.reader, watching));
        const report = await importUpload(graphs, store, upload, reader).finally(() => progress.delete(name));
        const read = reader && { reader: await reader.report() };
        return report ? importMessage({ ...report, ...read }) : { ...read };
      }),

    previewImport: (requests) =>
      withUpload(partsOf(requests), async (upload) =>
        (await import("../import/preview.ts")).previewUpload(graphs, store, upload),
      ),

    getImportProgress: async ({ name }) => ({ progress: progress.get(name) ?? "" }),

    importSource: (request, { signal }) => importSource(graphs, store, sources, request, signal),

    async *exportGraph(request) {
      let text = "";
      const { name, version, authority, authorityChosen } = await graphs.find(request.graph);
      const pinned = `${name}@${version}`;
      const reading = (await store.readings(name)).get(request.graph.split("@")[0]!);
      // A default follows from the content, so only a choice needs stating.
      const chosen = authorityChosen ? authority : undefined;
      for (const record of exportRecords(await graphs.graph(pinned), await graphs.evidence(pinned), reading, chosen)) {
        text += `${JSON.stringify(record)}\n`;
        if (text.length < EXPORT_PART_CHARS) continue;
        yield { text };
        text = "";
      }
      yield { text };
    },

    async *diffGraphs(request) {
      const later = await graphs.find(request.after);
      const earlier = request.before ? await graphs.find(request.before) : (await graphs.versionsBefore(later))[0];
      if (!earlier) throw failedPrecondition(`${later.name} has no earlier version. Name two graphs to compare.`);
      const [before, after] = [earlier, later].map(({ name, version }) => `${name}@${version}`) as [string, string];
      let changes: FactChange[] = [];
      for (const change of diffGraphs(await graphs.graph(before), await graphs.graph(after))) {
        if (changes.push(change) < MAX_BATCH) continue;
        yield { before, after, changes };
        changes = [];
      }
      yield { before, after, changes };
    },

    async getGraph({ graph: reference, findRelations, withMapping, withVersions }) {
      checkBatch("find_relations", findRelations);
      const entry = await graphs.withAuthority(await graphs.find(reference));
      // A shared graph keeps the name that it was asked by. Under that name it has no mapping, which is its owner's.
      const name = reference.split("@")[0]!;
      const graph = graphMessage({ ...entry, name });
      const { mapping = "", leftOut = [] } = (withMapping && (await store.readings(name)).get(name)) || {};
      const earlier = withVersions ? (await graphs.versionsBefore(entry)).slice(0, MAX_VERSIONS) : [];
      const found = {
        graph,
        mapping,
        leftOut,
        earlierVersions: earlier.map((each) => graphMessage({ ...each, name })),
      };
      if (findRelations.length === 0) return found;
      const { relations } = (await graphs.graph(reference)).content;
      const known = new Set(relations.flatMap(({ id, label }) => [foldName(id), foldName(label)]));
      const labels = relations.slice(0, MAX_SUGGESTED_FROM).map(({ label }) => label);
      const unknown = findRelations.filter((name) => !known.has(foldName(name)));
      return {
        ...found,
        unknownRelations: unknown.map((name) => ({ name, nearest: nearest(name, labels) ?? "" })),
      };
    },

    async listGraphs(request, { project }) {
      const entries = (await store.list())
        .filter(({ name }) => isIn(name, project))
        .sort((a, b) => byCodeUnit(a.name, b.name));
      const { page, nextPageToken } = pageByName(entries, request);
      const listed = [];
      for (const entry of page) listed.push(graphMessage(await graphs.withAuthority(entry)));
      return { graphs: listed, nextPageToken };
    },

    async listSections({ graph, withFacts }) {
      const evidence = await graphs.evidence(graph);
      if (withFacts && evidence.sections) return { sections: sectionsWithFacts(await graphs.graph(graph), evidence) };
      return { sections: sectionsOf(evidence).slice(0, MAX_SECTIONS) };
    },

    async getTopic(request) {
      const { topic, facts } = await graphs.slice(await graphs.graph(request.graph), request.topic);
      return { topic, facts: facts.length };
    },
  });
}

export function removalRoute(graphs: GraphCache, store: GraphStore, { ledger }: Gateway): Route {
  return implement(GraphRemovalService, {
    async removeGraph({ graph, pins }) {
      const { name, version } = await graphs.find(graph);
      const versions = graph.includes("@")
        ? [version]
        : (await store.versions(name)).map((each) => each.version).sort();
      const references = versions.map((each) => `${name}@${each}`);
      const pinned = references.find((reference) => pins[reference]);
      if (pinned) {
        const others = references.filter((reference) => !pins[reference]);
        const mend = others.length > 0 ? ` Name a version that nothing pins: ${others.join(", ")}.` : "";
        throw failedPrecondition(`${pinned} cannot be deleted: ${pins[pinned]} pins it.${mend}`);
      }
      // A reader's stored replies quote the files, so they go with the graph's last version.
      const isLast = versions.length === (await store.versions(name)).length;
      if (isLast && (await store.readings(name)).get(name)?.read)
        await ledger.setTerms({ jobId: jobOf(name), forgetReplies: true });
      for (const each of versions) await graphs.remove(name, each);
      return { removed: references };
    },
  });
}
