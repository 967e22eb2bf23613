// One HTTP exchange with a target: through its proxy, under its CA, with a bounded reply. No redirect is followed.
import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { invalid, rootCause } from "../../../libs/errors.ts";
import { cannotRead } from "../../../libs/text/source.ts";
import { Secrets } from "./secrets.ts";
import { type Call, type Connection, type Headers, type Json, TargetError } from "./target.ts";

export const MAX_BODY_MIB = 8;

/** A connection that was made and then broke. Any other code means that nothing could be reached. */
const BROKEN = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_|HEADERS_)|HPE_)/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

export interface Request {
  method: "GET" | "POST" | "PUT";
  headers: Record<string, string>;
  query: Record<string, string>;
  body: Json | undefined;
}

export interface Response {
  status: number;
  headers: Headers;
  text: string;
  /** Undefined unless the body is JSON. */
  json: unknown;
  /** The body went past its limit, and was dropped. */
  oversized: boolean;
}

function trusted(caFile: string | undefined): { ca?: string[] } {
  if (!caFile) return {};
  let pem: string;
  try {
    pem = readFileSync(caFile, "utf8");
  } catch (error) {
    throw cannotRead(caFile, error);
  }
  if (!pem.includes("-----BEGIN CERTIFICATE-----")) throw invalid(`The ca-file ${caFile} holds no PEM certificate.`);
  return { ca: [...rootCertificates, pem] };
}

function proxyOf({ proxy, proxyEnv }: Connection, secrets: Secrets): string | undefined {
  if (!proxyEnv) return proxy;
  const address = secrets.read(proxyEnv, "The proxy");
  if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
    throw invalid(`${proxyEnv} must hold an address like http://user:password@host:3128.`);
  }
  const { username, password } = new URL(address);
  if (password) for (const secret of [password, `${username}:${password}`]) secrets.add(decodeURIComponent(secret));
  return address;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Names in lower case, so that a later header replaces an earlier one however it is spelled. */
export function checkedHeaders(headers: Record<string, string>): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value]) => {
    if (/[^\t -~]/.test(value))
      throw invalid(`The header ${name} would hold a line break or a character beyond ASCII.`);
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

export class Wire {
  readonly secrets = new Secrets();
  readonly #url: URL;
  readonly #agent: Dispatcher;
  readonly #proxied: boolean;

  constructor(url: string, connection: Connection) {
    this.#url = new URL(url);
    const tls = trusted(connection.caFile);
    const proxy = proxyOf(connection, this.secrets);
    // The gateway has the one layer of timeouts.
    const patient = { headersTimeout: 0, bodyTimeout: 0 };
    this.#proxied = proxy !== undefined;
    this.#agent = proxy
      ? new ProxyAgent({ ...patient, uri: proxy, requestTls: tls, proxyTls: tls, proxyTunnel: false })
      : new Agent({ ...patient, connect: tls });
  }

  async send({ method, headers, query, body }: Request, { signal, onHeaders }: Call): Promise<Response> {
    const search = new URLSearchParams(query).toString();
    try {
      const response = await this.#agent.request({
        ...{ method, signal, origin: this.#url.origin, path: this.#url.pathname + (search && `?${search}`) },
        headers: { "user-agent": "halluhunter", ...(body && { "content-type": "application/json" }), ...headers },
        body: body ? JSON.stringify(body) : null,
      });
      onHeaders(response.headers);
      const head = { status: response.statusCode, headers: response.headers };
      const parts: Buffer[] = [];
      let bytes = 0;
      for await (const part of response.body as AsyncIterable<Buffer>) {
        bytes += part.length;
        if (bytes > MAX_BODY_MIB * 2 ** 20) return { ...head, text: "", json: undefined, oversized: true };
        parts.push(part);
      }
      const text = Buffer.concat(parts)
        .toString()
        .replace(/^\uFEFF/, "");
      return { ...head, text, json: parsed(text), oversized: false };
    } catch (error) {
      throw this.#explain(error);
    }
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  #explain(error: unknown): TargetError {
    const code = String((error as { code?: unknown }).code);
    const said = `Cannot reach ${this.#url.origin} (${this.secrets.hideInError(rootCause(error))}).`;
    if (UNTRUSTED.test(code)) {
      return new TargetError("barred", `${said} If a private CA signed its certificate, name that with ca-file.`);
    }
    const mend = `Check the address${this.#proxied ? " and the proxy" : ""}, and that the server is up.`;
    return new TargetError(BROKEN.test(code) ? "erratic" : "unreachable", `${said} ${mend}`);
  }
}
