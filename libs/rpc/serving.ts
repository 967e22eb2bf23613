import { Fault, messageOf } from "../errors.ts";
import type { Log } from "../telemetry/log.ts";
import type { TlsFiles } from "../tls.ts";
import type { Route } from "./route.ts";

/** What a listener serves, over gRPC or HTTP. */
export interface Serving {
  routes: Route[];
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** With a `ca`, callers must show a certificate that it signed. */
  tls?: TlsFiles | undefined;
  /** Rejects with the reason while the process should get no traffic. */
  ready(): Promise<void>;
  log: Log;
}

export interface Listener {
  port: number;
  /** Takes no new calls, ends streams so that their clients go elsewhere, and lets other calls finish. */
  close(): Promise<void>;
}

/** How long calls in hand get to finish when a listener closes. */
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

/** What a caller may be told. An unexpected error goes to the log instead. */
export function toFault(error: unknown, call: AbortSignal, log: Log): Fault {
  if (call.aborted)
    return call.reason instanceof Fault ? call.reason : new Fault("canceled", "The call was cancelled.");
  if (error instanceof Fault) return error;
  log.error({ err: error }, messageOf(error));
  return new Fault("internal", "An internal error occurred. The server's log has the details.");
}

export function cannotListen({ host, port }: Serving, flag: string, cause: unknown): Fault {
  return new Fault(
    "failed_precondition",
    `Cannot listen on ${host}:${port} (${messageOf(cause)}). Choose another ${flag}.`,
  );
}
