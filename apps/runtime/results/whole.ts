import { randomUUID } from "node:crypto";
import { rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { cannotWrite, isDiskTrouble } from "../../../libs/disk.ts";

/** Writes a file atomically, even if several processes write it at once. */
export async function writeWhole(path: string, parts: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(draft, parts);
    await rename(draft, path);
  } catch (error) {
    // The cleanup can fail too, as on a read-only disk.
    await rm(draft, { force: true }).catch(() => {});
    throw isDiskTrouble(error) ? cannotWrite(dirname(path), error) : error;
  }
}
