import { Fault, failedPrecondition, messageOf } from "../errors.ts";
import type { Identity } from "../proto/halluhunter/evaluator/v1/access_pb.ts";
import type { Log } from "../telemetry/log.ts";
import type { TlsFiles } from "../tls.ts";
import { CALLER_HEADER, PROJECT_HEADER, readCaller, readProject } from "./caller.ts";
import type { CallOptions, Route } from "./route.ts";

/** Authorises a call before its body is read. Resolves to the caller's identity, if the listener authenticates. */
export type Admit = (call: {
  path: string;
  authorization: string | undefined;
  address: string;
  /** The project header, unchecked. */
  project?: unknown;
}) => Promise<Identity | undefined>;

/** An authenticated identity overrides the headers. With neither, the transport may supply a name and a project. */
export function whoCalls(
  identity: Identity | undefined,
  header: (name: string) => unknown,
): Pick<CallOptions, "caller" | "identity" | "project"> {
  if (identity) return { caller: identity.name, identity, project: identity.project };
  const [caller, project] = [readCaller(header(CALLER_HEADER)), readProject(header(PROJECT_HEADER))];
  return { ...(caller && { caller }), ...(project && { project }) };
}

export interface Serving {
  routes: Route[];
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** With a `ca`, callers must show a certificate that it signed. */
  tls?: TlsFiles | undefined;
  admit?: Admit | undefined;
  /** Rejects with the reason while the process should get no traffic. */
  ready(): Promise<void>;
  log: Log;
}

export interface Listener {
  port: number;
  /** Takes no new calls, ends streams so that their clients go elsewhere, and lets other calls finish. */
  close(): Promise<void>;
}

/** How long calls in progress get to finish when a listener closes. */
export const CLOSE_WAIT_MS = 20_000;

/** The response streams that are open. They may last for hours, so closing does not wait for them. */
export class Streams {
  readonly #open = new Set<AbortController>();

  async during(call: AbortController, work: () => Promise<void>): Promise<void> {
    this.#open.add(call);
    try {
      await work();
    } finally {
      this.#open.delete(call);
    }
  }

  end(): void {
    for (const call of this.#open) call.abort(new Fault("unavailable", "The server is shutting down."));
  }
}

/** Converts an error to one that is safe to show to the caller. Unexpected errors are logged instead. */
export function toFault(error: unknown, call: AbortSignal | undefined, log: Log): Fault {
  if (call?.aborted)
    return call.reason instanceof Fault ? call.reason : new Fault("canceled", "The call was cancelled.");
  if (error instanceof Fault) return error;
  log.error({ err: error }, messageOf(error));
  return new Fault("internal", "An internal error occurred. The server's log has the details.");
}

export function cannotListen({ host, port }: Serving, flag: string, cause: unknown): Fault {
  return failedPrecondition(`Cannot listen on ${host}:${port} (${messageOf(cause)}). Choose another ${flag}.`);
}
