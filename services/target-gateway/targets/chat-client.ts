// The openai package, held to what the target sets: it retries nothing, and takes nothing from the environment.
import OpenAI, { APIConnectionError } from "openai";
import { type Json, TargetError } from "./target.ts";
import { Oversized, type Received, type Wire } from "./wire.ts";

/** Carries a reply through the package untouched. It would spend as long on a body's stream as on the whole call. */
class Carrier extends Response {
  readonly received: Received;

  constructor(received: Received) {
    super();
    this.received = received;
  }
}

export interface ChatOptions {
  baseUrl: string;
  /** In lower case, the key's included. */
  headers: Record<string, string>;
  query: Record<string, string>;
}

export type Chat = (body: Record<string, Json>, signal: AbortSignal) => Promise<Received>;

export function chatClient(wire: Wire, { baseUrl, headers, query }: ChatOptions): Chat {
  // The package adds headers about this machine, and any that OPENAI_CUSTOM_HEADERS lists, whoever the provider is.
  const wanted = ["accept", "content-type", ...Object.keys(headers)];
  const only = (all: Headers): Record<string, string> =>
    Object.fromEntries(wanted.map((name) => [name, all.get(name)!]));
  const client = new OpenAI({
    ...{ baseURL: baseUrl, apiKey: "none", organization: null, project: null, logLevel: "off" },
    defaultHeaders: { authorization: null, ...headers },
    defaultQuery: query,
    // The gateway has the one layer of retries and timeouts.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    fetch: async (url, init) => {
      const { headers: all, body, signal } = init as { headers: Headers; body: string; signal: AbortSignal };
      return new Carrier(await wire.send(String(url), { method: "POST", headers: only(all), body, signal }));
    },
  });
  return async (body, signal) => {
    try {
      const request = body as unknown as OpenAI.ChatCompletionCreateParamsNonStreaming;
      return ((await client.chat.completions.create(request, { signal }).asResponse()) as Carrier).received;
    } catch (error) {
      if (!(error instanceof APIConnectionError)) throw error;
      const { cause } = error;
      throw cause instanceof TargetError || cause instanceof Oversized ? cause : wire.explain(error);
    }
  };
}
