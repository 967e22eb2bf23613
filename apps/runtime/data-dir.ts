// Only a command that stores something makes the data directory, so that a mistyped one is noticed.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { invalid } from "../../libs/errors.ts";
import { DEFAULT_DATA_DIR, type Resolved } from "./settings/settings.ts";

export const STARTER = "starter";

export const databaseIn = (dataDir: string): string => join(dataDir, "halluhunter.db");

/**
 * What a command does with the data directory:
 * - `makes` it if need be;
 * - `opens` the one that is named, or makes the default one;
 * - `reads` what it holds, and makes nothing;
 * - `spares` it: the command needs no stored data, and makes nothing.
 */
export type DataUse = "makes" | "opens" | "reads" | "spares";

/** A file, a folder or the starter graph is imported on use. Any other graph must be stored already. */
export const useForGraph = (graph: string = STARTER): DataUse =>
  graph === STARTER || existsSync(graph) ? "makes" : "reads";

/** The settings for this use. Throws if it needs a folder that was named and does not exist. */
export function forDataUse(settings: Resolved, use: DataUse): Resolved {
  const { server, "data-dir": dataDir } = settings;
  if (server || use === "makes") return settings;
  const named = settings.flags["data-dir"] !== undefined || dataDir !== resolve(DEFAULT_DATA_DIR);
  if (named && use !== "spares" && !existsSync(dataDir)) {
    throw invalid(
      `The data directory ${dataDir} does not exist. Check --data-dir, HALLUHUNTER_DATA_DIR, or data-dir in the config.`,
    );
  }
  return { ...settings, inMemory: use !== "opens" && !existsSync(databaseIn(dataDir)) };
}
