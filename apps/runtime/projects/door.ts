// The one place that keeps projects apart. Every call to a public listener passes through it, after its role is checked.
import type { DescMethod, Message } from "@bufbuild/protobuf";
import { DEFAULT_PROJECT, prefixOf } from "../../../libs/domain/project.ts";
import { includesRole } from "../../../libs/domain/roles.ts";
import { checkShared } from "../../../libs/domain/shares.ts";
import { Fault, ignoring } from "../../../libs/errors.ts";
import { Role } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import type { CheckRequest } from "../../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import type { ListGraphsResponse } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { type CallOptions, createClients, type Transport } from "../../../libs/rpc/route.ts";
import { PUBLIC_API } from "../api.ts";
import { logging } from "./changes.ts";
import { type NameKind, withNames } from "./names.ts";
import { mapRequests, scoping } from "./scope.ts";

/** Refuses a graph that is not shared with the project and a target that is not granted to it. */
function checking(services: Transport): Transport {
  const api = createClients(PUBLIC_API, services);

  async function check(method: DescMethod, request: Message, { project, identity }: CallOptions): Promise<Message> {
    const spends = method === PUBLIC_API.checks.method.check && (request as CheckRequest).judgeModel !== "";
    if (spends && identity && !includesRole(identity.role, Role.RUNNER))
      throw new Fault("permission_denied", "A judge model costs money, so judge_model needs the role runner.");
    const named: [string, NameKind][] = [];
    withNames(method.input, request, (name, kind) => {
      named.push([name, kind]);
      return name;
    });
    for (const [name, kind] of named) {
      if (kind === "graph") await checkShared(api.projects, name);
      // This needs no key and makes no call, and the gateway refuses it for a target that the project lacks.
      if (kind === "target") await api.targets.estimateCalls({ target: name }, { project });
    }
    return request;
  }

  /** The graphs that are shared with a project come at the end of its own. */
  async function withShared(response: ListGraphsResponse, { project }: CallOptions): Promise<ListGraphsResponse> {
    if (response.nextPageToken) return response;
    const graphs = [...response.graphs];
    for (const { owner, graph, withProject } of (await api.projects.listShares({}, { project })).shares) {
      if (withProject !== project) continue;
      const found = await api.graphs
        .getGraph({ graph: `${prefixOf(project)}${owner}/${graph}` })
        .catch(ignoring("not_found"));
      if (found) graphs.push(found.graph!);
    }
    return { ...response, graphs };
  }

  return {
    async call(method, request, options) {
      const response = await services.call(
        method,
        await mapRequests(request, (each) => check(method, each, options)),
        options,
      );
      return method === PUBLIC_API.graphs.method.listGraphs
        ? withShared(response as ListGraphsResponse, options)
        : response;
    },
    async *stream(method, request, options) {
      yield* services.stream(method, await check(method, request, options), options);
    },
  };
}

export function frontDoor(services: Transport): Transport {
  const inner = logging(scoping(checking(services)), services);
  const inProject = (options: CallOptions): CallOptions => ({
    ...options,
    project: options.project ?? DEFAULT_PROJECT,
  });
  return {
    call: (method, request, options) => inner.call(method, request, inProject(options)),
    stream: (method, request, options) => inner.stream(method, request, inProject(options)),
  };
}
