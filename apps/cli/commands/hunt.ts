import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { newHuntId } from "../../../libs/domain/hunt-id.ts";
import { hasCode, invalid } from "../../../libs/errors.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { EXIT } from "../exit.ts";
import type { Api } from "../launch/connect.ts";
import { type Memo, memoOf, readMemo, withHuntApi, writeMemo } from "../launch/memo.ts";
import { makeOutFolder } from "../output/results.ts";
import { sideBySide } from "../output/side-by-side.ts";
import { print, tell } from "../output/terminal.ts";
import { budgetOf } from "../settings/budget.ts";
import type { Resolved } from "../settings/settings.ts";
import { definitionOf, overridesOf } from "../settings/target-definition.ts";
import { type ChosenTarget, chosenTargets, LOCAL, namedTarget, overridden, targetNames } from "../settings/targets.ts";
import { dryRun } from "./dry-run.ts";
import { follow } from "./follow.ts";
import { huntSettings } from "./hunt-settings.ts";
import { serverTargets } from "./target.ts";

/** One of the hunts that a command runs. */
interface Planned {
  id: string;
  target: string;
  memo: Memo;
}

async function checkFree(api: Api, id: string): Promise<void> {
  try {
    await api.hunts.getHunt({ id });
  } catch (error) {
    if (hasCode(error, "not_found")) return;
    throw error;
  }
  throw invalid(`There is a hunt "${id}" already. Run "halluhunter resume ${id}", or choose another --id.`);
}

async function pauseAll(api: Api, hunts: Planned[]): Promise<void> {
  for (const { id } of hunts) {
    const paused = await api.hunts.pauseHunt({ id }).catch(() => undefined);
    if (paused) tell(`Hunt ${id} is paused too.`);
  }
}

async function startAll(api: Api, settings: Resolved, asked: HuntSettings, hunts: Planned[]): Promise<void> {
  for (const [i, { id, target, memo }] of hunts.entries()) {
    // Before the hunt exists, so that there is no moment at which it could not be resumed.
    writeMemo(settings["data-dir"], id, memo);
    try {
      const { hunt } = await api.hunts.startHunt({
        ...{ id, requestId: randomUUID(), concurrency: settings.concurrency, budget: budgetOf(settings) },
        settings: { ...asked, target },
        rewritesFrom: i > 0 ? hunts[0]!.id : "",
      });
      const { targetModel, settings: pinned } = hunt!.manifest!;
      tell(`Hunt ${id}: asking ${targetModel} about ${pinned!.graph}.`);
    } catch (error) {
      await pauseAll(api, hunts.slice(0, i));
      throw error;
    }
  }
}

/** The hunts run side by side, and are shown in turn. The exit code is the gravest of theirs. */
async function followAll(api: Api, settings: Resolved, hunts: Planned[]): Promise<number> {
  let gravest: number = EXIT.done;
  for (const [i, { id, memo }] of hunts.entries()) {
    if (i > 0) await print("\n");
    gravest = Math.max(gravest, await follow(api, id, settings, memo));
    if (gravest !== EXIT.interrupted) continue;
    await pauseAll(api, hunts.slice(i + 1));
    return gravest;
  }
  if (hunts.length > 1) {
    const summaries = await Promise.all(
      hunts.map(async ({ id }) => (await api.hunts.getSummary({ huntId: id })).summary!),
    );
    await print(`\n${sideBySide(summaries)}`);
  }
  return gravest;
}

export async function hunt(settings: Resolved): Promise<number> {
  if (settings.flags.json && !settings["dry-run"])
    throw invalid("--json goes with --dry-run. A hunt writes summary.json.");
  // With no target named, a hunt asks the local model: never a paid one that the user did not name.
  const chosen = settings.server ? [] : chosenTargets(settings, [LOCAL]);
  const shared = memoOf(settings, undefined);
  async function run(api: Api): Promise<number> {
    const names = settings.server ? await serverTargets(api, settings) : chosen.map(({ name }) => name);
    if (settings["dry-run"]) return dryRun(api, settings, await huntSettings(api, settings, names[0]!), names);
    const { id = newHuntId() } = settings;
    const several = names.length > 1;
    const hunts = names.map((target, i) => ({
      target,
      id: several ? `${id}-${target}` : id,
      memo: { ...shared, target: chosen[i], out: shared.out && several ? join(shared.out, target) : shared.out },
    }));
    for (const { id, target, memo } of hunts) {
      await checkFree(api, id);
      // A missing key for the last target is found before the first has cost anything.
      await api.targets.getTarget({ name: target });
      if (memo.out) await makeOutFolder(memo.out);
    }
    await startAll(api, settings, await huntSettings(api, settings, names[0]!), hunts);
    return followAll(api, settings, hunts);
  }
  return withHuntApi(settings, shared, run, chosen);
}

/** A new address or key may be given, or stand in the config. The hunt goes on knowing its target by the old name. */
function resumedTarget(settings: Resolved, earlier: ChosenTarget): ChosenTarget {
  const [named, ...others] = targetNames(settings.flags);
  if (others.length > 0) throw invalid("A hunt has one target. Resume each hunt by itself.");
  const inConfig = Object.hasOwn(settings.targets ?? {}, earlier.name) ? earlier.name : undefined;
  const name = named ?? inConfig;
  const spelled = definitionOf({ ...settings, target: named }, "--");
  // An address alone does not take away the headers and fields of the first command.
  const moved = spelled?.kind === earlier.definition.kind ? { ...earlier.definition, ...spelled } : spelled;
  const definition = moved ?? (name ? namedTarget(settings, name) : earlier).definition;
  return overridden({ name: earlier.name, definition }, { ...earlier.overrides, ...overridesOf(settings) });
}

export async function resume(settings: Resolved, id: string): Promise<number> {
  const earlier = readMemo(settings["data-dir"], id);
  const memo = memoOf(
    settings,
    earlier.target && !settings.server ? resumedTarget(settings, earlier.target) : earlier.target,
    earlier,
  );
  return withHuntApi(settings, memo, async (api) => {
    const { state, manifest } = (await api.hunts.getHunt({ id })).hunt!;
    if (state === HuntState.RUNNING || state === HuntState.PAUSED) {
      const { model } = (await api.targets.getTarget({ name: manifest!.settings!.target })).target!;
      if (model !== manifest!.targetModel) {
        throw invalid(`Hunt ${id} asks ${manifest!.targetModel}, not ${model}. Start a new hunt for another model.`);
      }
    }
    if (memo.out) await makeOutFolder(memo.out);
    await api.hunts.resumeHunt({ id, concurrency: settings.concurrency, budget: budgetOf(settings) });
    writeMemo(settings["data-dir"], id, memo);
    return follow(api, id, settings, memo);
  });
}
