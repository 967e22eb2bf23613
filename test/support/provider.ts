// A fake OpenAI-compatible provider, for faults and load. It bills every call and marks each reply with a nonce.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { sleep } from "../../libs/async.ts";
import { Random } from "../../libs/random.ts";

export interface Call {
  prompt: string;
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  /** Sent back as the model's version. */
  nonce: string;
}

export interface Response {
  content?: string | null;
  finishReason?: string;
  status?: number;
  error?: object;
  headers?: Record<string, string>;
}

/** A guess that depends on the prompt alone. */
export function guess(prompt: string): string {
  const choices = prompt.includes("'Yes' or 'No'")
    ? ["Yes", "No"]
    : prompt.includes("'A', 'B'")
      ? [..."ABCD"]
      : ["Dunmarrow", "I do not know"];
  return choices[new Random(prompt).below(choices.length)]!;
}

export class Provider {
  calls: Call[] = [];
  inFlight = 0;
  mostInFlight = 0;
  latencyMs = 0;
  /** Returning nothing leaves the reply to `guess`. */
  respond: (call: Call) => Response | undefined | Promise<Response | undefined> = () => undefined;
  #billed = 0;

  readonly #server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => undefined)) as { messages: { content: string }[] } | undefined;
    if (!body) return void response.destroy();
    const call = {
      prompt: body.messages.at(-1)!.content,
      body,
      headers: request.headers,
      nonce: `nonce-${++this.#billed}`,
    };
    this.calls.push(call);
    this.mostInFlight = Math.max(this.mostInFlight, ++this.inFlight);
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    const {
      content = guess(call.prompt),
      finishReason = "stop",
      status = 200,
      error,
      headers,
    } = (await this.respond(call)) ?? {};
    this.inFlight--;
    const completion = {
      model: call.nonce,
      choices: [{ message: { role: "assistant", content }, finish_reason: finishReason }],
      usage: { prompt_tokens: 40, completion_tokens: 2 },
    };
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify(status === 200 ? completion : { error }));
  });

  async start(port = 0): Promise<this> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    return this;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  get flags(): string[] {
    return ["--base-url", this.url, "--model", "fake"];
  }

  reset(latencyMs = 0): void {
    Object.assign(this, { calls: [], mostInFlight: 0, latencyMs, respond: () => undefined });
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}
