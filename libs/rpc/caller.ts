// The caller's name and project. Each is sent as a header, which the public listener sets once it has authenticated the call.
import { isProject, PROJECT_RULE } from "../domain/project.ts";
import { invalid } from "../errors.ts";
import type { CallOptions, Transport } from "./route.ts";

/** Over HTTP and as gRPC metadata. Its value is percent-encoded UTF-8. */
export const CALLER_HEADER = "halluhunter-caller";

export const PROJECT_HEADER = "halluhunter-project";

const MAX_CALLER_CHARS = 200;

export const callerHeaders = ({
  caller,
  project,
}: Pick<CallOptions, "caller" | "project">): Record<string, string> => ({
  ...(caller && { [CALLER_HEADER]: encodeURIComponent(caller.toWellFormed()) }),
  ...(project && { [PROJECT_HEADER]: encodeURIComponent(project.toWellFormed()) }),
});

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

/** The project in the header's value, if there is one. */
export function readProject(value: unknown): string | undefined {
  if (!value) return undefined;
  if (typeof value === "string" && isProject(value)) return value;
  throw invalid(`The project ${PROJECT_RULE}.`);
}

/** Makes every call in this caller's name, and in this project. */
export const asCaller = (transport: Transport, caller: string, project?: string): Transport => ({
  call: (method, request, options) => transport.call(method, request, { caller, project, ...options }),
  stream: (method, request, options) => transport.stream(method, request, { caller, project, ...options }),
});
