// The settings that `resume` needs from the command that started a hunt. They are saved locally, not with the hunt,
// because an API caller must never supply an address, a path or the name of a secret.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { checkName } from "../../libs/rpc/validate.ts";
import { type Api, withApi } from "./connect.ts";
import { SERVICE_NAMES } from "./names.ts";
import { savedJson, saveJson } from "./saved-json.ts";
import { DEFAULT_DATA_DIR, type Resolved } from "./settings/settings.ts";
import { type ChosenTarget, declaredTargets, namedTarget } from "./settings/targets.ts";

export interface SavedCommand {
  format: 1;
  target?: ChosenTarget | undefined;
  rewriter?: ChosenTarget | undefined;
  judgeModel?: ChosenTarget | undefined;
  sentenceModel?: string | undefined;
  minAccuracy?: number | undefined;
  out?: string | undefined;
}

/** The settings to save for this command, merged with those that an earlier command saved. */
export function commandToSave(
  settings: Resolved,
  target: ChosenTarget | undefined,
  earlier?: SavedCommand,
): SavedCommand {
  const model = settings["sentence-model"];
  const declared = (name: string | undefined): ChosenTarget | undefined =>
    name && !settings.server ? namedTarget(settings, name) : undefined;
  return {
    format: 1,
    target,
    rewriter: earlier?.rewriter ?? declared(settings.rewriter),
    judgeModel: earlier?.judgeModel ?? declared(settings["judge-model"]),
    sentenceModel: model ? (existsSync(model) ? resolve(model) : model) : earlier?.sentenceModel,
    minAccuracy: settings["min-accuracy"] ?? earlier?.minAccuracy,
    out: settings.out ? resolve(settings.out) : earlier?.out,
  };
}

/** Starts all six services, with the saved models and any `more` declared in addition to the config's. */
export function withHuntApi<T>(
  settings: Resolved,
  { target, rewriter, judgeModel, sentenceModel }: SavedCommand,
  use: (api: Api) => Promise<T>,
  more: ChosenTarget[] = [],
): Promise<T> {
  const entries = (chosen: (ChosenTarget | undefined)[]) =>
    chosen.flatMap((each) => (each ? [[each.name, each.definition] as const] : []));
  const { targets: inConfig = {} } = settings;
  // The config wins for the rewriter and judge model, since their address or key may have been fixed there.
  const helpers = [rewriter, judgeModel].filter((each) => each && !Object.hasOwn(inConfig, each.name));
  const targets = new Map([...declaredTargets(settings), ...entries([...helpers, target, ...more])]);
  return withApi({ ...settings, "sentence-model": sentenceModel }, { needs: SERVICE_NAMES, targets }, use);
}

export const huntFolder = (dataDir: string, id: string): string =>
  join(dataDir, "hunts", checkName("The hunt's id", id));

const commandPath = (dataDir: string, id: string): string => join(huntFolder(dataDir, id), "command.json");

export const saveCommand = (dataDir: string, id: string, saved: SavedCommand): void =>
  saveJson(commandPath(dataDir, id), saved);

export const loadCommand = (dataDir: string, id: string): SavedCommand =>
  savedJson<SavedCommand>(commandPath(dataDir, id)) ?? { format: 1 };

/** Where a stored hunt's results go: the folder that is named now, or else the one that it had. */
export const outFolder = ({ out, "data-dir": dataDir }: Resolved, id: string): string =>
  out ? resolve(out) : (loadCommand(dataDir, id).out ?? huntFolder(dataDir, id));

/** The flags with which a later command finds the same hunts. An address loses any password. */
export function flagsToFind({ server, project, "data-dir": dataDir }: Resolved): string[] {
  const isUsual = dataDir === resolve(process.env.HALLUHUNTER_DATA_DIR || DEFAULT_DATA_DIR);
  const where = server ? ["--server", server.replace(/(?<=\/\/)[^/]*@/, "")] : isUsual ? [] : ["--data-dir", dataDir];
  return [...where, ...(project ? ["--project", project] : [])];
}
