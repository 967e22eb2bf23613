// Builds the connections for a route. It is loaded at the first call, which keeps start-up short.
import { existsSync, readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { type Agent, type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import { invalid } from "../errors.ts";
import { readTls } from "../tls.ts";
import { type Route, usualRoute } from "./route.ts";

const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];
/** Where a cloud hands its machines and pods their credentials. No proxy can reach these for us. */
const METADATA_HOSTS = ["169.254.169.254", "169.254.170.2", "169.254.170.23", "metadata.google.internal"];

/** As curl reads it: the lower-case name first, and http:// if it has no scheme. */
function proxyIn(name: string): string | undefined {
  const value = (process.env[name.toLowerCase()] || process.env[name])?.trim();
  if (!value) return undefined;
  const address = value.includes("://") ? value : `http://${value}`;
  if (/^(https?|socks5):/i.test(address) && URL.canParse(address)) return address;
  throw invalid(`${name} must hold an address like http://user:password@host:3128.`);
}

/** The proxies for http:// and https:// addresses, each empty if there is none, and the hosts that need neither. */
export function proxiesFor({ proxy }: Route): Record<"httpProxy" | "httpsProxy" | "noProxy", string> {
  if (proxy) return { httpProxy: proxy, httpsProxy: proxy, noProxy: "" };
  const httpProxy = usualRoute().proxy ?? proxyIn("HTTP_PROXY") ?? proxyIn("ALL_PROXY") ?? "";
  const httpsProxy = usualRoute().proxy ?? proxyIn("HTTPS_PROXY") ?? httpProxy;
  const listed = (process.env.no_proxy || process.env.NO_PROXY || "").trim();
  // A proxy on another machine would take "localhost" to mean its own.
  const isRemote = [httpProxy, httpsProxy].some((each) => each && !THIS_MACHINE.includes(new URL(each).hostname));
  const direct = [listed, ...METADATA_HOSTS, ...(isRemote ? THIS_MACHINE : [])];
  return { httpProxy, httpsProxy, noProxy: listed === "*" ? listed : direct.join() };
}

/** Naming any CA turns off Node's own list and NODE_EXTRA_CA_CERTS, so both are named again. */
function trusting(file: string | undefined): { ca?: (string | Buffer)[] } {
  if (!file) return {};
  const extra = process.env.NODE_EXTRA_CA_CERTS ?? "";
  return { ca: [...rootCertificates, ...(existsSync(extra) ? [readFileSync(extra)] : []), readTls({ ca: file }).ca!] };
}

export function agentFor(route: Route, options: Agent.Options = {}): Dispatcher {
  const trust = trusting(route.ca ?? usualRoute().ca);
  return new EnvHttpProxyAgent({
    ...options,
    ...proxiesFor(route),
    ...{ requestTls: { ...trust, ...readTls({ cert: route.cert, key: route.key }) }, proxyTls: trust },
    // Many proxies tunnel only to port 443, so plain HTTP is forwarded.
    proxyTunnel: false,
  });
}

/** undici's own `fetch`, since Node's may be of another version than the agent. Only their types differ. */
export const fetchThrough = (dispatcher: Dispatcher, url: string | URL, request: RequestInit): Promise<Response> =>
  fetch(url, { ...(request as object), dispatcher }) as Promise<unknown> as Promise<Response>;
