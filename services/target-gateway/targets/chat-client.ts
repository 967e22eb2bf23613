// Calls a model with the openai package, which here retries nothing and takes nothing from the environment.
import OpenAI, { APIConnectionError, APIError } from "openai";
import { type Json, TargetError } from "./target.ts";
import { Oversized, type Received, received, type Wire } from "./wire.ts";

class Client extends OpenAI {
  /** Keeps the whole body. The package keeps only its `error` field, which Gemini and vLLM do not send. */
  protected override makeStatusError(status: number, json: object, text: string | undefined, headers: Headers) {
    return new APIError(status, json ?? text, undefined, headers);
  }
}

type Chat = (body: Record<string, Json>, signal: AbortSignal) => Promise<Received>;
type Fields = Record<string, string>;

/** `headers` are in lower case, and include the key. */
export function chatClient(wire: Wire, baseURL: string, headers: Fields, query: Fields): Chat {
  // The package adds headers about this machine, and any that OPENAI_CUSTOM_HEADERS lists, whoever the provider is.
  const wanted = ["accept", "content-type", ...Object.keys(headers)];
  const client = new Client({
    ...{ baseURL, apiKey: "none", organization: null, project: null, logLevel: "off" },
    defaultHeaders: { accept: "application/json", authorization: null, ...headers },
    defaultQuery: query,
    // The gateway has the one layer of retries and timeouts.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    // Node's own fetch refuses ports such as 6000 and 10080, hides a proxy's 407, and has no limit on a reply's size.
    fetch: async (url, init) => {
      const { headers: all, body, signal } = init as { headers: Headers; body: string; signal: AbortSignal };
      const sent = Object.fromEntries(wanted.map((name) => [name, all.get(name)!]));
      const reply = await wire.send(String(url), { method: "POST", headers: sent, body, signal });
      return new Response(reply.text || null, { status: Math.min(reply.status, 599), headers: reply.headers });
    },
  });
  return async (body, signal) => {
    const call = client.chat.completions.create(body as object as OpenAI.ChatCompletionCreateParams, { signal });
    try {
      const { status, headers } = await call.asResponse();
      // A body that is broken JSON is treated as an empty one.
      return received(status, headers, await call.catch(() => ""));
    } catch (error) {
      if (error instanceof APIError && error.status) return received(error.status, error.headers, error.error);
      if (!(error instanceof APIConnectionError)) throw error;
      throw error.cause instanceof TargetError || error.cause instanceof Oversized ? error.cause : wire.explain(error);
    }
  };
}
