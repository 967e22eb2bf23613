// Watches a hunt to its end, writes its results, and decides the exit code.
import { join } from "node:path";
import { retryOnOutage } from "../../../libs/async.ts";
import { messageOf } from "../../../libs/errors.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { graded } from "../../console/format.ts";
import type { Api } from "../../runtime/connect.ts";
import { NotPaused, watchHunt } from "../../runtime/hunts/watch.ts";
import { resultOf, unfinished, writeGate } from "../../runtime/results/gate.ts";
import { writeResults } from "../../runtime/results/results.ts";
import { flagsToFind, huntFolder, type SavedCommand } from "../../runtime/saved-command.ts";
import { gateOf } from "../../runtime/settings/gate.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print, tell, terminalLog } from "../../runtime/terminal.ts";
import { EXIT } from "../exit.ts";
import { Progress } from "../output/progress.ts";
import { summaryText } from "../output/summary.ts";
import { tellGate } from "./gate.ts";

const warn = (error: unknown): void => terminalLog.warn({}, messageOf(error));

/** Retries while the server is down: it may restart during a hunt, and the hunt continues. */
const patiently = <T>(work: () => Promise<T>): Promise<T> => retryOnOutage(work, new AbortController().signal, warn);

/** Resolves to whether the user interrupted it. The first Ctrl-C pauses the hunt; a second quits at once. */
async function watch(api: Api, id: string): Promise<boolean> {
  const progress = new Progress();
  const stopping = new AbortController();
  const interrupt = (): void => {
    if (stopping.signal.aborted) process.exit(EXIT.interrupted);
    tell("Pausing. Press Ctrl-C again to quit at once.");
    stopping.abort();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  try {
    await watchHunt(api, id, { stop: stopping.signal, onProgress: (hunt) => progress.show(hunt), onOutage: warn });
  } finally {
    progress.clear();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
  return stopping.signal.aborted;
}

export async function follow(api: Api, id: string, settings: Resolved, saved: SavedCommand): Promise<number> {
  const flags = flagsToFind(settings);
  const where = flags.map((word) => ` ${word}`).join("");
  const interrupted = await watch(api, id).catch((error: unknown) => {
    if (error instanceof NotPaused) return error;
    throw error;
  });
  if (interrupted instanceof NotPaused) {
    const next = settings.server
      ? `It may go on at the server. To end it: halluhunter cancel ${id}${where}`
      : `It stops here all the same. To go on: halluhunter resume ${id}${where}`;
    tell(`${interrupted.message}\n${next}`);
    return EXIT.interrupted;
  }
  const summarise = (): ReturnType<Api["hunts"]["getSummary"]> => api.hunts.getSummary({ huntId: id });
  const summary = (await (interrupted ? summarise() : patiently(summarise))).summary!;
  const hunt = summary.hunt!;
  const { state, reason, judged } = hunt;
  const out = saved.out ?? huntFolder(settings["data-dir"], id);
  if (state === HuntState.FINISHED) {
    const given = gateOf({ ...settings, "min-accuracy": saved.minAccuracy });
    const gate = await patiently(() => resultOf(api, hunt, given));
    const findings = await patiently(() => writeResults(api, summary, out, gate, flags));
    await print(`${summaryText(summary, findings, gate)}Report: ${join(out, "report.html")}\n`);
    if (gate) return tellGate(gate, await patiently(() => writeGate(api, hunt, gate, out)));
    if (graded(summary.total!) > 0) return EXIT.done;
    tell("Could not measure: no reply could be graded. See the replies in records.jsonl.");
    return EXIT.couldNotMeasure;
  }
  const cancelled = state === HuntState.CANCELLED;
  const why = cancelled ? `Hunt ${id} was cancelled.` : `Hunt ${id} is paused.${interrupted ? "" : ` ${reason}`}`;
  const gate = hunt.manifest!.settings!.gate && unfinished(hunt, why);
  if (judged > 0 && !interrupted) {
    await patiently(() => writeResults(api, summary, out, gate, flags));
    tell(`Report so far: ${join(out, "report.html")}`);
  }
  if (gate) await writeGate(api, hunt, gate, out);
  const neverAnswered = judged === 0 && !interrupted && saved.target?.definition.kind === "endpoint";
  const mend = neverAnswered
    ? "\nThat takes a new --base-url or --api-key-env. For another model, start a new hunt."
    : "";
  tell(cancelled ? why : `${why}\nTo go on: halluhunter resume ${id}${where}${mend}`);
  return interrupted ? EXIT.interrupted : EXIT.couldNotMeasure;
}
