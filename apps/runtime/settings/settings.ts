import { resolve } from "node:path";
import { invalid } from "../../../libs/errors.ts";
import { setUsualRoute } from "../../../libs/outbound/route.ts";
import { hostOf } from "../../../services/target-gateway/targets/presets.ts";
import type { Config } from "./config.ts";
import { OPTIONS, type OptionName, type Settings } from "./options/index.ts";
import { TARGET_OPTIONS } from "./options/target.ts";

export const DEFAULT_DATA_DIR = ".halluhunter";

/** What a command runs with: flags over the environment over the config file. */
export type Resolved = Config & {
  "data-dir": string;
  flags: Settings;
  /** The file of --config, and what it said. */
  configFile?: { path: string; read: Config };
  /** Set when nothing is stored yet and the command must store nothing. It then runs on an empty database in memory. */
  inMemory?: boolean;
};

/** Each of these says which target to ask. */
const TARGET_CHOICES = ["target", "provider", "base-url", "target-module", "local-model"] as const;

export async function resolveSettings(
  given: Partial<Record<OptionName, unknown>>,
  configFile?: string,
): Promise<Resolved> {
  const flags: Settings = {};
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined) continue;
    const parsed = OPTIONS[name as OptionName].schema.safeParse(value);
    // The message omits the value, which could be an API key given by mistake.
    if (!parsed.success) throw invalid(`--${name} ${parsed.error.issues[0]!.message}.`);
    Object.assign(flags, { [name]: parsed.data });
  }
  const read: Config = configFile ? await (await import("./config.ts")).readConfig(configFile) : {};
  const config = { ...read };
  // The config's API key is for the config's host. Do not send it to another host that a flag names.
  const [before, after] = [hostOf(config), hostOf(config["base-url"] ? { ...config, ...flags } : flags)];
  if (before && after && before !== after) delete config["api-key-env"];
  // A flag that chooses another kind of target replaces the config's target.
  if (TARGET_CHOICES.some((name) => flags[name] && !config[name])) {
    for (const name of [...TARGET_OPTIONS, "target"] as const) {
      if (!flags["base-url"] || !["provider", "model", "api-key-env"].includes(name)) delete config[name];
    }
  }
  setUsualRoute({ proxy: flags.proxy ?? config.proxy, ca: flags["ca-file"] ?? config["ca-file"] });
  const dataDir = flags["data-dir"] ?? (process.env.HALLUHUNTER_DATA_DIR || config["data-dir"]) ?? DEFAULT_DATA_DIR;
  const source = configFile ? { configFile: { path: configFile, read } } : {};
  return { ...config, ...flags, "data-dir": resolve(dataDir), flags, ...source };
}
