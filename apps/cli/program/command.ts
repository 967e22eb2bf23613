import { type Command, Option as Flag } from "commander";
import { forDataUse } from "../../runtime/data-dir.ts";
import { OPTIONS, type OptionName } from "../../runtime/settings/options/index.ts";
import type { Option } from "../../runtime/settings/options/option.ts";
import { type Resolved, resolveSettings } from "../../runtime/settings/settings.ts";
import { EXIT } from "../exit.ts";
import { dataUseOf } from "./data-use.ts";

/** Flags, under the headings of a command's help. */
type Groups = Record<string, readonly OptionName[]>;
/** Resolves to the exit code, or to nothing for success. */
type Action = (settings: Resolved, ...args: string[]) => Promise<number> | Promise<void>;

type Runnable<Module> = { [Name in keyof Module]: Module[Name] extends Action ? Name : never }[keyof Module];

/** Returns a function that adds commands to `parent`. Each runs an export of one module, which is loaded only then. */
export type CommandsIn = <Module>(
  parent: Command,
  load: () => Promise<Module>,
) => (usage: string, run: Runnable<Module>, description: string, groups?: Groups) => void;

export const LISTING = { Options: ["json"] } as const;

export const FAIRNESS = ["fairness", "exclude"] as const;
export const QUESTIONS = [
  "graph",
  "encoding",
  "reader",
  "mapping",
  "topic",
  "types",
  "hops",
  "ask",
  "seed",
  ...FAIRNESS,
  "distractors",
  "customer-words",
  "reviews",
] as const;

const ENDPOINT = ["base-url", "model", "api-key-env"] as const;
const DRAW = ["graph", "topic", "types", "hops", "count", "seed"] as const;

/** What most users need of each command that has many options. Its help shows these first, and groups the rest below. */
const COMMON: Groups = {
  hunt: [
    "graph",
    "topic",
    ...ENDPOINT,
    "target",
    "target-module",
    "rounds",
    "questions",
    "min-accuracy",
    "dry-run",
    "out",
  ],
  resume: ["out", "budget-calls", "budget-cost", "concurrency", "api-key-env"],
  ask: ["target", "target-module", "base-url", "api-key-env"],
  gate: ["baseline", "min-accuracy", "max-wrong", "never-wrong"],
  questions: DRAW,
  judge: ["judge", "judge-model", "tolerance"],
  "target check": [...ENDPOINT, "provider", "target-module"],
  "graph import": ["name", "mapping", "sheet", "encoding", "reader", "wikidata", "source"],
  "suite create": DRAW,
  "schedule set": ["cron", "time-zone", "target", "graph", "suite", "baseline", "min-accuracy", "budget-calls"],
  serve: ["host", "grpc-port", "http-port", "auth", ...ENDPOINT],
  view: ["http-port", "headless", ...ENDPOINT],
};

function flagFor(name: OptionName): Flag {
  const { value, help, repeatable } = OPTIONS[name] as Option;
  const flag = new Flag(value ? `--${name} <${value}>` : `--${name}`, help);
  // Commander would read --no-appeal as the opposite of an --appeal that is on by default.
  flag.negate = false;
  return repeatable ? flag.argParser((each, earlier: string[] = []) => [...earlier, each]) : flag;
}

export const adder =
  (onExit: (code: number) => void): CommandsIn =>
  (parent, load) =>
  (usage, exported, description, groups = {}) => {
    const command = parent.command(usage).description(description);
    const flags = new Map<OptionName, Flag>();
    const isLocal = ["serve", "migrate", "backup", "restore"].includes(command.name());
    const everywhere: OptionName[] = isLocal ? ["data-dir"] : ["data-dir", "server", "token-env", "project"];
    const fullName = parent.parent ? `${parent.name()} ${command.name()}` : command.name();
    const sections = {
      "Common options": COMMON[fullName] ?? [],
      ...groups,
      Options: [...(groups.Options ?? []), ...everywhere],
    };
    for (const [heading, names] of Object.entries(sections)) {
      for (const name of names) if (!flags.has(name)) flags.set(name, flagFor(name).helpGroup(`${heading}:`));
    }
    for (const flag of flags.values()) command.addOption(flag);
    command.option("--config <FILE>", "a YAML file whose keys are these flags");
    command.action(async () => {
      const values = command.opts<Record<string, unknown>>();
      const given = Object.fromEntries([...flags].map(([name, flag]) => [name, values[flag.attributeName()]]));
      const resolved = await resolveSettings(given, values.config as string | undefined);
      const settings = forDataUse(resolved, dataUseOf(fullName, resolved, command.args));
      const run = (await load())[exported] as Action;
      // These are set late, because Node's own modules load more slowly after them.
      const { setFlagsFromString } = await import("node:v8");
      // Where memory is plentiful, V8 lets garbage pile up to three times what is in use. At 20%, marking would cost a
      // hunt a tenth more time.
      setFlagsFromString("--heap-growing-percent=35");
      // All protobuf messages are made in one place, so a few that last would have V8 put every one in the old heap.
      setFlagsFromString("--no-allocation-site-pretenuring");
      // A hunt runs thousands of functions and no one of them for long. By default, optimising them takes a fifth of its CPU time.
      // The limit for one function, --max-inlined-bytecode-size, must not change here: V8 aborts if it is compiling then.
      setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
      // It would also optimise hundreds of the ONNX runtime's functions, at a cost of 130 MB, though only a few are hot.
      setFlagsFromString("--wasm-tiering-budget=1000000000");
      onExit((await run(settings, ...command.args)) ?? EXIT.done);
    });
  };
