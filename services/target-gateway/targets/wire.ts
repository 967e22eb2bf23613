// One HTTP exchange with a target: through its proxy, under its CA, with a bounded reply. No redirect is followed.
import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { invalid, rootCause } from "../../../libs/errors.ts";
import { cannotRead } from "../../../libs/text/source.ts";
import { Secrets } from "./secrets.ts";
import { type Connection, TargetError } from "./target.ts";

const MAX_BODY_MIB = 8;
const UTF8 = new TextDecoder();

/** A connection that was made and then broke. Any other code means that nothing could be reached. */
const BROKEN = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_|HEADERS_)|HPE_)/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

export class Oversized extends Error {
  constructor() {
    super(`The response was cut off at ${MAX_BODY_MIB} MiB.`);
  }
}

export interface Sent {
  method: "GET" | "POST" | "PUT";
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal;
}

export interface Received {
  status: number;
  headers: Headers;
  text: string;
  /** Undefined unless the body is JSON. */
  json: unknown;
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

/** `body` is text, or JSON that is already parsed. Text may be JSON whatever its content type says. */
export function received(status: number, headers: Headers, body: unknown): Received {
  if (typeof body !== "string") return { status, headers, text: JSON.stringify(body) ?? "", json: body };
  try {
    return { status, headers, text: body, json: JSON.parse(body) };
  } catch {
    return { status, headers, text: body, json: undefined };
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
  readonly #origin: string;
  readonly #agent: Dispatcher;
  readonly #proxied: boolean;

  constructor(url: string, connection: Connection) {
    this.#origin = new URL(url).origin;
    const tls = trusted(connection.caFile);
    const proxy = proxyOf(connection, this.secrets);
    // No timeouts here: the gateway applies its own.
    const patient = { headersTimeout: 0, bodyTimeout: 0 };
    this.#proxied = proxy !== undefined;
    this.#agent = proxy
      ? new ProxyAgent({ ...patient, uri: proxy, requestTls: tls, proxyTls: tls, proxyTunnel: false })
      : new Agent({ ...patient, connect: tls });
  }

  /** Resolves once the whole body is in. */
  async send(url: string, { method, headers, body, signal }: Sent): Promise<Received> {
    const { pathname, search } = new URL(url);
    try {
      const response = await this.#agent.request({
        ...{ method, signal, origin: this.#origin, path: pathname + search, body: body ?? null },
        headers: { "user-agent": "halluhunter", ...headers },
      });
      const parts: Buffer[] = [];
      let bytes = 0;
      for await (const part of response.body as AsyncIterable<Buffer>) {
        bytes += part.length;
        if (bytes > MAX_BODY_MIB * 2 ** 20) throw new Oversized();
        parts.push(part);
      }
      const text = UTF8.decode(Buffer.concat(parts));
      return received(response.statusCode, new Headers(response.headers as Record<string, string>), text);
    } catch (error) {
      throw error instanceof Oversized ? error : this.explain(error);
    }
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  explain(error: unknown): TargetError {
    const code = String((error as { code?: unknown }).code);
    const said = `Cannot reach ${this.#origin} (${this.secrets.hideInError(rootCause(error))}).`;
    if (UNTRUSTED.test(code)) {
      return new TargetError("barred", `${said} If a private CA signed its certificate, name that with ca-file.`);
    }
    const mend = `Check the address${this.#proxied ? " and the proxy" : ""}, and that the server is up.`;
    return new TargetError(BROKEN.test(code) ? "erratic" : "unreachable", `${said} ${mend}`);
  }
}
