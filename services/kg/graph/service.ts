import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { byCodeUnit } from "../../../libs/collections.ts";
import { type GraphSchema, GraphService } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { pageByName } from "../../../libs/rpc/validate.ts";
import { readGraph } from "../import/tables.ts";
import { withUpload } from "../import/upload.ts";
import type { Library } from "../library.ts";
import type { GraphEntry, GraphStore } from "../store/store.ts";

function graphMessage({ importedAt, ...entry }: GraphEntry): MessageInitShape<typeof GraphSchema> {
  return { ...entry, importTime: timestampFromMs(importedAt) };
}

export function graphRoute(library: Library, store: GraphStore): Route {
  return implement(GraphService, {
    importGraph: (requests) =>
      withUpload(requests, async (name, sources) => {
        const builder = await readGraph(sources);
        const { entry, created } = await library.add(name, builder.finish());
        return { graph: graphMessage(entry), created, skipped: builder.skipped };
      }),

    getGraph: async (request) => ({ graph: graphMessage(await library.find(request.graph)) }),

    async listGraphs(request) {
      const entries = (await store.list()).sort((a, b) => byCodeUnit(a.name, b.name));
      const { page, nextPageToken } = pageByName(entries, request);
      return { graphs: page.map(graphMessage), nextPageToken };
    },

    async getTopic(request) {
      const { topic, facts } = await library.slice(await library.graph(request.graph), request.topic);
      return { topic, facts: facts.length };
    },
  });
}
