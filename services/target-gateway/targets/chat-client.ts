// The openai package, held to what the target sets: it retries nothing, and takes nothing from the environment.
import OpenAI, { APIConnectionError, APIError } from "openai";
import { type Json, TargetError } from "./target.ts";
import { Oversized, type Received, receive, type Wire } from "./wire.ts";

class Client extends OpenAI {
  /** Keeps the whole body, since not every provider puts its error under "error". */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, body, text, headers);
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
  const client = new Client({
    ...{ baseURL: baseUrl, apiKey: "none", organization: null, project: null, logLevel: "off" },
    defaultHeaders: { authorization: null, ...headers },
    defaultQuery: query,
    // The gateway has the one layer of retries and timeouts.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    fetch: (url, init) =>
      wire.fetch(String(url), {
        method: "POST",
        headers: only(init!.headers as Headers),
        body: init!.body as string,
        signal: init!.signal!,
      }),
  });
  return async (body, signal) => {
    try {
      const request = body as unknown as OpenAI.ChatCompletionCreateParamsNonStreaming;
      return await receive(await client.chat.completions.create(request, { signal }).asResponse());
    } catch (error) {
      if (error instanceof APIConnectionError) {
        const { cause } = error;
        throw cause instanceof TargetError || cause instanceof Oversized ? cause : wire.explain(error);
      }
      if (!(error instanceof APIError) || !error.status) throw error;
      const { status, headers: received, error: json, message } = error as APIError<number, Headers>;
      const text = json ? JSON.stringify(json) : message.replace(/^\d+ (status code \(no body\))?/, "");
      return { status, headers: received, json, text };
    }
  };
}
