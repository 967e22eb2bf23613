// What `resume` needs of the command that started a hunt. It is kept apart from the hunt itself, because an API
// caller may never supply an address, a path or the name of a secret.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { checkName } from "../../libs/rpc/validate.ts";
import { type Api, withApi } from "./connect.ts";
import { SERVICE_NAMES } from "./names.ts";
import { savedJson, saveJson } from "./saved-json.ts";
import type { Resolved } from "./settings/settings.ts";
import { type ChosenTarget, declaredTargets, namedTarget } from "./settings/targets.ts";

export interface Memo {
  format: 1;
  target?: ChosenTarget | undefined;
  rewriter?: ChosenTarget | undefined;
  judgeModel?: ChosenTarget | undefined;
  sentenceModel?: string | undefined;
  minAccuracy?: number | undefined;
  out?: string | undefined;
}

/** The memo of a command, over that of the command before it. */
export function memoOf(settings: Resolved, target: ChosenTarget | undefined, earlier?: Memo): Memo {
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

/** The API of all six services, with the models of a memo and any `more` declared beside the config's. */
export function withHuntApi<T>(
  settings: Resolved,
  { target, rewriter, judgeModel, sentenceModel }: Memo,
  use: (api: Api) => Promise<T>,
  more: ChosenTarget[] = [],
): Promise<T> {
  const entries = (chosen: (ChosenTarget | undefined)[]) =>
    chosen.flatMap((each) => (each ? [[each.name, each.definition] as const] : []));
  const { targets: inConfig = {} } = settings;
  // The config may have mended a helper's address or key since.
  const helpers = [rewriter, judgeModel].filter((each) => each && !Object.hasOwn(inConfig, each.name));
  const targets = new Map([...declaredTargets(settings), ...entries([...helpers, target, ...more])]);
  return withApi({ ...settings, "sentence-model": sentenceModel }, { needs: SERVICE_NAMES, targets }, use);
}

export const huntFolder = (dataDir: string, id: string): string =>
  join(dataDir, "hunts", checkName("The hunt's id", id));

const memoPath = (dataDir: string, id: string): string => join(huntFolder(dataDir, id), "command.json");

export const writeMemo = (dataDir: string, id: string, memo: Memo): void => saveJson(memoPath(dataDir, id), memo);

export const readMemo = (dataDir: string, id: string): Memo => savedJson<Memo>(memoPath(dataDir, id)) ?? { format: 1 };
