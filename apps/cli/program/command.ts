import { type Command, Option as Flag } from "commander";
import { forDataUse } from "../../runtime/data-dir.ts";
import { OPTIONS, type OptionName } from "../../runtime/settings/options/index.ts";
import type { Option } from "../../runtime/settings/options/option.ts";
import { type Resolved, resolveSettings } from "../../runtime/settings/settings.ts";
import { dataUseOf } from "./data-use.ts";

/** Flags, under the headings of a command's help. */
type Groups = Record<string, readonly OptionName[]>;
/** Resolves to the exit code. */
type Run = (settings: Resolved, ...args: string[]) => Promise<number>;

export type Add = (
  parent: Command,
  usage: string,
  description: string,
  groups: Groups,
  load: () => Promise<Run>,
) => void;

export const FAIRNESS = ["fairness", "exclude"] as const;
export const QUESTIONS = [
  "graph",
  "encoding",
  "mapping",
  "topic",
  "types",
  "hops",
  "ask",
  "seed",
  ...FAIRNESS,
  "distractors",
  "reviews",
] as const;

function flagFor(name: OptionName): Flag {
  const { value, help, repeatable } = OPTIONS[name] as Option;
  const flag = new Flag(value ? `--${name} <${value}>` : `--${name}`, help);
  // Commander would read --no-appeal as the opposite of an --appeal that is on by default.
  flag.negate = false;
  return repeatable ? flag.argParser((each, earlier: string[] = []) => [...earlier, each]) : flag;
}

/** A command's code is loaded only when it runs. */
export const adder =
  (onExit: (code: number) => void): Add =>
  (parent, usage, description, groups, load) => {
    const command = parent.command(usage).description(description);
    const flags = new Map<OptionName, Flag>();
    const isLocal = ["serve", "migrate"].includes(command.name());
    const everywhere: OptionName[] = isLocal ? ["data-dir"] : ["data-dir", "server", "token-env"];
    for (const [heading, names] of Object.entries({ ...groups, Options: [...(groups.Options ?? []), ...everywhere] })) {
      for (const name of names) flags.set(name, flagFor(name).helpGroup(`${heading}:`));
    }
    for (const flag of flags.values()) command.addOption(flag);
    command.option("--config <FILE>", "a YAML file whose keys are these flags");
    command.action(async () => {
      const values = command.opts<Record<string, unknown>>();
      const given = Object.fromEntries([...flags].map(([name, flag]) => [name, values[flag.attributeName()]]));
      const resolved = await resolveSettings(given, values.config as string | undefined);
      const fullName = parent.parent ? `${parent.name()} ${command.name()}` : command.name();
      const settings = forDataUse(resolved, dataUseOf(fullName, resolved, command.args));
      const run = await load();
      // Where memory is plentiful, V8 lets garbage pile up to three times what is in use. This is set late, because
      // Node's own modules load more slowly after it.
      (await import("node:v8")).setFlagsFromString("--heap-growing-percent=20");
      onExit(await run(settings, ...command.args));
    });
  };
