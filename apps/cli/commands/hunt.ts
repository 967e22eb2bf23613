import { join } from "node:path";
import { newHuntId } from "../../../libs/domain/hunt-id.ts";
import { invalid } from "../../../libs/errors.ts";
import type { HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Api } from "../../runtime/connect.ts";
import { huntSettings } from "../../runtime/hunts/settings.ts";
import { checkPlanned, goOn, type Planned, resumedCommand, startPlanned } from "../../runtime/hunts/start.ts";
import { commandToSave, withHuntApi } from "../../runtime/saved-command.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { chosenTargets, LOCAL } from "../../runtime/settings/targets.ts";
import { print, tell } from "../../runtime/terminal.ts";
import { EXIT } from "../exit.ts";
import { sideBySide } from "../output/side-by-side.ts";
import { dryRun } from "./dry-run.ts";
import { follow } from "./follow.ts";
import { serverTargets } from "./target.ts";

async function pauseAll(api: Api, hunts: Planned[]): Promise<void> {
  for (const { id } of hunts) {
    const paused = await api.hunts.pauseHunt({ id }).catch(() => undefined);
    if (paused) tell(`Hunt ${id} is paused too.`);
  }
}

async function startAll(api: Api, settings: Resolved, asked: HuntSettings, hunts: Planned[]): Promise<void> {
  for (const [i, planned] of hunts.entries()) {
    try {
      const { id, manifest } = await startPlanned(api, settings, asked, planned, i > 0 ? hunts[0]!.id : "");
      tell(`Hunt ${id}: asking ${manifest!.targetModel} about ${manifest!.settings!.graph}.`);
    } catch (error) {
      await pauseAll(api, hunts.slice(0, i));
      throw error;
    }
  }
}

/** The hunts run concurrently, and are shown one after another. Resolves to the most severe exit code. */
async function followAll(api: Api, settings: Resolved, hunts: Planned[]): Promise<number> {
  let gravest: number = EXIT.done;
  for (const [i, { id, saved }] of hunts.entries()) {
    if (i > 0) await print("\n");
    gravest = Math.max(gravest, await follow(api, id, settings, saved));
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
  const shared = commandToSave(settings, undefined);
  async function run(api: Api): Promise<number> {
    const names = settings.server ? await serverTargets(api, settings) : chosen.map(({ name }) => name);
    if (settings["dry-run"]) return dryRun(api, settings, names).then(() => EXIT.done);
    const { id = newHuntId() } = settings;
    const several = names.length > 1;
    const hunts = names.map((target, i) => ({
      target,
      id: several ? `${id}-${target}` : id,
      saved: { ...shared, target: chosen[i], out: shared.out && several ? join(shared.out, target) : shared.out },
    }));
    for (const planned of hunts) await checkPlanned(api, planned);
    await startAll(api, settings, await huntSettings(api, settings, names[0]!), hunts);
    return followAll(api, settings, hunts);
  }
  return withHuntApi(settings, shared, run, chosen);
}

export function resume(settings: Resolved, id: string): Promise<number> {
  const saved = resumedCommand(settings, id);
  return withHuntApi(settings, saved, async (api) => {
    await goOn(api, settings, id, saved);
    return follow(api, id, settings, saved);
  });
}
