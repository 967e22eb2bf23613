// What `resume` needs of the command that started a hunt. It is kept apart from the hunt itself, because an API
// caller may never supply an address, a path or the name of a secret.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkName } from "../../../libs/rpc/validate.ts";
import { cannotRead } from "../../../libs/text/source.ts";
import type { ChosenTarget } from "../settings/targets.ts";

export interface Memo {
  format: 1;
  target?: ChosenTarget | undefined;
  rewriter?: ChosenTarget | undefined;
  sentenceModel?: string | undefined;
  minAccuracy?: number | undefined;
  out?: string | undefined;
}

export const huntFolder = (dataDir: string, id: string): string =>
  join(dataDir, "hunts", checkName("The hunt's id", id));

const memoPath = (dataDir: string, id: string): string => join(huntFolder(dataDir, id), "command.json");

export function writeMemo(dataDir: string, id: string, memo: Memo): void {
  const path = memoPath(dataDir, id);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, `${JSON.stringify(memo, null, 2)}\n`);
  renameSync(`${path}.${process.pid}`, path);
}

export function readMemo(dataDir: string, id: string): Memo {
  const path = memoPath(dataDir, id);
  try {
    return JSON.parse(readFileSync(path, "utf8")) as Memo;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return { format: 1 };
    throw cannotRead(path, error);
  }
}
