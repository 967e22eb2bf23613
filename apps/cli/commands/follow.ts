// Watches a hunt to its end, writes its results, and decides the exit code.
import { join, resolve } from "node:path";
import { outlast } from "../../../libs/async.ts";
import { messageOf } from "../../../libs/errors.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { GateSettings } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { graded } from "../../console/format.ts";
import { EXIT } from "../exit.ts";
import type { Api } from "../launch/connect.ts";
import { huntFolder, type Memo } from "../launch/memo.ts";
import { Progress } from "../output/progress.ts";
import { writeResults } from "../output/results.ts";
import { summaryText } from "../output/summary.ts";
import { print, tell, terminalLog } from "../output/terminal.ts";
import { gateOf } from "../settings/gate.ts";
import { DEFAULT_DATA_DIR, type Resolved } from "../settings/settings.ts";
import { resultOf, tellGate, unfinished, writeGate } from "./gate.ts";

/** A server may restart in the middle of a hunt, which goes on without its watcher. */
const patiently = <T>(work: () => Promise<T>): Promise<T> =>
  outlast(work, new AbortController().signal, (error) => terminalLog.warn({}, messageOf(error)));

/** Resolves to whether the user interrupted it. The first Ctrl-C pauses the hunt; a second quits at once. */
async function watch(api: Api, id: string): Promise<boolean> {
  const progress = new Progress();
  let interrupted = false;
  const interrupt = (): void => {
    if (interrupted) process.exit(EXIT.interrupted);
    interrupted = true;
    tell("Pausing. Press Ctrl-C again to quit at once.");
    api.hunts.pauseHunt({ id }).catch((error: unknown) => tell(messageOf(error)));
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  try {
    await patiently(async () => {
      for await (const { hunt } of api.hunts.watchHunt({ id })) progress.show(hunt!);
    });
  } finally {
    progress.clear();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
  return interrupted;
}

async function applyGate(api: Api, { hunt, total }: Summary, gate: GateSettings, out: string): Promise<number> {
  const result = await patiently(() => resultOf(api, hunt!, gate));
  if (result) return tellGate(result, await patiently(() => writeGate(api, hunt!, result, out)));
  if (graded(total!) > 0) return EXIT.done;
  tell("Could not measure: no reply could be graded. See the replies in records.jsonl.");
  return EXIT.couldNotMeasure;
}

const dataDirFlag = (dataDir: string): string =>
  dataDir === resolve(process.env.HALLUHUNTER_DATA_DIR || DEFAULT_DATA_DIR) ? "" : ` --data-dir ${dataDir}`;

export async function follow(api: Api, id: string, settings: Resolved, memo: Memo): Promise<number> {
  const interrupted = await watch(api, id);
  const summary = (await patiently(() => api.hunts.getSummary({ huntId: id }))).summary!;
  const { state, reason, judged } = summary.hunt!;
  const out = memo.out ?? huntFolder(settings["data-dir"], id);
  if (state === HuntState.FINISHED) {
    const findings = await patiently(() => writeResults(api, summary, out));
    await print(`${summaryText(summary, findings)}Report: ${join(out, "report.html")}\n`);
    return applyGate(api, summary, gateOf({ ...settings, "min-accuracy": memo.minAccuracy }), out);
  }
  if (judged > 0 && !interrupted) {
    await patiently(() => writeResults(api, summary, out));
    tell(`Report so far: ${join(out, "report.html")}`);
  }
  const where = settings.server ? ` --server ${settings.server}` : dataDirFlag(settings["data-dir"]);
  const cancelled = state === HuntState.CANCELLED;
  const why = cancelled ? `Hunt ${id} was cancelled.` : `Hunt ${id} is paused.${interrupted ? "" : ` ${reason}`}`;
  if (summary.hunt!.manifest!.settings!.gate) await writeGate(api, summary.hunt!, unfinished(summary.hunt!, why), out);
  const neverAnswered = judged === 0 && !interrupted && memo.target?.definition.kind === "endpoint";
  const mend = neverAnswered
    ? "\nThat takes a new --base-url or --api-key-env. For another model, start a new hunt."
    : "";
  tell(cancelled ? why : `${why}\nTo go on: halluhunter resume ${id}${where}${mend}`);
  return interrupted ? EXIT.interrupted : EXIT.couldNotMeasure;
}
