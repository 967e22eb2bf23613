import { invalid, quote } from "../../../libs/errors.ts";
import { checkName } from "../../../libs/rpc/validate.ts";
import type { TargetDefinition } from "../../../services/target-gateway/targets/target.ts";
import type { Config } from "./config.ts";
import { checkApplies, definitionOf, type Overrides, overridesOf } from "./target-definition.ts";

/** The built-in target of every command: a small model that runs in this process. */
export const LOCAL = "local";

export interface ChosenTarget {
  name: string;
  definition: TargetDefinition;
  /** The settings that the command's flags overrode. */
  overrides?: Overrides;
}

function namedTargets({ targets = {} }: Config): Map<string, TargetDefinition> {
  const declared = new Map<string, TargetDefinition>();
  for (const [name, settings] of Object.entries(targets)) {
    const definition = definitionOf(settings, `targets.${checkName("The target's name", name)}.`);
    if (!definition)
      throw invalid(`targets.${name} needs a provider, a base-url, a url, a target-module or a local-model.`);
    if (settings.projects?.length) definition.projects = settings.projects;
    declared.set(name, definition.kind === "http" ? { model: name, ...definition } : definition);
  }
  return declared;
}

export const declaredTargets = (config: Config): Map<string, TargetDefinition> =>
  new Map([[LOCAL, { kind: "local" }], ...namedTargets(config)]);

/** A server has only the targets that its operator declared. One that is defined by flags is named "default". */
export function servedTargets(settings: Config): Map<string, TargetDefinition> {
  const spelled = definitionOf({ ...settings, target: undefined }, "--");
  return new Map([...(spelled ? [["default", spelled] as const] : []), ...namedTargets(settings)]);
}

export function namedTarget(config: Config, name: string): ChosenTarget {
  const declared = declaredTargets(config);
  const definition = declared.get(name);
  if (definition) return { name, definition };
  const names = [...declared.keys()].join(", ");
  throw invalid(
    `There is no target ${quote(name)} (declared: ${names}). Add it under "targets" in the file given by --config.`,
  );
}

export const targetNames = ({ target }: Config): string[] => target?.split(",") ?? [];

export const overridden = ({ name, definition }: ChosenTarget, overrides: Overrides): ChosenTarget => ({
  ...{ name, overrides },
  definition: { ...definition, ...overrides },
});

/** The targets that the flags or the config choose: `otherwise` if they choose none. */
export function chosenTargets(settings: Config, otherwise: string[] = []): ChosenTarget[] {
  const spelled = definitionOf(settings, "--");
  const names = settings.target ? targetNames(settings) : otherwise;
  const chosen = spelled
    ? [{ name: spelled.kind, definition: spelled }]
    : names.map((name) => namedTarget(settings, name));
  for (const { definition } of chosen) checkApplies(definition.kind, settings, "--");
  return chosen.map((target) => overridden(target, overridesOf(settings)));
}
