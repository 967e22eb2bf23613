// One HTTP exchange with a target: with its credentials, and a bounded reply. No redirect is followed.

import { StringDecoder } from "node:string_decoder";
import type { Dispatcher } from "undici";
import type { Fetch } from "../../../libs/credentials/oauth.ts";
import { invalid, rootCause } from "../../../libs/errors.ts";
import { fetchThrough } from "../../../libs/outbound/agent.ts";
import type { HeaderReader } from "../../../libs/text/waits.ts";
import { asTargetError, type Signer, signerFor } from "./credentials.ts";
import { Link } from "./link.ts";
import { Secrets } from "./secrets.ts";
import { type Chunk, jsonOf, STREAM_TYPES, type Stream, streamOf } from "./stream.ts";
import { type Connection, TargetError } from "./target.ts";

/** A stream spends some hundred bytes on each token. */
const [MAX_BODY_MIB, MAX_STREAM_MIB] = [8, 32];

/** A stream's last event. Some servers leave the connection open after it, so it is closed after a short wait. */
const LAST_EVENT =
  /(\[DONE\]|event: ?(done|end)\r?\n(data:.*)?|"(type|event)": ?"(done|end|message_end|response\.completed)".*)\s*\n$/;
const LINGER_MS = 1000;
/** A token may be revoked early, and the next may be too before a waiting call is sent again. */
const MAX_RENEWALS = 2;

/** A connection that was made and then broke. Any other code means that nothing could be reached. */
const BROKEN = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_|HEADERS_)|HPE_)/;
const WANTS_CERTIFICATE = /ALERT_(CERTIFICATE_(REQUIRED|EXPIRED|UNKNOWN)|BAD_CERTIFICATE|UNKNOWN_CA)/;
export const PROXY_PASSWORD = "Give the proxy's address, with its password, in HTTPS_PROXY or through proxy-env.";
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
  headers: HeaderReader & { getSetCookie(): string[]; keys(): string[] };
  text: string;
  /** Undefined unless the body is JSON. */
  json: unknown;
  /** Undefined unless the body is a stream, whether or not one was asked for. */
  stream: Stream | undefined;
}

async function readBody(body: Dispatcher.ResponseData["body"], streamed: boolean): Promise<Chunk[]> {
  const mib = streamed ? MAX_STREAM_MIB : MAX_BODY_MIB;
  const decoder = new StringDecoder();
  const chunks: Chunk[] = [];
  let [bytes, tail] = [0, ""];
  let lingering: NodeJS.Timeout | undefined;
  try {
    for await (const part of body as AsyncIterable<Buffer>) {
      bytes += part.length;
      if (bytes > mib * 2 ** 20) throw new Oversized(mib);
      const text = chunks.length > 0 ? decoder.write(part) : decoder.write(part).replace(/^\ufeff/, "");
      if (!text) continue;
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

/** Far cheaper to make than a `Headers`, and reads the same. */
const readerOf = (headers: Dispatcher.ResponseData["headers"]): Received["headers"] => ({
  keys: () => Object.keys(headers).sort(),
  getSetCookie: () => [headers["set-cookie"] ?? []].flat(),
  get(name) {
    const value = headers[name.toLowerCase()];
    return Array.isArray(value) ? value.join(", ") : typeof value === "string" ? value.trim() : null;
  },
});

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
  readonly #link: Link;
  readonly #signer: Signer | undefined;

  constructor(url: string, connection: Connection) {
    const { origin, host } = new URL(url);
    this.#origin = origin;
    this.#link = new Link(connection, this.secrets);
    const fetch: Fetch = (address, request) => fetchThrough(this.#link.agent, address, request);
    this.#signer = connection.credentials && signerFor(connection.credentials, host, fetch, this.secrets);
  }

  /** Resolves once the whole body is in. Every request to a target goes through here. */
  async send(url: string, sent: Sent): Promise<Received> {
    if (!this.#signer) return this.#exchange(url, sent);
    for (let renewals = 0; ; renewals++) {
      const { headers, refused } = await this.#signer
        .sign(url, sent)
        .catch((error: unknown) => Promise.reject(asTargetError(error, this.secrets)));
      const response = await this.#exchange(url, { ...sent, headers });
      if (response.status !== 401 || !refused || renewals === MAX_RENEWALS) return response;
      refused();
    }
  }

  async #exchange(url: string, { method, headers, body, signal }: Sent): Promise<Received> {
    const { origin, pathname, search } = new URL(url);
    const response = await this.#link.agent
      .request({
        ...{ method, signal, origin, path: pathname + search, body: body ?? null },
        headers: { "user-agent": "halluhunter", ...headers },
      })
      .catch((error: unknown) => Promise.reject(this.explain(error)));
    const given = readerOf(response.headers);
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
    return this.#link.close();
  }

  explain(error: unknown): TargetError {
    const code = String((error as { code?: unknown }).code);
    const said = `Cannot reach ${this.#origin} (${this.secrets.hideInError(rootCause(error))}).`;
    if (/Proxy.*\(407\)/.test(rootCause(error))) return new TargetError("barred", `${said} ${PROXY_PASSWORD}`);
    if (WANTS_CERTIFICATE.test(code))
      return new TargetError(
        "barred",
        `${said} It wants a client certificate that it trusts: set client-cert and client-key.`,
      );
    if (UNTRUSTED.test(code)) {
      return new TargetError("barred", `${said} If a private CA signed its certificate, name that with ca-file.`);
    }
    const mend = `Check the address${this.#link.hasProxy ? " and the proxy" : ""}, and that the server is up.`;
    return new TargetError(BROKEN.test(code) ? "erratic" : "unreachable", `${said} ${mend}`);
  }
}
