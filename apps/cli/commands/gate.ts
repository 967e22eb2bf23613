// Gates are decided by the evaluator. These commands fetch the result, write it out, and turn it into an exit code.
import { type GateResult, GateResultSchema } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { BaselineSchema, GateState } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { utc } from "../../console/format.ts";
import { withApi } from "../../runtime/connect.ts";
import { READING, writeGate } from "../../runtime/results/gate.ts";
import { gateText } from "../../runtime/results/gate-text.ts";
import { writeResults } from "../../runtime/results/results.ts";
import { flagsToFind, outFolder } from "../../runtime/saved-command.ts";
import { gateOf } from "../../runtime/settings/gate.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print } from "../../runtime/terminal.ts";
import { EXIT } from "../exit.ts";
import { jsonOf, printList } from "../output/list.ts";
import { COMPARING } from "./compare.ts";

const EXIT_CODES: Record<GateState, number> = {
  [GateState.UNSPECIFIED]: EXIT.couldNotMeasure,
  [GateState.PASSED]: EXIT.done,
  [GateState.FAILED]: EXIT.gateFailed,
  [GateState.UNMEASURED]: EXIT.couldNotMeasure,
};

/** Resolves to the exit code. */
export async function tellGate(result: GateResult, page: string | undefined): Promise<number> {
  await print(`${page ? `Comparison: ${page}\n` : ""}${gateText(result)}`);
  return EXIT_CODES[result.state];
}

export const gate = (settings: Resolved, id: string): Promise<number> =>
  withApi(settings, { needs: [...COMPARING.needs, "target-gateway"] }, async (api) => {
    const result = (await api.gates.checkGate({ huntId: id, gate: gateOf(settings) }, READING)).result!;
    const summary = (await api.hunts.getSummary({ huntId: id })).summary!;
    const out = outFolder(settings, id);
    // Rewrite the report too, so that it cannot disagree with junit.xml.
    await writeResults(api, summary, out, result, flagsToFind(settings));
    const page = await writeGate(api, summary.hunt!, result, out);
    if (!settings.json) return tellGate(result, page);
    await print(`${jsonOf(GateResultSchema, result)}\n`);
    return EXIT_CODES[result.state];
  });

export const baselineApprove = (settings: Resolved, name: string, huntId: string): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await api.gates.approveBaseline({ name, huntId, note: settings.note ?? "" });
    await print(`Hunt ${huntId} is now the baseline ${name}. Gate on it with --baseline ${name}.\n`);
  });

export const baselineList = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await printList(BaselineSchema, await everyPage(api.gates.listBaselines, (page) => page.baselines), settings.json, {
      baseline: ({ name }) => name,
      hunt: ({ huntId }) => huntId,
      approved: ({ approveTime }) => utc(approveTime),
      by: ({ approvedBy }) => approvedBy,
      note: ({ note }) => note,
    });
  });

export const baselineDelete = (settings: Resolved, name: string): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await api.gates.deleteBaseline({ name });
    await print(`Deleted the baseline ${name}. Its hunt is kept.\n`);
  });
