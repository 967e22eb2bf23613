import { join } from "node:path";
import { verdictKinds } from "../../../libs/domain/words.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { RejudgeHuntResponse } from "../../../libs/proto/halluhunter/evaluator/v1/rejudge_pb.ts";
import { READING, writeGate } from "../../runtime/results/gate.ts";
import { gateText } from "../../runtime/results/gate-text.ts";
import { makeOutFolder, writeResults } from "../../runtime/results/results.ts";
import {
  commandToSave,
  flagsToFind,
  huntFolder,
  loadCommand,
  saveCommand,
  withHuntApi,
} from "../../runtime/saved-command.ts";
import { judgeSettings } from "../../runtime/settings/judge.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print, tell } from "../../runtime/terminal.ts";
import { summaryText } from "../output/summary.ts";

const TELL_EVERY_MS = 5000;

function changesText({ revision, total, changes }: RejudgeHuntResponse): string {
  const lines = changes.map(
    ({ before, after, count }) => `  ${count} ${verdictKinds.word(before)} → ${verdictKinds.word(after)}\n`,
  );
  const changed = changes.reduce((sum, { count }) => sum + count, 0);
  return `Revision ${revision}: ${changed} of ${total} verdicts changed.\n${lines.join("")}\n`;
}

export async function rejudge(settings: Resolved, id: string): Promise<void> {
  const earlier = loadCommand(settings["data-dir"], id);
  const kept = settings["judge-model"] ? { ...earlier, judgeModel: undefined } : earlier;
  const saved = commandToSave(settings, undefined, kept);
  return withHuntApi(settings, saved, async (api) => {
    const out = saved.out ?? huntFolder(settings["data-dir"], id);
    if (saved.out) await makeOutFolder(saved.out);
    let [last, toldAt] = [undefined as RejudgeHuntResponse | undefined, Date.now()];
    for await (last of api.rejudging.rejudgeHunt({ id, judge: judgeSettings(settings) })) {
      if (Date.now() - toldAt < TELL_EVERY_MS) continue;
      toldAt = Date.now();
      tell(`Judged ${last.judged} of ${last.total} replies.`);
    }
    // Saved so that the next rejudge uses the same judge model by default.
    saveCommand(settings["data-dir"], id, { ...earlier, judgeModel: saved.judgeModel });
    const summary = (await api.hunts.getSummary({ huntId: id })).summary!;
    // The stored gate result is based on the old verdicts, so the gate is checked again.
    const gate =
      summary.hunt!.gateState && summary.hunt!.state === HuntState.FINISHED
        ? (await api.gates.checkGate({ huntId: id }, READING)).result
        : undefined;
    const findings = await writeResults(api, summary, out, gate, flagsToFind(settings));
    if (gate) await writeGate(api, summary.hunt!, gate, out);
    await print(
      `${changesText(last!)}${summaryText(summary, findings, gate)}Report: ${join(out, "report.html")}\n${gate ? gateText(gate) : ""}`,
    );
  });
}
