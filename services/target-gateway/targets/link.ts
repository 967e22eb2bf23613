// A target's own connections: its proxy, its private CA, and its client certificate, which may be renewed on disk.
import type { Dispatcher } from "undici";
import { invalid } from "../../../libs/errors.ts";
import { agentFor, proxiesFor } from "../../../libs/outbound/agent.ts";
import { silentLog } from "../../../libs/telemetry/log.ts";
import { readTls, watchTls } from "../../../libs/tls.ts";
import type { Secrets } from "./secrets.ts";
import type { Connection } from "./target.ts";

/** The gateway applies its own timeouts. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

function proxyOf({ proxy, proxyEnv }: Connection, secrets: Secrets): string | undefined {
  if (!proxyEnv) return proxy;
  const address = secrets.read(proxyEnv, "The proxy");
  if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
    throw invalid(`${proxyEnv} must hold an address like http://user:password@host:3128.`);
  }
  return address;
}

export class Link {
  agent: Dispatcher;
  readonly hasProxy: boolean;
  readonly #stopWatching: (() => void) | undefined;

  constructor(connection: Connection, secrets: Secrets) {
    const identity = { cert: connection.clientCert, key: connection.clientKey };
    const route = { proxy: proxyOf(connection, secrets), ca: connection.caFile, ...identity };
    const { httpProxy, httpsProxy } = proxiesFor(route);
    const proxies = [httpProxy, httpsProxy].filter(Boolean).map((address) => new URL(address));
    for (const { username, password } of proxies) {
      if (password) for (const secret of [password, `${username}:${password}`]) secrets.add(decodeURIComponent(secret));
    }
    this.hasProxy = proxies.length > 0;
    this.agent = agentFor(route, PATIENT);
    if (!identity.cert) return;
    this.#stopWatching = watchTls(identity, readTls(identity), silentLog, () => {
      const old = this.agent;
      this.agent = agentFor(route, PATIENT);
      // Its calls in flight are finished first.
      void old.close();
    });
  }

  close(): Promise<void> {
    this.#stopWatching?.();
    return this.agent.destroy();
  }
}
