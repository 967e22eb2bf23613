import { join } from "node:path";
import { clone, create, equals, merge } from "@bufbuild/protobuf";
import { hasChecks } from "../../../libs/domain/regression.ts";
import { ignoring } from "../../../libs/errors.ts";
import type { Comparison } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { type GateResult, GateResultSchema } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import {
  type GateSettings,
  GateSettingsSchema,
  GateState,
} from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Api } from "../connect.ts";
import { gateJunit, gateMarkdown } from "./gate-text.ts";
import { makeOutFolder } from "./results.ts";
import { writeWhole } from "./whole.ts";

/** A long timeout, for calls that read or plan whole rounds. */
export const READING = { timeoutMs: 1_800_000 };

export async function writeComparison(folder: string, comparison: Comparison, gate?: GateResult): Promise<string> {
  const { renderComparison } = await import("../../console/compare/page.tsx");
  const path = join(folder, "comparison.html");
  await writeWhole(path, [renderComparison(comparison, gate)]);
  return path;
}

/** The stored result; or a new one, if `given` changes the hunt's gate, as it may on resume. */
export async function resultOf(api: Api, { id, manifest }: Hunt, given: GateSettings): Promise<GateResult | undefined> {
  const pinned = manifest!.settings!.gate;
  if (!pinned && !hasChecks(given)) return undefined;
  const merged = clone(GateSettingsSchema, pinned ?? given);
  merge(GateSettingsSchema, merged, given);
  merged.neverWrong = [...new Set(merged.neverWrong)];
  if (pinned && equals(GateSettingsSchema, merged, pinned)) return (await api.gates.getGate({ huntId: id })).result;
  return (await api.gates.checkGate({ huntId: id, gate: given }, READING)).result;
}

/** A hunt that stopped before its gate was checked is reported to CI as an error. */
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
  // The stored result is still valid if its baseline was deleted or its questions were retired.
  const gone = ignoring("not_found", "failed_precondition");
  return (await api.comparisons.compareHunts(request, READING).catch(gone))?.comparison;
}

/** Writes junit.xml, gate.md and, with a baseline, comparison.html, whose path it returns. */
export async function writeGate(api: Api, hunt: Hunt, result: GateResult, folder: string): Promise<string | undefined> {
  const comparison = await fromBaseline(api, hunt, result);
  const summary = (await api.hunts.getSummary({ huntId: hunt.id }, READING)).summary!;
  await makeOutFolder(folder);
  await writeWhole(join(folder, "junit.xml"), [gateJunit(result, hunt)]);
  await writeWhole(join(folder, "gate.md"), [gateMarkdown(result, summary, comparison)]);
  return comparison && writeComparison(folder, comparison, result);
}
