import { sleep, Wakeup } from "../../../../libs/async.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Context } from "../context.ts";
import type { HuntRow } from "../store/hunts.ts";

/** All watchers read on the same beat, so that they share one query. */
const BEAT_MS = 100;
/** With no news for this long, a watcher reads anyway, and so learns that the store is down. */
const MAX_WAIT_MS = 30_000;

/** The hunt now and after each change, until it stops running. */
export async function* watch({ hunts, changes }: Context, id: string, signal?: AbortSignal): AsyncGenerator<HuntRow> {
  const wakeup = new Wakeup();
  const wake = (): void => wakeup.notify();
  const unfollow = changes.follow(id, wake);
  signal?.addEventListener("abort", wake);
  try {
    for (let sent = ""; !signal?.aborted; await sleep(BEAT_MS - (Date.now() % BEAT_MS), signal)) {
      const row = await hunts.get(id);
      const seen = `${row.state}/${row.round}/${row.judged}/${row.reason}`;
      if (seen !== sent) yield row;
      if (row.state !== HuntState.RUNNING) return;
      sent = seen;
      await wakeup.wait(MAX_WAIT_MS - (Date.now() % MAX_WAIT_MS));
    }
    signal?.throwIfAborted();
  } finally {
    unfollow();
    signal?.removeEventListener("abort", wake);
  }
}
