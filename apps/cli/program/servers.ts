import type { Command } from "commander";
import { ACCESS, KEYS } from "../../runtime/settings/options/access.ts";
import { namesOf } from "../../runtime/settings/options/index.ts";
import { CALL_OPTIONS, TARGET_OPTIONS } from "../../runtime/settings/options/target.ts";
import type { Add } from "./command.ts";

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

export function addServerCommands(program: Command, add: Add): void {
  add(
    program,
    "serve [SERVICE]",
    "run one service of a cluster, or all six in this process",
    {
      Serving: SERVING,
      Access: namesOf(ACCESS),
      'A target named "default", beside those in the config': [...TARGET_OPTIONS, ...CALL_OPTIONS],
    },
    async () => (await import("../commands/serve.ts")).serve,
  );
  add(
    program,
    "migrate",
    "bring stored data up to this release now, and not on first use",
    {},
    async () => (await import("../commands/migrate.ts")).migrate,
  );
  add(
    program,
    "view [ID]",
    "open the console in a browser, at a hunt if one is named",
    {
      Console: ["http-port", "headless", "sentence-model"],
      'A target named "default", beside those in the config': [...TARGET_OPTIONS, ...CALL_OPTIONS],
    },
    async () => (await import("../commands/view.ts")).view,
  );

  const key = program.command("key").description("make and revoke API keys");
  const keys = (): Promise<typeof import("../commands/key.ts")> => import("../commands/key.ts");
  add(
    key,
    "create <NAME>",
    "make a key, and print it once",
    { Options: namesOf(KEYS) },
    async () => (await keys()).keyCreate,
  );
  add(key, "list", "list the keys, but not their secrets", { Options: ["json"] }, async () => (await keys()).keyList);
  add(key, "revoke <NAME>", "refuse a key from now on", {}, async () => (await keys()).keyRevoke);
}
