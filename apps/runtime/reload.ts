// Reads a server's targets and monthly budgets again when its config file changes, or on SIGHUP.
import { statSync, unwatchFile, watchFile } from "node:fs";
import { stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { sleep } from "../../libs/async.ts";
import { invalid, messageOf } from "../../libs/errors.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import type { Declared } from "../../services/target-gateway/index.ts";
import { type Config, readConfig } from "./settings/config.ts";
import { monthlyBudgets } from "./settings/projects.ts";
import type { Resolved } from "./settings/settings.ts";
import { servedTargets } from "./settings/targets.ts";

/** The path is polled, which also sees a symlink above it being swapped, as in a mounted ConfigMap. */
const POLL_MS = 1000;
/** A file is read once it has been left alone for this long, so that half of a write is not taken for a config. */
const SETTLE_MS = 250;

/** The part of a config that takes effect only at a start. */
function fixedPart({ targets, projects = {}, ...rest }: Config): Record<string, unknown> {
  const roles = Object.entries(projects).flatMap(([name, each]) => (each.roles ? [[name, each.roles]] : []));
  return { ...rest, "the projects' roles": Object.fromEntries(roles) };
}

async function settled(file: string): Promise<void> {
  // If the file is missing, reading it says so.
  const changedAt = async (): Promise<number | undefined> => (await stat(file).catch(() => undefined))?.mtimeMs;
  for (;;) {
    const before = await changedAt();
    await sleep(SETTLE_MS);
    if (before === (await changedAt())) return;
  }
}

export class Reloader {
  /** Whether the file was refused when it was last read. */
  rejected = false;
  readonly #settings: Resolved;
  readonly #log: Log;
  readonly #listeners: ((declared: Declared) => void)[] = [];

  constructor(settings: Resolved, log: Log) {
    this.#settings = settings;
    this.#log = log;
  }

  onReload(listener: (declared: Declared) => void): void {
    this.#listeners.push(listener);
  }

  /** Returns a function that stops the watching. */
  watch(): () => void {
    const { configFile } = this.#settings;
    const file = configFile && statSync(configFile.path, { throwIfNoEntry: false });
    // A pipe cannot be read twice.
    if (!configFile || !file?.isFile()) return () => {};
    let last = Promise.resolve();
    const reload = (): void => {
      last = last.then(() => this.#reload(configFile.path, configFile.read));
    };
    process.on("SIGHUP", reload);
    watchFile(configFile.path, { interval: POLL_MS, persistent: false }, reload);
    // It may have changed while the server was starting.
    if (file.mtimeMs > performance.timeOrigin) reload();
    return () => unwatchFile(configFile.path, reload);
  }

  async #reload(file: string, atStart: Config): Promise<void> {
    try {
      await settled(file);
      const config = await readConfig(file);
      if (Object.keys(config).length === 0)
        throw invalid(`${file} is empty. To remove every target, write targets: {}.`);
      const settings = { ...this.#settings, targets: config.targets, projects: config.projects };
      const declared = { targets: servedTargets(settings), monthlyBudgets: monthlyBudgets(settings) };
      for (const listener of this.#listeners) listener(declared);
      this.rejected = false;
      this.#log.info({ targets: [...declared.targets.keys()] }, "Reloaded the targets and the monthly budgets");

      const [before, after] = [fixedPart(atStart), fixedPart(config)];
      const changed = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
      if (changed.length > 0) this.#log.warn({}, `Restart the server to apply the change to ${changed.join(", ")}.`);
    } catch (error) {
      this.rejected = true;
      this.#log.error({}, `The config was not reloaded, and the old one stays in use. ${messageOf(error)}`);
    }
  }
}
