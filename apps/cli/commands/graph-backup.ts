import { backUpGraphs, restoreGraphs } from "../../../services/kg/backup.ts";
import type { GraphStore } from "../../../services/kg/store/store.ts";
import { storesMode } from "../../runtime/cluster.ts";
import { embeddedMode } from "../../runtime/embedded.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { terminalLog as log, print } from "../../runtime/terminal.ts";

/** These commands work on the store itself, so they cover every project and need no service to be up. */
async function withStore(settings: Resolved, work: (store: GraphStore) => Promise<number>): Promise<string> {
  const { cluster, "data-dir": dataDir } = settings;
  const mode = cluster ? storesMode(cluster, log) : embeddedMode(dataDir, log);
  try {
    const count = await work(await mode.graphStore());
    return `${count} graph ${count === 1 ? "version" : "versions"}`;
  } finally {
    await mode.close();
  }
}

export async function graphBackup(settings: Resolved, folder: string): Promise<void> {
  await print(`Wrote ${await withStore(settings, (store) => backUpGraphs(store, folder))} to ${folder}.\n`);
}

export async function graphRestore(settings: Resolved, folder: string): Promise<void> {
  await print(`Restored ${await withStore(settings, (store) => restoreGraphs(store, folder))} from ${folder}.\n`);
}
