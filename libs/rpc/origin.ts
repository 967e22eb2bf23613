// Protects a listener against cross-site requests and DNS rebinding.
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { Fault, quote } from "../errors.ts";

const parse = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined);

export const isLoopback = (address: string): boolean => /^(::1|(::ffff:)?127(\.\d+){3})$/.test(address);

/** Localhost and IP addresses cannot be used for DNS rebinding. */
const isFixedName = (name: string): boolean => name === "localhost" || isIP(name.replace(/^\[|\]$/g, "")) > 0;

/**
 * Why a request is refused, if it is. The Origin header reveals a cross-site call. The Host header reveals DNS
 * rebinding, but can be checked only if the listener's host names are known.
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
