// One HTTP exchange with a target: through its proxy, under its CA, with a bounded reply. No redirect is followed.
import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { invalid, rootCause } from "../../../libs/errors.ts";
import { cannotRead } from "../../../libs/text/source.ts";
import { Secrets } from "./secrets.ts";
import { type Chunk, jsonOf, STREAM_TYPES, type Stream, streamOf } from "./stream.ts";
import { type Connection, TargetError } from "./target.ts";

/** A stream spends some hundred bytes on each token. */
const [MAX_BODY_MIB, MAX_STREAM_MIB] = [8, 32];

/** A stream's last event. Some servers leave the connection open after it, so it is closed after a short wait. */
const LAST_EVENT =
  /(\[DONE\]|event: ?(done|end)\r?\n(data:.*)?|"(type|event)": ?"(done|end|message_end|response\.completed)".*)\s*\n$/;
const LINGER_MS = 1000;

/** A connection that was made and then broke. Any other code means that nothing could be reached. */
const BROKEN = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_|HEADERS_)|HPE_)/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

export class Oversized extends Error {
  constructor(mib: number) {
    super(`The response was cut off at ${mib} MiB.`);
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
  /** Undefined unless the body is a stream, whether or not one was asked for. */
  stream: Stream | undefined;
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

async function readBody(body: Dispatcher.ResponseData["body"], streamed: boolean): Promise<Chunk[]> {
  const mib = streamed ? MAX_STREAM_MIB : MAX_BODY_MIB;
  const decoder = new TextDecoder();
  const chunks: Chunk[] = [];
  let [bytes, tail] = [0, ""];
  let lingering: NodeJS.Timeout | undefined;
  try {
    for await (const part of body as AsyncIterable<Buffer>) {
      bytes += part.length;
      if (bytes > mib * 2 ** 20) throw new Oversized(mib);
      const text = decoder.decode(part, { stream: true });
      chunks.push({ text, at: performance.now() });
      // A comment only keeps the connection alive.
      if (!streamed || (lingering && /^\s*(:.*\s*)?$/.test(text.slice(0, 200)))) continue;
      tail = (tail + text).slice(-2000);
      clearTimeout(lingering);
      lingering = LAST_EVENT.test(tail) ? setTimeout(() => body.destroy(), LINGER_MS) : undefined;
    }
  } catch (error) {
    if (!lingering || error instanceof Oversized) throw error;
  } finally {
    clearTimeout(lingering);
  }
  return chunks;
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

  /** Resolves once the whole body is in. Every request to a target goes through here. */
  async send(url: string, { method, headers, body, signal }: Sent): Promise<Received> {
    const { origin, pathname, search } = new URL(url);
    const response = await this.#agent
      .request({
        ...{ method, signal, origin, path: pathname + search, body: body ?? null },
        headers: { "user-agent": "halluhunter", ...headers },
      })
      .catch((error: unknown) => Promise.reject(this.explain(error)));
    const given = new Headers(
      Object.entries(response.headers).flatMap(([name, values = []]) => [values].flat().map((value) => [name, value])),
    );
    const type = given.get("content-type") ?? "";
    const chunks = await readBody(response.body, STREAM_TYPES.test(type)).catch((error: unknown) => {
      if (error instanceof Oversized) throw error;
      const cause = this.secrets.hideInError(rootCause(error));
      throw new TargetError("erratic", `${origin} broke off its reply (${cause}).`, { billed: true });
    });
    // Text may be JSON whatever its content type says.
    const text = chunks.map((chunk) => chunk.text).join("");
    const json = jsonOf(text);
    return { status: response.statusCode, headers: given, text, json, stream: streamOf(chunks, text, type, json) };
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
