export interface Route {
  /** A proxy's address, which may hold a password. */
  proxy?: string | undefined;
  /** PEM files: a private CA to trust beside the public ones, and a client certificate with its key. */
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
}

let usual: Route = {};

/** What every call uses, unless its target has a proxy or a CA of its own. */
export const usualRoute = (): Route => usual;

export function setUsualRoute(route: Route): void {
  if (route.proxy !== usual.proxy || route.ca !== usual.ca) usual = route;
}
