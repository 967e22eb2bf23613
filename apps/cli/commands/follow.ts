// Watches a hunt to its end, writes its results, and decides the exit code.
import { join, resolve } from "node:path";
import { outlast } from "../../../libs/async.ts";
import { messageOf } from "../../../libs/errors.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { graded, percent, ungraded } from "../../console/format.ts";
import { EXIT } from "../exit.ts";
import type { Api } from "../launch/connect.ts";
import { huntFolder, type Memo } from "../launch/memo.ts";
import { Progress } from "../output/progress.ts";
import { writeResults } from "../output/results.ts";
import { summaryText } from "../output/summary.ts";
import { print, tell, terminalLog } from "../output/terminal.ts";
import { DEFAULT_DATA_DIR, type Resolved } from "../settings/settings.ts";

/** With more of round 0 ungraded than this, its accuracy says too little to pass or fail a gate. */
const MAX_UNGRADED_SHARE = 0.2;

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

async function applyGate({ rounds, total }: Summary, minAccuracy: number | undefined): Promise<number> {
  const first = rounds[0]!.tally!;
  if (minAccuracy === undefined) {
    if (graded(total!) > 0) return EXIT.done;
    tell("Could not measure: no reply could be graded. See the replies in records.jsonl.");
    return EXIT.couldNotMeasure;
  }
  if (ungraded(first) > MAX_UNGRADED_SHARE * rounds[0]!.questions) {
    tell(
      `Could not measure: ${ungraded(first)} of round 0's ${rounds[0]!.questions} replies are ungraded. See records.jsonl.`,
    );
    return EXIT.couldNotMeasure;
  }
  const passed = first.accuracy! >= minAccuracy;
  await print(
    `Gate ${passed ? "passed" : "failed"}: round 0's accuracy is ${percent(first.accuracy)}, and the minimum is ${percent(minAccuracy)}.\n`,
  );
  return passed ? EXIT.done : EXIT.gateFailed;
}

const dataDirFlag = (dataDir: string): string =>
  dataDir === resolve(process.env.HALLUHUNTER_DATA_DIR || DEFAULT_DATA_DIR) ? "" : ` --data-dir ${dataDir}`;

export async function follow(api: Api, id: string, settings: Resolved, memo: Memo): Promise<number> {
  const interrupted = await watch(api, id);
  const summary = (await patiently(() => api.hunts.getSummary({ id }))).summary!;
  const { state, reason, judged } = summary.hunt!;
  const out = memo.out ?? huntFolder(settings["data-dir"], id);
  if (state === HuntState.FINISHED) {
    const findings = await patiently(() => writeResults(api, summary, out));
    await print(`${summaryText(summary, findings)}Report: ${join(out, "report.html")}\n`);
    return applyGate(summary, memo.minAccuracy);
  }
  if (judged > 0 && !interrupted) {
    await patiently(() => writeResults(api, summary, out));
    tell(`Report so far: ${join(out, "report.html")}`);
  }
  const where = settings.server ? ` --server ${settings.server}` : dataDirFlag(settings["data-dir"]);
  if (state === HuntState.CANCELLED) tell(`Hunt ${id} was cancelled.`);
  else tell(`Hunt ${id} is paused.${interrupted ? "" : ` ${reason}`}\nTo go on: halluhunter resume ${id}${where}`);
  return interrupted ? EXIT.interrupted : EXIT.couldNotMeasure;
}
