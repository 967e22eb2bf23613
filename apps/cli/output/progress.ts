import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { oneLine, showStatus, tell } from "../../runtime/terminal.ts";

const BAR_WIDTH = 24;
/** Where standard error is a log, a line is written this often, and at each new round. */
const LOG_EVERY_MS = 10_000;

function roughTime(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export class Progress {
  /** The time estimate starts at the first verdict, so that it excludes loading the model. */
  #first: { at: number; judged: number } | undefined;
  #logged = { at: 0, round: -1 };

  show({ manifest, round, judged, findings, state, reason }: Hunt): void {
    const { rounds, questions } = manifest!.settings!;
    // Questions that are asked again come after the last round.
    const total = Math.max(rounds! * questions!, judged);
    const now = Date.now();
    if (judged > 0) this.#first ??= { at: now, judged };
    const done = judged - (this.#first?.judged ?? 0);
    const left =
      done > 0 && judged < total ? ` · ${roughTime(((now - this.#first!.at) / done) * (total - judged))} left` : "";
    const filled = Math.round((BAR_WIDTH * judged) / total);
    const bar = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
    const line =
      state === HuntState.RUNNING && reason
        ? `${judged}/${total} · waiting · ${oneLine(reason, 200)}`
        : `${bar} ${judged}/${total} · round ${round} · ${findings} error${findings === 1 ? "" : "s"} found${left}`;
    if (process.stderr.isTTY) showStatus(line);
    else if (round !== this.#logged.round || now - this.#logged.at > LOG_EVERY_MS) {
      tell(line);
      this.#logged = { at: now, round };
    }
  }

  clear(): void {
    showStatus("");
  }
}
