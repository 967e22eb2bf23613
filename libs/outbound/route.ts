// How HTTP calls leave this process. Targets, downloads, SPARQL, OIDC, webhooks and token endpoints all go this way.
import type { Dispatcher } from "undici";

export interface Route {
  /** A proxy's address, which may hold a password. */
  proxy?: string | undefined;
  /** PEM files: a private CA to trust beside the public ones, and a client certificate with its key. */
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
}

let usual: Route = {};
let shared: Dispatcher | undefined;

/** What every call uses, unless its target has a proxy or a CA of its own. */
export const usualRoute = (): Route => usual;

export function setUsualRoute(route: Route): void {
  if (route.proxy === usual.proxy && route.ca === usual.ca) return;
  usual = route;
  void shared?.close();
  shared = undefined;
}

/** `fetch`, through the proxy and under the private CA. */
export async function fetchOut(url: string | URL, request: RequestInit = {}): Promise<Response> {
  const { agentFor, fetchThrough } = await import("./agent.ts");
  shared ??= agentFor({});
  return fetchThrough(shared, url, request);
}
