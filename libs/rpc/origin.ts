// Keeps other sites' pages from using a listener through a visitor's browser.
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { Fault, quote } from "../errors.ts";

const parse = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined);

export const isLoopback = (address: string): boolean => /^(::1|(::ffff:)?127(\.\d+){3})$/.test(address);

/** No other site can make one of these its own name. */
const isFixedName = (name: string): boolean => name === "localhost" || isIP(name.replace(/^\[|\]$/g, "")) > 0;

/**
 * Why a request is refused, if it is. Origin gives away a page that calls across sites. Host gives away a site that
 * has pointed its own name at this address, and can be checked only where the listener's names are known.
 */
export function foreignRequest(
  { host, origin }: IncomingHttpHeaders,
  { loopback, allowedHosts }: { loopback: boolean; allowedHosts: readonly string[] },
): Fault | undefined {
  const isAllowed = (url: URL | undefined): boolean => url !== undefined && allowedHosts.includes(url.hostname);
  const asked = parse(`http://${host}`);
  const namesKnown = loopback || allowedHosts.length > 0;
  if (host !== undefined && namesKnown && !isAllowed(asked) && !isFixedName(asked?.hostname ?? "")) {
    return new Fault(
      "permission_denied",
      `This server does not answer to the name ${quote(host)}. If the name is yours, add it to --allowed-hosts.`,
    );
  }
  if (origin === undefined) return undefined;
  const page = parse(origin);
  if (isAllowed(page) || (page && page.host === parse(`${page.protocol}//${host}`)?.host)) return undefined;
  return new Fault(
    "permission_denied",
    `A page at ${quote(origin)} may not call this server. If it is your proxy, add its name to --allowed-hosts.`,
  );
}
