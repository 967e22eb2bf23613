import { rm } from "node:fs/promises";
import { invalid } from "../../../libs/errors.ts";
import { withApi } from "../../runtime/connect.ts";
import { huntFolder, loadCommand } from "../../runtime/saved-command.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print, tell } from "../../runtime/terminal.ts";

const DELETE_WAIT_MS = 600_000;

/** Removes the results that `hunt --server` saved here. A folder that records a target is a local hunt's, and stays. */
async function removeLocalCopy({ server, "data-dir": dataDir }: Resolved, id: string): Promise<void> {
  if (server && !loadCommand(dataDir, id).target) await rm(huntFolder(dataDir, id), { recursive: true, force: true });
}

export function deleteHunts(settings: Resolved, id: string | undefined): Promise<void> {
  const { "older-than-days": days, "dry-run": dryRun = false, note = "" } = settings;
  if (id ? settings.flags["older-than-days"] : !days) throw invalid("Name one hunt, or give --older-than-days N.");

  async function report(deleted: string): Promise<void> {
    if (!dryRun) await removeLocalCopy(settings, deleted);
    await print(`${dryRun ? "Would delete" : "Deleted"} hunt ${deleted}.\n`);
  }

  return withApi(settings, { needs: ["target-gateway", "evaluator"] }, async (api) => {
    if (id) {
      await api.deletions.deleteHunt({ id, note, dryRun }, { timeoutMs: DELETE_WAIT_MS });
      return report(id);
    }
    let found = false;
    for await (const old of api.deletions.deleteOldHunts({ olderThanDays: days!, note, dryRun })) {
      found = true;
      if (old.kept) tell(old.kept);
      else await report(old.id);
    }
    if (!found) tell("No hunt ended that long ago.");
  });
}
