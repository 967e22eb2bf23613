// Gates are decided by the evaluator. These commands fetch the result, write it out, and turn it into an exit code.

import { join, resolve } from "node:path";
import { clone, create, equals, merge } from "@bufbuild/protobuf";
import { hasChecks } from "../../../libs/domain/regression.ts";
import { hasCode } from "../../../libs/errors.ts";
import type { Comparison } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { type GateResult, GateResultSchema } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import {
  BaselineSchema,
  type GateSettings,
  GateSettingsSchema,
  GateState,
} from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { utc } from "../../console/format.ts";
import { EXIT } from "../exit.ts";
import { type Api, withApi } from "../launch/connect.ts";
import { huntFolder, readMemo } from "../launch/memo.ts";
import { writeComparison } from "../output/comparison.ts";
import { gateJunit, gateMarkdown, gateText } from "../output/gate.ts";
import { jsonOf, printList } from "../output/list.ts";
import { makeOutFolder, writeResults } from "../output/results.ts";
import { print } from "../output/terminal.ts";
import { writeWhole } from "../output/whole.ts";
import { gateOf } from "../settings/gate.ts";
import type { Resolved } from "../settings/settings.ts";
import { COMPARING, READING } from "./compare.ts";

const EXIT_CODES: Record<GateState, number> = {
  [GateState.UNSPECIFIED]: EXIT.couldNotMeasure,
  [GateState.PASSED]: EXIT.done,
  [GateState.FAILED]: EXIT.gateFailed,
  [GateState.UNMEASURED]: EXIT.couldNotMeasure,
};

/** The stored result; or a new one, if `given` changes the hunt's gate, as it may on resume. */
export async function resultOf(api: Api, { id, manifest }: Hunt, given: GateSettings): Promise<GateResult | undefined> {
  const pinned = manifest!.settings!.gate;
  if (!pinned && !hasChecks(given)) return undefined;
  const merged = clone(GateSettingsSchema, pinned ?? given);
  merge(GateSettingsSchema, merged, given);
  if (pinned && equals(GateSettingsSchema, merged, pinned)) return (await api.gates.getGate({ huntId: id })).result;
  return (await api.gates.checkGate({ huntId: id, gate: given }, READING)).result;
}

/** A hunt that stopped before its gate is an error to a CI server too. */
export const unfinished = ({ id, manifest }: Hunt, why: string): GateResult =>
  create(GateResultSchema, {
    huntId: id,
    target: manifest!.settings!.target,
    state: GateState.UNMEASURED,
    checks: [{ name: "hunt finished", state: GateState.UNMEASURED, message: why }],
  });

async function fromBaseline(
  api: Api,
  hunt: Hunt,
  { baseline, difference }: GateResult,
): Promise<Comparison | undefined> {
  if (!baseline || !difference || baseline.huntId === hunt.id) return undefined;
  const request = { a: baseline.huntId, b: hunt.id, graph: hunt.manifest!.settings!.graph };
  try {
    return (await api.comparisons.compareHunts(request, READING)).comparison;
  } catch (error) {
    // The result stands though the baseline has been deleted since, or its questions retired.
    if (hasCode(error, "not_found", "failed_precondition")) return undefined;
    throw error;
  }
}

/** Writes junit.xml, gate.md and, with a baseline, comparison.html, whose path it returns. */
export async function writeGate(api: Api, hunt: Hunt, result: GateResult, folder: string): Promise<string | undefined> {
  const comparison = await fromBaseline(api, hunt, result);
  await makeOutFolder(folder);
  await writeWhole(join(folder, "junit.xml"), [gateJunit(result, hunt)]);
  await writeWhole(join(folder, "gate.md"), [gateMarkdown(result, hunt, comparison)]);
  return comparison && writeComparison(folder, comparison, result);
}

/** Resolves to the exit code. */
export async function tellGate(result: GateResult, page: string | undefined): Promise<number> {
  await print(`${page ? `Comparison: ${page}\n` : ""}${gateText(result)}`);
  return EXIT_CODES[result.state];
}

export const gate = (settings: Resolved, id: string): Promise<number> =>
  withApi(settings, { needs: [...COMPARING.needs, "target-gateway"] }, async (api) => {
    const result = (await api.gates.checkGate({ huntId: id, gate: gateOf(settings) }, READING)).result!;
    const summary = (await api.hunts.getSummary({ huntId: id })).summary!;
    const dataDir = settings["data-dir"];
    const out = settings.out ? resolve(settings.out) : (readMemo(dataDir, id).out ?? huntFolder(dataDir, id));
    // The report must not say that a gate passed beside a junit.xml that says it failed.
    await writeResults(api, summary, out, result);
    const page = await writeGate(api, summary.hunt!, result, out);
    if (!settings.json) return tellGate(result, page);
    await print(`${jsonOf(GateResultSchema, result)}\n`);
    return EXIT_CODES[result.state];
  });

export const baselineApprove = (settings: Resolved, name: string, huntId: string): Promise<number> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await api.gates.approveBaseline({ name, huntId, note: settings.note ?? "" });
    await print(`Hunt ${huntId} is now the baseline ${name}. Gate on it with --baseline ${name}.\n`);
    return EXIT.done;
  });

export const baselineList = (settings: Resolved): Promise<number> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await printList(BaselineSchema, await everyPage(api.gates.listBaselines, (page) => page.baselines), settings.json, {
      baseline: ({ name }) => name,
      hunt: ({ huntId }) => huntId,
      approved: ({ approveTime }) => utc(approveTime),
      by: ({ approvedBy }) => approvedBy,
      note: ({ note }) => note,
    });
    return EXIT.done;
  });

export const baselineDelete = (settings: Resolved, name: string): Promise<number> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await api.gates.deleteBaseline({ name });
    await print(`Deleted the baseline ${name}. Its hunt is kept.\n`);
    return EXIT.done;
  });
