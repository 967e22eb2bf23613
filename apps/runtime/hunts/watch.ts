// Watches a hunt until it ends or is stopped. The commands and the library share this.
import { atMost, retryOnOutage } from "../../../libs/async.ts";
import { Fault, hasCode, messageOf } from "../../../libs/errors.ts";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Api } from "../connect.ts";

const PAUSE_WAIT_MS = 5000;

export class NotPaused extends Fault {
  constructor(id: string, reason: string) {
    super("unavailable", `Hunt ${id} could not be marked as paused. ${reason}`);
  }
}

async function pause(api: Api, id: string): Promise<void> {
  try {
    if (!(await atMost(PAUSE_WAIT_MS, api.hunts.pauseHunt({ id })))) throw new Error("No answer came in time.");
  } catch (error) {
    // It may have ended meanwhile.
    if (!hasCode(error, "failed_precondition")) throw new NotPaused(id, messageOf(error));
  }
}

export interface Watching {
  stop: AbortSignal | undefined;
  onProgress: ((hunt: Hunt) => void) | undefined;
  onOutage?: (error: unknown) => void;
}

/**
 * `stop` pauses the hunt and ends the watch. If the pause cannot be stored, as on a full disk, this rejects with
 * `NotPaused`, and the caller stops the services that run in its process.
 */
export async function watchHunt(api: Api, id: string, { stop, onProgress, onOutage }: Watching): Promise<void> {
  const done = new AbortController();
  const { signal } = done;
  const stopped = new Promise((resolve) => {
    if (stop?.aborted) resolve(undefined);
    stop?.addEventListener("abort", resolve, { signal });
  });
  async function watch(): Promise<void> {
    for await (const { hunt } of api.hunts.watchHunt({ id }, { signal })) onProgress?.(hunt!);
  }
  const watching = retryOnOutage(watch, signal, onOutage);
  try {
    await Promise.race([stopped, watching]);
    if (!stop?.aborted) return;
    await pause(api, id);
    // The watch ends when it sees the pause, unless someone has resumed the hunt already.
    await atMost(PAUSE_WAIT_MS, watching);
  } finally {
    done.abort();
  }
}
