// The commands and their flags. Each command's code is loaded only when it runs.

import { readFileSync } from "node:fs";
import { Command, Option as Flag } from "commander";
import { packageFile } from "../../libs/paths.ts";
import { addRecordCommands } from "./record-commands.ts";
import { addRegressionCommands } from "./regression-commands.ts";
import { ACCESS, KEYS } from "./settings/options/access.ts";
import { EXPERIMENT } from "./settings/options/experiment.ts";
import { GATES } from "./settings/options/gates.ts";
import { namesOf, OPTIONS, type OptionName } from "./settings/options/index.ts";
import { JUDGING } from "./settings/options/judging.ts";
import type { Option } from "./settings/options/option.ts";
import { SEARCH } from "./settings/options/search.ts";
import { ASKING, BUDGET_OPTIONS, CALL_OPTIONS, TARGET_OPTIONS } from "./settings/options/target.ts";
import { type Resolved, resolveSettings } from "./settings/settings.ts";

type Groups = Record<string, readonly OptionName[]>;
type Run = (settings: Resolved, ...args: string[]) => Promise<number>;

const FAIRNESS = ["fairness", "exclude"] as const;
const QUESTIONS = ["graph", "topic", "types", "hops", "ask", "seed", ...FAIRNESS, "distractors", "reviews"] as const;
const SERVING = [
  "host",
  "grpc-port",
  "http-port",
  "allowed-hosts",
  "metrics-port",
  "max-calls",
  "lease",
  "graph-memory",
  "sentence-model",
  "contact",
  "retain-days",
] as const;

function flagFor(name: OptionName): Flag {
  const { value, help, repeatable } = OPTIONS[name] as Option;
  const flag = new Flag(value ? `--${name} <${value}>` : `--${name}`, help);
  return repeatable ? flag.argParser((each, earlier: string[] = []) => [...earlier, each]) : flag;
}

export function buildProgram(onExit: (code: number) => void): Command {
  const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { version: string };
  const program = new Command("halluhunter")
    .description("Finds the facts that a language model gets wrong.")
    .version(version)
    .exitOverride()
    .addHelpText("after", "\nExit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 could not measure.");

  function add(parent: Command, usage: string, description: string, groups: Groups, load: () => Promise<Run>): void {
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
      const settings = await resolveSettings(given, values.config as string | undefined);
      onExit(await (await load())(settings, ...command.args));
    });
  }

  add(
    program,
    "hunt",
    "ask a target questions in rounds, and report its errors",
    {
      Questions: [...QUESTIONS, "rewriter", "suite"],
      Target: namesOf(ASKING),
      Budget: [...BUDGET_OPTIONS, "dry-run", "json"],
      Search: [...namesOf(SEARCH), ...namesOf(EXPERIMENT)],
      Judging: namesOf(JUDGING),
      Gates: namesOf(GATES),
      Results: ["id", "out"],
    },
    async () => (await import("./commands/hunt.ts")).hunt,
  );
  add(
    program,
    "resume <ID>",
    "go on with a hunt that was paused or interrupted",
    {
      Gates: namesOf(GATES),
      Results: ["out"],
      Budget: BUDGET_OPTIONS,
      "Target, if its address or key has changed": ["target", ...TARGET_OPTIONS, ...CALL_OPTIONS],
      Judging: ["sentence-model"],
    },
    async () => (await import("./commands/hunt.ts")).resume,
  );
  add(
    program,
    "questions",
    "print questions as JSON Lines, and ask no target",
    { Questions: [...QUESTIONS, "count"] },
    async () => (await import("./commands/questions.ts")).questions,
  );
  add(
    program,
    "judge <FILE>",
    "judge JSON Lines of {question, gold, response}; - is standard input",
    { Judging: namesOf(JUDGING), "A judge model, instead of --judge-model": [...TARGET_OPTIONS, ...CALL_OPTIONS] },
    async () => (await import("./commands/judge.ts")).judge,
  );
  add(
    program,
    "rejudge <ID>",
    "judge a hunt's stored replies again, and keep the earlier verdicts",
    { Judging: namesOf(JUDGING), Results: ["out"] },
    async () => (await import("./commands/rejudge.ts")).rejudge,
  );
  addRecordCommands(program, add);

  add(
    program,
    "serve [SERVICE]",
    "run one service of a cluster, or all six in this process",
    {
      Serving: SERVING,
      Access: namesOf(ACCESS),
      'A target named "default", beside those in the config': [...TARGET_OPTIONS, ...CALL_OPTIONS],
    },
    async () => (await import("./commands/serve.ts")).serve,
  );
  add(
    program,
    "migrate",
    "bring stored data up to this release now, and not on first use",
    {},
    async () => (await import("./commands/migrate.ts")).migrate,
  );
  add(
    program,
    "view [ID]",
    "open the console in a browser, at a hunt if one is named",
    {
      Console: ["http-port", "headless", "sentence-model"],
      'A target named "default", beside those in the config': [...TARGET_OPTIONS, ...CALL_OPTIONS],
    },
    async () => (await import("./commands/view.ts")).view,
  );

  addRegressionCommands(program, add, QUESTIONS);
  const target = program.command("target").description("list and try targets");
  const targets = (): Promise<typeof import("./commands/target.ts")> => import("./commands/target.ts");
  add(target, "list", "list the declared targets", { Options: ["json"] }, async () => (await targets()).targetList);
  add(
    target,
    "check [NAME]",
    "make one call to a target, and explain what is wrong",
    { Target: namesOf(ASKING), Options: ["json"] },
    async () => (await targets()).targetCheck,
  );
  const key = program.command("key").description("make and revoke API keys");
  const keys = (): Promise<typeof import("./commands/key.ts")> => import("./commands/key.ts");
  add(
    key,
    "create <NAME>",
    "make a key, and print it once",
    { Options: namesOf(KEYS) },
    async () => (await keys()).keyCreate,
  );
  add(key, "list", "list the keys, but not their secrets", { Options: ["json"] }, async () => (await keys()).keyList);
  add(key, "revoke <NAME>", "refuse a key from now on", {}, async () => (await keys()).keyRevoke);

  const graph = program.command("graph").description("store and inspect graphs");
  const graphs = (): Promise<typeof import("./commands/graph.ts")> => import("./commands/graph.ts");
  add(
    graph,
    "import [PATH]",
    "store a file, a folder, a topic of Wikidata, a SPARQL endpoint's graph or a Neo4j database",
    {
      Files: ["skip-bad", "layout", "sheet", "mapping", "decimal", "date-order"],
      Wikidata: ["wikidata", "neighbours", "max-entities", "contact"],
      "Other sources": ["source", "endpoint", "entity-types", "relations"],
      Options: ["name", "json"],
    },
    async () => (await import("./commands/graph-import.ts")).graphImport,
  );
  add(graph, "list", "list the stored graphs", { Options: ["json"] }, async () => (await graphs()).graphList);
  add(
    graph,
    "stats <G>",
    "count a graph's facts, and those that give a fair question",
    { Options: ["json", ...FAIRNESS] },
    async () => (await graphs()).graphStats,
  );
  add(
    graph,
    "export <G>",
    "print a graph as JSON Lines, which import again as the same version",
    {},
    async () => (await graphs()).graphExport,
  );
  add(
    graph,
    "delete <NAME>",
    "delete every version of a graph, or one as NAME@VERSION, unless a hunt or a suite pins it",
    { Options: ["json"] },
    async () => (await graphs()).graphDelete,
  );
  return program;
}
