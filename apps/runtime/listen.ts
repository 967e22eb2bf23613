import { lookup } from "node:dns/promises";
import { invalid } from "../../libs/errors.ts";
import { builtFile } from "../../libs/paths.ts";
import { serveGrpc } from "../../libs/rpc/grpc-server.ts";
import { type HttpServing, serveHttp } from "../../libs/rpc/http-server.ts";
import { observedAdmit, observedRoute } from "../../libs/rpc/observed.ts";
import { isLoopback } from "../../libs/rpc/origin.ts";
import type { Listener } from "../../libs/rpc/serving.ts";
import { publicRoutes } from "./api.ts";
import { authorizer } from "./auth.ts";
import { peerListenerTls } from "./cluster.ts";
import { ANYONE, grantOf } from "./grants.ts";
import { frontDoor } from "./projects/door.ts";
import { accessSettings } from "./settings/access.ts";
import type { Resolved } from "./settings/settings.ts";
import type { System } from "./system.ts";

type Basics = Pick<HttpServing, "metrics" | "host" | "ready" | "log">;

export interface Listeners {
  grpc: Listener;
  http: Listener;
}

const portsOf = (settings: Resolved): { grpc: number; http: number } => ({
  grpc: settings["grpc-port"] ?? 50051,
  http: settings["http-port"] ?? 8080,
});

async function refuseToExpose(settings: Resolved, host: string, mend: string): Promise<void> {
  if (settings["allow-unauthenticated"]) return;
  const found = await lookup(host, { all: true }).catch(() => [{ address: host }]);
  if (found.every(({ address }) => isLoopback(address))) return;
  throw invalid(
    `On ${host}, anyone who can reach this server could spend its targets' budget and read its records. ${mend} ` +
      "If the network keeps others out, say so with --allow-unauthenticated.",
  );
}

/** Routes every public method and no other, and serves the console. */
export async function listenPublicly(settings: Resolved, { transport }: System, basics: Basics): Promise<Listeners> {
  const authenticates = accessSettings(settings) !== undefined;
  if (!authenticates) await refuseToExpose(settings, basics.host, "Turn on --auth, or set oidc in the config.");
  const { "tls-cert": cert, "tls-key": key, "caller-requests-per-second": rateLimit } = settings;
  const serving = {
    ...basics,
    routes: publicRoutes(frontDoor(transport)).map(observedRoute),
    tls: cert || key ? { cert, key } : undefined,
    admit: observedAdmit(authorizer(transport, { authenticates, rateLimit })),
  };
  const ports = portsOf(settings);
  return {
    grpc: await serveGrpc({ ...serving, port: ports.grpc }),
    http: await serveHttp({
      ...serving,
      port: ports.http,
      isOpen: (path) => grantOf(path) === ANYONE,
      site: builtFile("console"),
      allowedHosts: settings["allowed-hosts"],
    }),
  };
}

/** An internal service authenticates its callers only by their certificates. */
export async function listenAsPeer(settings: Resolved, system: System, basics: Basics): Promise<Listeners> {
  const routes = system.routes.map(observedRoute);
  const tls = peerListenerTls(settings.cluster ?? {});
  if (!tls?.ca) await refuseToExpose(settings, basics.host, "Set cluster.tls in the config, for mutual TLS.");
  const ports = portsOf(settings);
  return {
    grpc: await serveGrpc({ ...basics, routes, tls, port: ports.grpc }),
    // Probes have no client certificate, so under TLS they use a plain HTTP port that serves no methods.
    http: await serveHttp({ ...basics, routes: tls ? [] : routes, port: ports.http }),
  };
}
