// Calls a model with the openai package, which here retries nothing and takes nothing from the environment.
import OpenAI, { APIConnectionError, APIError } from "openai";
import { Oversized } from "./receive.ts";
import { TargetError } from "./target.ts";
import type { Received, Sent, Wire } from "./wire.ts";

type Chat = (path: string, body: object, signal: AbortSignal) => Promise<Received>;
type Fields = Record<string, string>;

/** `headers` are in lower case, and include the key. */
export function chatClient(wire: Wire, baseURL: string, headers: Fields, query: Fields): Chat {
  const sent = { accept: "application/json", ...headers, "content-type": "application/json" };
  // The package hands back each response's own headers object, by which its events and their times are found again.
  const replies = new WeakMap<Headers, Received>();
  // The package would add headers about this machine, and any that OPENAI_CUSTOM_HEADERS lists, whoever the provider is.
  class Client extends OpenAI {
    override async buildRequest({ path, body, signal }: Parameters<OpenAI["buildRequest"]>[0]) {
      const req = { method: "POST", headers: sent as never, body: JSON.stringify(body), signal: signal! };
      return { req, url: this.buildURL(path, undefined), timeout: this.timeout };
    }

    // Node's own fetch refuses ports such as 6000 and 10080, hides a proxy's 407, and has no limit on a reply's size.
    override async fetchWithTimeout(url: string, request: RequestInit | undefined): Promise<Response> {
      const reply = await wire.send(url, request as Sent);
      const response = new Response(null, { status: Math.min(reply.status, 599) });
      replies.set(response.headers, reply);
      return response;
    }
  }
  const client = new Client({
    ...{ baseURL, apiKey: "none", logLevel: "off", defaultQuery: query },
    // The gateway has the one layer of retries and timeouts.
    maxRetries: 0,
  });
  return async (path, body, signal) => {
    try {
      return replies.get((await client.post(path, { body, signal }).asResponse()).headers)!;
    } catch (error) {
      if (error instanceof APIError && error.status) return replies.get(error.headers)!;
      if (!(error instanceof APIConnectionError)) throw error;
      throw error.cause instanceof TargetError || error.cause instanceof Oversized ? error.cause : wire.explain(error);
    }
  };
}
