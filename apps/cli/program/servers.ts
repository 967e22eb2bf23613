import type { Command } from "commander";
import { ACCESS, KEYS } from "../../runtime/settings/options/access.ts";
import { namesOf } from "../../runtime/settings/options/index.ts";
import { CALL_OPTIONS, TARGET_OPTIONS } from "../../runtime/settings/options/target.ts";
import { type CommandsIn, LISTING } from "./command.ts";

const SERVING = [
  "host",
  "grpc-port",
  "http-port",
  "allowed-hosts",
  "metrics-port",
  "gateway-concurrency",
  "lease-seconds",
  "graph-memory-mb",
  "sentence-model",
  "contact",
  "retention-days",
] as const;

export function addServerCommands(program: Command, commandsIn: CommandsIn): void {
  const addServe = commandsIn(program, () => import("../commands/serve.ts"));
  addServe("serve [SERVICE]", "serve", "run one service of a cluster, or all six in this process", {
    Serving: SERVING,
    Access: namesOf(ACCESS),
    'A target named "default", beside those in the config': [...TARGET_OPTIONS, ...CALL_OPTIONS],
  });
  const addMigrate = commandsIn(program, () => import("../commands/migrate.ts"));
  addMigrate("migrate", "migrate", "bring stored data up to this release now, and not on first use");
  const addView = commandsIn(program, () => import("../commands/view.ts"));
  addView("view [ID]", "view", "open the console in a browser, at a hunt if one is named", {
    Console: ["http-port", "headless", "sentence-model"],
    'A target named "default", beside those in the config': [...TARGET_OPTIONS, ...CALL_OPTIONS],
  });

  const project = program.command("project").description("see what a project spends, shares and changes");
  const addProject = commandsIn(project, () => import("../commands/project.ts"));
  addProject("spending", "projectSpending", "show a month's calls and cost by target, beside the monthly budgets", {
    Options: ["month", "json"],
  });
  addProject("shares", "projectShares", "list the graphs that it shares, and those shared with it", LISTING);
  addProject("log", "projectLog", "list every change made through a server or the console, with its caller", LISTING);

  const key = program.command("key").description("make and revoke API keys");
  const addKey = commandsIn(key, () => import("../commands/key.ts"));
  addKey("create <NAME>", "keyCreate", "make a key, and print it once", { Options: namesOf(KEYS) });
  addKey("list", "keyList", "list the keys, but not their secrets", LISTING);
  addKey("revoke <NAME>", "keyRevoke", "refuse a key from now on");
}
