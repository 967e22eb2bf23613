// Starts a hunt, or goes on with one, and prints nothing. The commands and the library share this.
import { randomUUID } from "node:crypto";
import { ignoring, invalid } from "../../../libs/errors.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Hunt, HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { TargetDefinition } from "../../../services/target-gateway/targets/target.ts";
import type { Api } from "../connect.ts";
import { makeOutFolder } from "../results/results.ts";
import { commandToSave, loadCommand, type SavedCommand, saveCommand } from "../saved-command.ts";
import { budgetOf } from "../settings/budget.ts";
import type { Settings } from "../settings/options/index.ts";
import type { Resolved } from "../settings/settings.ts";
import { definitionOf, overridesOf } from "../settings/target-definition.ts";
import { type ChosenTarget, namedTarget, overridden, targetNames } from "../settings/targets.ts";

export interface Planned {
  id: string;
  target: string;
  saved: SavedCommand;
}

/** Finds a taken id, a missing key or a bad folder before anything has been spent. */
export async function checkPlanned(api: Api, { id, target, saved }: Planned): Promise<void> {
  if (await api.hunts.getHunt({ id }).catch(ignoring("not_found")))
    throw invalid(`There is a hunt "${id}" already. Run "halluhunter resume ${id}", or choose another --id.`);
  await api.targets.getTarget({ name: target });
  if (saved.out) await makeOutFolder(saved.out);
}

export async function startPlanned(
  api: Api,
  settings: Resolved,
  asked: HuntSettings,
  { id, target, saved }: Planned,
  rewritesFrom = "",
): Promise<Hunt> {
  // Saved before the hunt is created, so that it can always be resumed.
  saveCommand(settings["data-dir"], id, saved);
  const { hunt } = await api.hunts.startHunt({
    ...{ id, requestId: randomUUID(), concurrency: settings.concurrency, budget: budgetOf(settings) },
    settings: { ...asked, target },
    rewritesFrom,
  });
  return hunt!;
}

/** The earlier endpoint's settings to keep, when the flags give only part of an endpoint. */
function sameEndpoint({ flags }: Resolved, earlier: TargetDefinition): Settings {
  if (earlier.kind !== "endpoint" || !(flags["base-url"] ?? flags.model ?? flags["api-key-env"])) return {};
  return { model: earlier.model, ...(!flags.provider && { "base-url": earlier.baseUrl, provider: earlier.provider }) };
}

/** Changing only the address keeps the earlier headers and fields. The key is never carried to another host. */
function movedTo(now: TargetDefinition, earlier: TargetDefinition): TargetDefinition {
  if (now.kind !== "endpoint" || earlier.kind !== "endpoint") return { ...earlier, ...now };
  const sameHost = new URL(now.baseUrl).hostname === new URL(earlier.baseUrl).hostname;
  return { ...earlier, ...(!sameHost && { apiKeyEnv: undefined, credentials: undefined }), ...now };
}

/** The flags or the config may give a new address or key. The hunt keeps the target's original name. */
function resumedTarget(settings: Resolved, earlier: ChosenTarget): ChosenTarget {
  const [named, ...others] = targetNames(settings.flags);
  if (others.length > 0) throw invalid("A hunt has one target. Resume each hunt by itself.");
  const inConfig = Object.hasOwn(settings.targets ?? {}, earlier.name) ? earlier.name : undefined;
  const name = named ?? inConfig;
  const spelled = definitionOf(
    { ...(!named && sameEndpoint(settings, earlier.definition)), ...settings, target: named },
    "--",
  );
  const moved = spelled?.kind === earlier.definition.kind ? movedTo(spelled, earlier.definition) : spelled;
  const definition = moved ?? (name ? namedTarget(settings, name) : earlier).definition;
  return overridden({ name: earlier.name, definition }, { ...earlier.overrides, ...overridesOf(settings) });
}

export function resumedCommand(settings: Resolved, id: string): SavedCommand {
  const earlier = loadCommand(settings["data-dir"], id);
  const target = earlier.target && !settings.server ? resumedTarget(settings, earlier.target) : earlier.target;
  return commandToSave(settings, target, earlier);
}

export async function goOn(api: Api, settings: Resolved, id: string, saved: SavedCommand): Promise<void> {
  const { state, manifest } = (await api.hunts.getHunt({ id })).hunt!;
  if (state === HuntState.RUNNING || state === HuntState.PAUSED) {
    const { model } = (await api.targets.getTarget({ name: manifest!.settings!.target })).target!;
    if (model !== manifest!.targetModel) {
      throw invalid(`Hunt ${id} asks ${manifest!.targetModel}, not ${model}. Start a new hunt for another model.`);
    }
  }
  if (saved.out) await makeOutFolder(saved.out);
  await api.hunts.resumeHunt({ id, concurrency: settings.concurrency, budget: budgetOf(settings) });
  saveCommand(settings["data-dir"], id, saved);
}
