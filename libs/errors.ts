/** gRPC's status codes, under the names that the HTTP API also uses. */
export const STATUS = {
  canceled: { grpc: 1, http: 499 },
  invalid_argument: { grpc: 3, http: 400 },
  deadline_exceeded: { grpc: 4, http: 504 },
  not_found: { grpc: 5, http: 404 },
  already_exists: { grpc: 6, http: 409 },
  permission_denied: { grpc: 7, http: 403 },
  resource_exhausted: { grpc: 8, http: 413 },
  failed_precondition: { grpc: 9, http: 400 },
  aborted: { grpc: 10, http: 409 },
  unimplemented: { grpc: 12, http: 501 },
  internal: { grpc: 13, http: 500 },
  unavailable: { grpc: 14, http: 503 },
  unauthenticated: { grpc: 16, http: 401 },
} as const;

export type Code = keyof typeof STATUS;

/** An error whose message is written for the user, and whose code is preserved by every transport. */
export class Fault extends Error {
  readonly code: Code;

  constructor(code: Code, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "Fault";
    this.code = code;
  }
}

export const invalid = (message: string): Fault => new Fault("invalid_argument", message);

export const failedPrecondition = (message: string): Fault => new Fault("failed_precondition", message);

export const notFound = (message: string): Fault => new Fault("not_found", message);

/** Puts the commonest network error in plain words. */
export const plainReason = (reason: string): string =>
  reason.replace(/.*ECONNREFUSED (\S*\d).*/s, "nothing is listening at $1.");

export const unavailable = (what: string, cause: unknown): Fault =>
  new Fault("unavailable", `${what} is unavailable: ${plainReason(messageOf(cause))}`, { cause });

export const hasCode = (error: unknown, ...codes: Code[]): error is Fault =>
  error instanceof Fault && codes.includes(error.code);

/** A handler for `catch` that turns a Fault with one of these codes into undefined. */
export const ignoring =
  (...codes: Code[]) =>
  (error: unknown): undefined => {
    if (!hasCode(error, ...codes)) throw error;
  };

/** A dependency is down, so the work should wait and be tried again. */
export const isOutage = (error: unknown): boolean => hasCode(error, "unavailable", "deadline_exceeded");

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The message at the bottom of a chain of causes, where network errors keep theirs. */
export function rootCause(error: unknown): string {
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

/** Users' text inside a message: quoted, on one line, and short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 79)}…` : text);
}
