// How HTTP calls leave this process. Targets, downloads, SPARQL, OIDC, webhooks and token endpoints all go this way.
import type { Dispatcher } from "undici";
import { type Route, usualRoute } from "./route.ts";

const agents = new WeakMap<Route, Dispatcher>();

/** `fetch`, through the proxy and under the private CA. */
export async function fetchOut(url: string | URL, request: RequestInit = {}): Promise<Response> {
  const { agentFor, fetchThrough } = await import("./agent.ts");
  const route = usualRoute();
  if (!agents.has(route)) agents.set(route, agentFor({}));
  return fetchThrough(agents.get(route)!, url, request);
}
