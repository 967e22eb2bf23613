import { Fault, failedPrecondition, messageOf } from "../errors.ts";
import type { Identity } from "../proto/halluhunter/evaluator/v1/access_pb.ts";
import type { Log } from "../telemetry/log.ts";
import type { TlsFiles } from "../tls.ts";
import { readCaller } from "./caller.ts";
import type { CallOptions, Route } from "./route.ts";

/** Authorises a call before its body is read. Resolves to the caller's identity, if the listener authenticates. */
export type Admit = (call: {
  path: string;
  authorization: string | undefined;
  address: string;
}) => Promise<Identity | undefined>;

/** An authenticated identity overrides the caller header. With neither, the transport may supply a name. */
export function whoCalls(identity: Identity | undefined, header: unknown): Pick<CallOptions, "caller" | "identity"> {
  if (identity) return { caller: identity.name, identity };
  const caller = readCaller(header);
  return caller ? { caller } : {};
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
