// What a command shows of a reader's work: its progress, and then its calls and yield.
import { sleep } from "../../../libs/async.ts";
import { countsByReason } from "../../../libs/collections.ts";
import type { ReaderReport } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { amount } from "../../console/format.ts";
import type { Api } from "../connect.ts";
import { oneLine, showStatus, tell } from "../terminal.ts";

const POLL_MS = 250;

/** Shows the progress of the graph's import on standard error until `work` ends. */
export async function withProgress<T>(api: Api, name: string, work: Promise<T>): Promise<T> {
  const ended = new AbortController();
  const { signal } = ended;
  async function poll(): Promise<void> {
    let shown = "";
    for (await sleep(POLL_MS, signal); !signal.aborted; await sleep(POLL_MS, signal)) {
      // The import reports its own failures.
      const { progress = "" } = (await api.graphs.getImportProgress({ name }, { signal }).catch(() => undefined)) ?? {};
      if (!progress || progress === shown) continue;
      shown = progress;
      (process.stderr.isTTY ? showStatus : tell)(progress);
    }
  }
  const polling = poll();
  return work.finally(async () => {
    ended.abort();
    await polling;
    showStatus("");
  });
}

export function readerLines(report: ReaderReport): string[] {
  const { target, model, estimated, calls, inputTokens, outputTokens, cost, counts, dropped } = report;
  const reader = oneLine(`The reader ${target} (${model})`, 200);
  const price = cost === undefined ? "no price is set" : `cost ${amount(cost)}`;
  const tokens = `${number(inputTokens)} tokens in, ${number(outputTokens)} out, ${price}`;
  const use = calls === 0 ? "no call" : `${estimated ? "about " : ""}${counted(calls, "call")} (${tokens})`;
  if (estimated) return [`${reader} would make ${use}. No model was called, and nothing was stored.`];
  const listed = (title: string, all: Record<string, number>): string[] =>
    Object.keys(all).length > 0 ? [`${title}: ${countsByReason(all).join("; ")}.`] : [];
  return [`${reader} made ${use}.`, ...listed("Its yield", counts), ...listed("Dropped", dropped)];
}

export function readerJson(report: ReaderReport): object {
  const { target, model, estimated, calls, cost = null, counts, dropped } = report;
  const tokens = { inputTokens: Number(report.inputTokens), outputTokens: Number(report.outputTokens) };
  return { target, model, estimated, calls, ...tokens, cost, counts, dropped };
}
