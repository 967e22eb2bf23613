// The console's one way to the server: typed clients of the public JSON API.
import { Fault } from "../../../libs/errors.ts";
import { AccessService } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { callerHeaders, tokenHeaders } from "../../../libs/rpc/caller.ts";
import { connectHttp } from "../../../libs/rpc/http-client.ts";
import { createClients } from "../../../libs/rpc/route.ts";
import { PUBLIC_API } from "../../runtime/api.ts";
import { Cell, rememberedCell } from "./cell.ts";

/** False after a request fails to reach the server, until one succeeds. */
export const reachable = new Cell(true);

/** The console's own address, which a proxy may have put under a path. */
export const ROOT = new URL(".", location.href).href;

/** A session's token or an API key. */
export const token = rememberedCell("token");

export const projectInAddress = (): string | undefined =>
  new URLSearchParams(location.search).get("project") ?? undefined;

/** It is kept in the page's address, so that a link leads to it. With none there, the server chooses it at sign-in. */
export const project = new Cell(projectInAddress());

/** Counts calls that the server rejected for a missing or invalid token. */
export const refusals = new Cell(0);

/** On a server that does not authenticate, the name that the audit trail records. Nothing checks it. */
export const callerName = rememberedCell("name");

/** Over HTTP/1.1 a browser cannot stream a request, so an upload is gathered first. */
async function gathered(body: RequestInit["body"]): Promise<string | Blob> {
  if (typeof body === "string") return body;
  const parts: Blob[] = [];
  for await (const part of body as unknown as AsyncIterable<BlobPart>) parts.push(new Blob([part]));
  return new Blob(parts);
}

async function send(url: string, request: RequestInit): Promise<Response> {
  const body = await gathered(request.body);
  const headers = {
    ...request.headers,
    ...callerHeaders({ caller: callerName.value, project: project.value }),
    ...tokenHeaders(token.value),
  };
  try {
    const response = await fetch(url, { ...request, headers, body });
    reachable.set(true);
    // The sign-in code handles its own 401s.
    if (response.status === 401 && !url.includes(AccessService.typeName)) refusals.set(refusals.value + 1);
    return response;
  } catch (error) {
    if (request.signal?.aborted) throw error;
    reachable.set(false);
    throw new Fault("unavailable", "The server does not answer. Check that it is still running.");
  }
}

// Safari cannot iterate a response's body by itself.
ReadableStream.prototype[Symbol.asyncIterator] ??= async function* (this: ReadableStream) {
  const reader = this.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) yield part.value;
} as ReadableStream[typeof Symbol.asyncIterator];

export const api = createClients(PUBLIC_API, connectHttp(ROOT, send));
