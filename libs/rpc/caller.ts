// The caller's name. It is sent as one header, which the public listener sets once it has authenticated the call.
import { invalid } from "../errors.ts";
import type { Transport } from "./route.ts";

/** Over HTTP and as gRPC metadata. Its value is percent-encoded UTF-8. */
export const CALLER_HEADER = "halluhunter-caller";

const MAX_CALLER_CHARS = 200;

export const callerHeaders = (caller: string | undefined): Record<string, string> =>
  caller ? { [CALLER_HEADER]: encodeURIComponent(caller.toWellFormed()) } : {};

export const tokenHeaders = (token: string | undefined): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

function decoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

/** The name in the header's value, or "" when there is none. */
export function readCaller(value: unknown): string {
  const caller = typeof value === "string" ? decoded(value).trim() : "";
  if (caller.length > MAX_CALLER_CHARS || /\p{Cc}/u.test(caller)) {
    throw invalid(`The ${CALLER_HEADER} header must be a name of at most ${MAX_CALLER_CHARS} characters, on one line.`);
  }
  return caller;
}

/** Makes every call in this caller's name. */
export const asCaller = (transport: Transport, caller: string): Transport => ({
  call: (method, request, options) => transport.call(method, request, { caller, ...options }),
  stream: (method, request, options) => transport.stream(method, request, { caller, ...options }),
});
