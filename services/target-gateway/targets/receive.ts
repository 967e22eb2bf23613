// Sends one request and gathers its response, up to a limit.
import { StringDecoder } from "node:string_decoder";
import type { Dispatcher } from "undici";
import { type Chunk, STREAM_TYPES } from "./stream.ts";

/** A stream spends some hundred bytes on each token. */
const [MAX_BODY_MIB, MAX_STREAM_MIB] = [8, 32];

/** A stream's last event. Some servers leave the connection open after it, so it is closed after a short wait. */
const LAST_EVENT =
  /(\[DONE\]|event: ?(done|end)\r?\n(data:.*)?|"(type|event)": ?"(done|end|message_end|response\.completed)".*)\s*\n$/;
const LINGER_MS = 1000;

export class Oversized extends Error {
  constructor(mib: number) {
    super(`The response was cut off at ${mib} MiB.`);
  }
}

/** The connection failed after the response had begun. */
export class BrokenOff extends Error {}

export interface RawResponse {
  status: number;
  headers: Dispatcher.ResponseData["headers"];
  chunks: Chunk[];
}

/** It uses undici's `dispatch`, since the stream that `request` makes of each body costs more than the rest of a call. */
export function receive(
  agent: Dispatcher,
  request: Dispatcher.DispatchOptions,
  signal: AbortSignal,
): Promise<RawResponse> {
  return new Promise((resolve, reject) => {
    const decoder = new StringDecoder();
    let response: RawResponse | undefined;
    let controller: Dispatcher.DispatchController | undefined;
    let lingering: NodeJS.Timeout | undefined;
    let streamed = false;
    let bytes = 0;
    let tail = "";
    const abort = (): void => controller?.abort(signal.reason as Error);
    signal.addEventListener("abort", abort);

    function end(error?: Error): void {
      signal.removeEventListener("abort", abort);
      clearTimeout(lingering);
      if (!response || error instanceof Oversized) reject(error);
      else if (error && !lingering) reject(new BrokenOff(error.message, { cause: error }));
      else resolve(response);
    }

    agent.dispatch(request, {
      onRequestStart(given) {
        controller = given;
        if (signal.aborted) abort();
      },
      onResponseStart(_, status, headers) {
        if (status < 200) return;
        response = { status, headers, chunks: [] };
        streamed = STREAM_TYPES.test(String(headers["content-type"]));
      },
      onResponseData(exchange, part) {
        const { chunks } = response!;
        const mib = streamed ? MAX_STREAM_MIB : MAX_BODY_MIB;
        bytes += part.length;
        if (bytes > mib * 2 ** 20) return exchange.abort(new Oversized(mib));
        const text = chunks.length > 0 ? decoder.write(part) : decoder.write(part).replace(/^\ufeff/, "");
        if (!text) return;
        chunks.push({ text, at: performance.now() });
        // A comment only keeps the connection alive.
        if (!streamed || (lingering && /^\s*(:.*\s*)?$/.test(text.slice(0, 200)))) return;
        tail = (tail + text).slice(-2000);
        clearTimeout(lingering);
        const close = (): void => exchange.abort(new Error("The stream has ended."));
        lingering = LAST_EVENT.test(tail) ? setTimeout(close, LINGER_MS) : undefined;
      },
      onResponseEnd: () => end(),
      onResponseError: (_, error) => end(error),
    });
  });
}
