import { type DescMethod, fromJson, type JsonValue, type Message, toJsonString } from "@bufbuild/protobuf";
import { type Code, Fault, plainReason, rootCause, STATUS } from "../errors.ts";
import { callerHeaders } from "./caller.ts";
import { JSON_LINES, splitLines } from "./json-lines.ts";
import { type CallOptions, DEFAULT_DEADLINE_MS, pathOf, type RemoteTransport } from "./route.ts";

interface FaultJson {
  code?: string;
  message?: string;
}

/** A client for the JSON API, for networks that allow only HTTP. */
export function connectHttp(
  baseUrl: string,
  send: (url: string, request: RequestInit) => Promise<Response> = fetch,
): RemoteTransport {
  const read = (method: DescMethod, json: unknown): Message =>
    fromJson(method.output, json as JsonValue, { ignoreUnknownFields: true });

  const refusal = ({ code = "", message = "" }: FaultJson, status: number): Fault =>
    code in STATUS
      ? new Fault(code as Code, message)
      : new Fault("unavailable", `${baseUrl} answered with status ${status}.`);

  function faultOf(error: unknown, signal: AbortSignal | undefined): unknown {
    if (signal?.aborted) return signal.reason;
    const cause = (error as Error).cause ?? error;
    if (cause instanceof Fault) return cause;
    const code = (error as Error).name === "TimeoutError" ? "deadline_exceeded" : "unavailable";
    return new Fault(code, `The call to ${baseUrl} failed: ${plainReason(rootCause(error))}`);
  }

  async function post(
    method: DescMethod,
    request: Message | AsyncIterable<Message>,
    options: CallOptions,
  ): Promise<Response> {
    const upload = method.methodKind === "client_streaming";
    async function* lines(): AsyncIterable<Uint8Array> {
      for await (const message of request as AsyncIterable<Message>) {
        yield new TextEncoder().encode(`${toJsonString(method.input, message)}\n`);
      }
    }
    const deadline =
      method.methodKind === "unary" ? AbortSignal.timeout(options.timeoutMs ?? DEFAULT_DEADLINE_MS) : undefined;
    const response = await send(baseUrl.replace(/\/$/, "") + pathOf(method), {
      method: "POST",
      headers: { "content-type": upload ? JSON_LINES : "application/json", ...callerHeaders(options) },
      body: upload ? lines() : toJsonString(method.input, request as Message),
      duplex: "half",
      signal: AbortSignal.any([deadline, options.signal].filter((signal) => signal !== undefined)),
    } as RequestInit);
    if (response.ok) return response;
    throw refusal((await response.json().catch(() => ({}))) as FaultJson, response.status);
  }

  return {
    async call(method, request, options) {
      try {
        return read(method, await (await post(method, request, options)).json());
      } catch (error) {
        throw faultOf(error, options.signal);
      }
    },

    async *stream(method, request, options) {
      try {
        const { body, status } = await post(method, request, options);
        for await (const line of splitLines(body!)) {
          const { result, error } = JSON.parse(line) as { result?: unknown; error?: FaultJson };
          if (error) throw refusal(error, status);
          yield read(method, result);
        }
      } catch (error) {
        throw faultOf(error, options.signal);
      }
    },

    close() {},
  };
}
