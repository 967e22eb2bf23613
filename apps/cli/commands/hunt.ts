import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { newHuntId } from "../../../libs/domain/hunt-id.ts";
import { hasCode, invalid } from "../../../libs/errors.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { type Api, withApi } from "../launch/connect.ts";
import { type Memo, readMemo, writeMemo } from "../launch/memo.ts";
import { SERVICE_NAMES } from "../launch/names.ts";
import { makeOutFolder } from "../output/results.ts";
import { tell } from "../output/terminal.ts";
import { TARGET_OPTIONS } from "../settings/options/target.ts";
import type { Resolved } from "../settings/settings.ts";
import {
  type ChosenTarget,
  chosenTarget,
  declaredTargets,
  defaultTarget,
  namedTarget,
  withLimits,
} from "../settings/targets.ts";
import { follow } from "./follow.ts";
import { huntSettings } from "./hunt-settings.ts";

function memoOf(settings: Resolved, target: ChosenTarget | undefined, earlier?: Memo): Memo {
  const model = settings["sentence-model"];
  return {
    format: 1,
    target,
    rewriter:
      earlier?.rewriter ??
      (settings.rewriter && !settings.server ? namedTarget(settings, settings.rewriter) : undefined),
    sentenceModel: model ? (existsSync(model) ? resolve(model) : model) : earlier?.sentenceModel,
    minAccuracy: settings["min-accuracy"] ?? earlier?.minAccuracy,
    out: settings.out ? resolve(settings.out) : earlier?.out,
  };
}

function withHuntApi(
  settings: Resolved,
  { target, rewriter, sentenceModel }: Memo,
  use: (api: Api) => Promise<number>,
): Promise<number> {
  const targets = declaredTargets(settings);
  if (rewriter && !targets.has(rewriter.name)) targets.set(rewriter.name, rewriter.definition);
  if (target) targets.set(target.name, target.definition);
  return withApi({ ...settings, "sentence-model": sentenceModel }, { needs: SERVICE_NAMES, targets }, use);
}

async function exists(api: Api, id: string): Promise<boolean> {
  try {
    await api.hunts.getHunt({ id });
    return true;
  } catch (error) {
    if (hasCode(error, "not_found")) return false;
    throw error;
  }
}

/** The server's target that is named, or else its only one. */
async function serverTarget(api: Api, settings: Resolved): Promise<string> {
  if (settings.target) return settings.target;
  const names = (await api.targets.listTargets({})).targets.map(({ name }) => name);
  const spelled = TARGET_OPTIONS.some((name) => settings[name]);
  if (names.length === 1 && !spelled) return names[0]!;
  throw invalid(`With --server, name one of its targets with --target. It has: ${names.join(", ") || "none"}.`);
}

export async function hunt(settings: Resolved): Promise<number> {
  const memo = memoOf(settings, settings.server ? undefined : (chosenTarget(settings) ?? defaultTarget(settings)));
  return withHuntApi(settings, memo, async (api) => {
    const { id = newHuntId(), concurrency } = settings;
    if (await exists(api, id))
      throw invalid(`There is a hunt "${id}" already. Run "halluhunter resume ${id}", or choose another --id.`);
    if (memo.out) await makeOutFolder(memo.out);
    const asked = await huntSettings(api, settings, memo.target?.name ?? (await serverTarget(api, settings)));
    // Before the hunt exists, so that there is no moment at which it could not be resumed.
    writeMemo(settings["data-dir"], id, memo);
    const { hunt: started } = await api.hunts.startHunt({
      id,
      requestId: randomUUID(),
      concurrency,
      settings: asked,
    });
    tell(`Hunt ${id}: asking ${started!.manifest!.targetModel} about ${started!.manifest!.settings!.graph}.`);
    return follow(api, id, settings, memo);
  });
}

export async function resume(settings: Resolved, id: string): Promise<number> {
  const earlier = readMemo(settings["data-dir"], id);
  // A new address or key may be given. The hunt goes on knowing its target by the old name.
  const given = settings.server
    ? undefined
    : chosenTarget({ ...settings, target: undefined, ...settings.flags })?.definition;
  const declared =
    earlier.target?.name === "local" ? undefined : declaredTargets(settings).get(earlier.target?.name ?? "");
  const definition = given ?? declared ?? earlier.target?.definition;
  const target = earlier.target && { name: earlier.target.name, definition: withLimits(definition!, settings) };
  const memo = memoOf(settings, target, earlier);
  return withHuntApi(settings, memo, async (api) => {
    const { state, manifest } = (await api.hunts.getHunt({ id })).hunt!;
    if (state === HuntState.RUNNING || state === HuntState.PAUSED) {
      const { model } = (await api.targets.getTarget({ name: manifest!.settings!.target })).target!;
      if (model !== manifest!.targetModel) {
        throw invalid(`Hunt ${id} asks ${manifest!.targetModel}, not ${model}. Start a new hunt for another model.`);
      }
    }
    if (memo.out) await makeOutFolder(memo.out);
    await api.hunts.resumeHunt({ id, concurrency: settings.concurrency });
    writeMemo(settings["data-dir"], id, memo);
    return follow(api, id, settings, memo);
  });
}
