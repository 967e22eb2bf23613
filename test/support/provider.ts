// A fake OpenAI-compatible provider, for faults and load. It bills every call and marks each reply with a nonce.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { sleep } from "../../libs/async.ts";
import { Random } from "../../libs/random.ts";

export interface Call {
  prompt: string;
  body: Record<string, unknown>;
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  /** When it came, by `performance.now`. */
  at: number;
  /** Sent back as the model's version. */
  nonce: string;
}

export interface Response {
  content?: string | null;
  finishReason?: string;
  status?: number;
  error?: object;
  headers?: Record<string, string>;
  /** More fields of the message, such as its reasoning. */
  message?: object;
  usage?: object | null;
  /** The whole body, in place of a completion or an error. Text is sent as it is. */
  body?: unknown;
  /** Writes the body itself. */
  stream?: (response: ServerResponse) => void;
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

  readonly #server;
  readonly #scheme: string;

  constructor(tls?: { key: string; cert: string }) {
    const listener = (request: IncomingMessage, response: ServerResponse) => this.#serve(request, response);
    this.#server = tls ? createTlsServer(tls, listener) : createServer(listener);
    this.#scheme = tls ? "https" : "http";
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const sent = await text(request).catch(() => undefined);
    if (sent === undefined) return void response.destroy();
    const body = JSON.parse(sent || "{}");
    const call = {
      ...{ body, method: request.method!, url: request.url!, headers: request.headers, at: performance.now() },
      prompt: body.messages?.at(-1).content ?? "",
      nonce: `nonce-${++this.#billed}`,
    };
    this.calls.push(call);
    this.mostInFlight = Math.max(this.mostInFlight, ++this.inFlight);
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    const given = (await this.respond(call)) ?? {};
    const { content = guess(call.prompt), finishReason = "stop", status = 200, error, headers, message } = given;
    const { usage = { prompt_tokens: 40, completion_tokens: 2 } } = given;
    this.inFlight--;
    const completion = {
      model: call.nonce,
      choices: [{ message: { role: "assistant", content, ...message }, finish_reason: finishReason }],
      usage,
    };
    response.writeHead(status, { "content-type": "application/json", ...headers });
    const whole = given.body ?? (status === 200 ? completion : { error });
    if (given.stream) given.stream(response);
    else response.end(typeof whole === "string" ? whole : JSON.stringify(whole));
  }

  async start(port = 0): Promise<this> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    return this;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  get url(): string {
    return `${this.#scheme}://127.0.0.1:${this.port}/v1`;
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
