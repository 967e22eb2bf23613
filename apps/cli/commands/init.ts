import { existsSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { stringify } from "yaml";
import { cannotWrite } from "../../../libs/disk.ts";
import { invalid } from "../../../libs/errors.ts";
import { checkName } from "../../../libs/rpc/validate.ts";
import { readAll } from "../../../libs/text/source.ts";
import { forDataUse } from "../../runtime/data-dir.ts";
import { resolveSettings } from "../../runtime/settings/settings.ts";
import { targetsSchema } from "../../runtime/settings/targets-schema.ts";
import { print, tell } from "../../runtime/terminal.ts";
import { EXIT } from "../exit.ts";
import { readCurl } from "../init/curl.ts";
import { moveSecrets } from "../init/secrets.ts";
import { endpointSettings, ragflowSettings, requestSettings, withPaths } from "../init/settings.ts";
import { makeTemplate } from "../init/template.ts";
import { wordsOf } from "../init/words.ts";
import { targetCheck } from "./target.ts";

const MAX_COMMAND_CHARS = 2 ** 19;

export interface InitOptions {
  config: string;
  name: string;
  question?: string;
  force?: boolean;
}

/** The command's words: as the shell has split them already, or from one argument, or from standard input. */
async function commandIn(args: string[]): Promise<string[]> {
  if (args.length > 1) return args;
  if (args[0] && args[0] !== "-") return wordsOf(args[0]);
  if (process.stdin.isTTY) tell("Paste the curl command, then press Enter and Ctrl-D (on Windows, Ctrl-Z and Enter).");
  return wordsOf(await readAll({ name: "standard input", open: () => process.stdin }, MAX_COMMAND_CHARS));
}

export async function init(args: string[], { config, name, question, force }: InitOptions): Promise<number> {
  checkName("--name", name);
  if (!force && existsSync(config)) throw invalid(`${config} exists. Name another file with --config, or add --force.`);
  const request = readCurl(await commandIn(args));
  request.caFile &&= resolve(request.caFile);
  const template = makeTemplate(request, question);
  const secrets = moveSecrets(request, name);
  // Only this process has the values. They are written nowhere.
  for (const { variable, value } of secrets) process.env[variable] = value;

  const known = endpointSettings(request) ?? ragflowSettings(request);
  const draft = known ?? requestSettings(request);
  const issue = targetsSchema.safeParse({ [name]: draft }).error?.issues[0];
  if (issue) throw invalid(`The command's ${String(issue.path[1])} ${issue.message}.`);
  const target = known ?? (await withPaths(draft, template));
  try {
    writeFileSync(config, stringify({ target: name, targets: { [name]: target } }, { lineWidth: 0 }), {
      flag: force ? "w" : "wx",
    });
  } catch (error) {
    throw cannotWrite(config, error, "invalid_argument");
  }
  await print(`Wrote ${config}.\n`);

  const code = await targetCheck(forDataUse(await resolveSettings({}, config), "spares"), name);
  const lines = [];
  if (secrets.length > 0) lines.push("", "The config holds no secret. Set these from your command:");
  for (const { variable, place } of secrets) lines.push(`  export ${variable}='...'   # ${place}`);
  if (code !== EXIT.done && template.capturedId)
    lines.push("", "Each question needs a fresh conversation. If a call must open one, add open-conversation.");
  const next =
    code === EXIT.done
      ? `Next: halluhunter hunt --config ${config} --graph YOUR_FACTS.csv`
      : `Edit the config, then run: halluhunter target check --config ${config}`;
  await print([...lines, "", next, ""].join("\n"));
  return code;
}
