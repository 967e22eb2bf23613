import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { invalid } from "../../../libs/errors.ts";
import type { TargetDefinition } from "../../../services/target-gateway/targets/target.ts";
import type { Config } from "./config.ts";
import type { Settings } from "./options/index.ts";

/** Always there for a command: the small model that runs in this process. */
const LOCAL = "local";

export interface ChosenTarget {
  name: string;
  definition: TargetDefinition;
}

/** `definition` with the limits that `settings` gives laid over it. */
export function withLimits(definition: TargetDefinition, settings: Settings): TargetDefinition {
  return {
    ...definition,
    concurrency: settings.concurrency ?? definition.concurrency,
    timeout: settings.timeout ?? definition.timeout,
    retries: settings.retries ?? definition.retries,
    maxTokens: settings["max-tokens"] ?? definition.maxTokens,
  };
}

/** The target that these settings spell out, if any. `prefix` says where they stand, for messages. */
function definitionOf(settings: Settings, prefix: string): TargetDefinition | undefined {
  const {
    "base-url": baseUrl,
    model,
    "api-key-env": apiKeyEnv,
    "target-module": path,
    "local-model": local,
  } = settings;
  const given = (["target", "base-url", "target-module", "local-model"] as const).filter((name) => settings[name]);
  if (given.length > 1)
    throw invalid(`${given.map((name) => prefix + name).join(" and ")} each name a target. Keep one.`);
  if (baseUrl && !model) throw invalid(`${prefix}base-url needs ${prefix}model, the model to ask there.`);
  if (!baseUrl && (model || apiKeyEnv)) {
    throw invalid(
      `${prefix}${model ? "model" : "api-key-env"} needs ${prefix}base-url, such as https://api.openai.com/v1.`,
    );
  }
  if (baseUrl) return { kind: "endpoint", baseUrl, model: model!, apiKeyEnv };
  if (path) return { kind: "module", path: resolve(path) };
  return local ? { kind: "local", model: existsSync(local) ? resolve(local) : local } : undefined;
}

function namedTargets({ targets = {} }: Config): Map<string, TargetDefinition> {
  const declared = new Map<string, TargetDefinition>();
  for (const [name, settings] of Object.entries(targets)) {
    const definition = definitionOf(settings, `targets.${name}.`);
    if (!definition) throw invalid(`targets.${name} needs a base-url and a model, a target-module or a local-model.`);
    declared.set(name, withLimits(definition, settings));
  }
  return declared;
}

export const declaredTargets = (config: Config): Map<string, TargetDefinition> =>
  new Map([[LOCAL, { kind: "local" }], ...namedTargets(config)]);

/** A server has only the targets that its operator declared. One that flags spell out is named "default". */
export function servedTargets(settings: Config): Map<string, TargetDefinition> {
  const spelled = definitionOf({ ...settings, target: undefined }, "--");
  return new Map([
    ...(spelled ? [["default", withLimits(spelled, settings)] as const] : []),
    ...namedTargets(settings),
  ]);
}

/** The target that the flags or the config choose, if they choose one. */
export function chosenTarget(settings: Config): ChosenTarget | undefined {
  const spelled = definitionOf(settings, "--");
  if (spelled) return { name: spelled.kind, definition: withLimits(spelled, settings) };
  if (settings.target === undefined) return undefined;
  const { name, definition } = namedTarget(settings, settings.target);
  return { name, definition: withLimits(definition, settings) };
}

export function namedTarget(config: Config, name: string): ChosenTarget {
  const declared = declaredTargets(config);
  const definition = declared.get(name);
  if (definition) return { name, definition };
  const names = [...declared.keys()].join(", ");
  throw invalid(
    `There is no target "${name}" (declared: ${names}). Add it under "targets" in the file given by --config.`,
  );
}

/** With no target named, a hunt asks the local model: never a paid one that the user did not name. */
export const defaultTarget = (settings: Config): ChosenTarget => chosenTarget({ ...settings, target: LOCAL })!;
