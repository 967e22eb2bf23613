// One HTTP exchange with a target: with its credentials, and a bounded reply. No redirect is followed.

import type { Dispatcher } from "undici";
import type { Fetch } from "../../../libs/credentials/oauth.ts";
import { invalid, rootCause } from "../../../libs/errors.ts";
import { fetchThrough } from "../../../libs/outbound/agent.ts";
import type { HeaderReader } from "../../../libs/text/waits.ts";
import { asTargetError, type Signer, signerFor } from "./credentials.ts";
import { Link } from "./link.ts";
import { BrokenOff, Oversized, receive } from "./receive.ts";
import { Secrets } from "./secrets.ts";
import { jsonOf, type Stream, streamOf } from "./stream.ts";
import { type Connection, TargetError } from "./target.ts";

/** A token may be revoked early, and the next may be too before a waiting call is sent again. */
const MAX_RENEWALS = 2;

/** A connection that was made and then broke. Any other code means that nothing could be reached. */
const BROKEN = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_|HEADERS_)|HPE_)/;
const WANTS_CERTIFICATE = /ALERT_(CERTIFICATE_(REQUIRED|EXPIRED|UNKNOWN)|BAD_CERTIFICATE|UNKNOWN_CA)/;
export const PROXY_PASSWORD = "Give the proxy's address, with its password, in HTTPS_PROXY or through proxy-env.";
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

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
    const request = {
      method,
      origin,
      path: pathname + search,
      body: body ?? null,
      headers: { "user-agent": "halluhunter", ...headers },
    };
    const {
      status,
      headers: raw,
      chunks,
    } = await receive(this.#link.agent, request, signal).catch((error: unknown) => {
      if (error instanceof Oversized) throw error;
      if (!(error instanceof BrokenOff)) throw this.explain(error);
      const cause = this.secrets.hideInError(rootCause(error));
      throw new TargetError("erratic", `${origin} broke off its reply (${cause}).`, { billed: true });
    });
    const given = readerOf(raw);
    const type = given.get("content-type") ?? "";
    // Text may be JSON whatever its content type says.
    const text = chunks.map((chunk) => chunk.text).join("");
    const json = jsonOf(text);
    return { status, headers: given, text, json, stream: streamOf(chunks, text, type, json) };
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
