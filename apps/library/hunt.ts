// Runs a hunt in the caller's process, like the command but without terminal output, signals or an exit code.
import { newHuntId } from "../../libs/domain/hunt-id.ts";
import { invalid, quote } from "../../libs/errors.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Api } from "../runtime/connect.ts";
import { forDataUse } from "../runtime/data-dir.ts";
import { huntSettings } from "../runtime/hunts/settings.ts";
import { checkPlanned, goOn, resumedCommand, startPlanned } from "../runtime/hunts/start.ts";
import { watchHunt } from "../runtime/hunts/watch.ts";
import { resultOf, unfinished, writeGate } from "../runtime/results/gate.ts";
import { writeResults } from "../runtime/results/results.ts";
import { commandToSave, flagsToFind, huntFolder, type SavedCommand, withHuntApi } from "../runtime/saved-command.ts";
import { gateOf } from "../runtime/settings/gate.ts";
import { OPTIONS } from "../runtime/settings/options/index.ts";
import { type Resolved, resolveSettings } from "../runtime/settings/settings.ts";
import { type ChosenTarget, chosenTargets } from "../runtime/settings/targets.ts";
import type { HuntOptions, ResumeOptions } from "./options.ts";

export interface HuntResult {
  id: string;
  /** FINISHED; or PAUSED by the signal, an outage or a budget; or CANCELLED. */
  state: HuntState;
  /** Why it stopped. */
  reason: string;
  summary: Summary;
  /** The first 2,000, with long replies cut short. records.jsonl has everything. */
  findings: Record[];
  /** If the hunt has a gate. */
  gate?: GateResult;
  /** The folder of report.html, summary.json and records.jsonl. */
  out: string;
}

async function settingsOf({ config, onProgress, signal, ...given }: HuntOptions): Promise<Resolved> {
  const { target, model, ...others } = given;
  const named = Object.entries(typeof target === "function" ? { ...others, targetModule: "function" } : given);
  const flags = named.map(([name, value]) => {
    const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    if (!Object.hasOwn(OPTIONS, flag))
      throw invalid(`There is no option ${quote(name)}. Options are named like flags.`);
    return [flag, value];
  });
  const settings = await resolveSettings(Object.fromEntries(flags), config);
  if (settings.server) throw invalid("This runs a hunt in this process. For a server, use connect().");
  if (settings["dry-run"]) throw invalid('dry-run is for the command. Run "halluhunter hunt --dry-run".');
  return settings;
}

/** If the target is a function, it replaces the placeholder module that `settingsOf` set. */
function withFunction(chosen: ChosenTarget | undefined, { target, model }: ResumeOptions): ChosenTarget | undefined {
  if (typeof target !== "function" || chosen?.definition.kind !== "module") return chosen;
  return { ...chosen, definition: { ...chosen.definition, application: target, ...(model && { model }) } };
}

const watch = (api: Api, id: string, { onProgress, signal }: ResumeOptions): Promise<void> =>
  watchHunt(api, id, { stop: signal, onProgress });

async function collect(api: Api, id: string, settings: Resolved, saved: SavedCommand): Promise<HuntResult> {
  const summary = (await api.hunts.getSummary({ huntId: id })).summary!;
  const hunt = summary.hunt!;
  const { state, reason } = hunt;
  const out = saved.out ?? huntFolder(settings["data-dir"], id);
  const gate =
    state === HuntState.FINISHED
      ? await resultOf(api, hunt, gateOf({ ...settings, "min-accuracy": saved.minAccuracy }))
      : hunt.manifest!.settings!.gate && unfinished(hunt, `Hunt ${id} did not finish. ${reason}`.trim());
  const findings = hunt.judged > 0 ? await writeResults(api, summary, out, gate, flagsToFind(settings)) : [];
  if (gate) await writeGate(api, hunt, gate, out);
  return { id, state, reason, summary, findings, out, ...(gate && { gate }) };
}

/** Runs a hunt to its end, or until it pauses. Rejects with a `Fault` if it cannot start. */
export async function runHunt(options: HuntOptions): Promise<HuntResult> {
  const settings = await settingsOf(options);
  const [chosen, ...others] = chosenTargets(settings);
  if (!chosen || others.length > 0) throw invalid("Name one target: with target, or with baseUrl and model.");
  const saved = commandToSave(settings, withFunction(chosen, options));
  const planned = { id: settings.id ?? newHuntId(), target: chosen.name, saved };
  return withHuntApi(settings, saved, async (api) => {
    await checkPlanned(api, planned);
    await startPlanned(api, settings, await huntSettings(api, settings, chosen.name), planned);
    await watch(api, planned.id, options);
    return collect(api, planned.id, settings, saved);
  });
}

/** Goes on with a hunt that was paused or interrupted. A target that is a function must be given again. */
export async function resumeHunt(id: string, options: ResumeOptions = {}): Promise<HuntResult> {
  const settings = forDataUse(await settingsOf(options), "reads");
  const earlier = resumedCommand(settings, id);
  const saved = { ...earlier, target: withFunction(earlier.target, options) };
  return withHuntApi(settings, saved, async (api) => {
    await goOn(api, settings, id, saved);
    await watch(api, id, options);
    return collect(api, id, settings, saved);
  });
}
