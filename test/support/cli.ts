import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { builtFile } from "../../libs/paths.ts";
import { track } from "./processes.ts";

export const MAIN = builtFile("apps/cli/main.js");

/** For `node --import`. Makes the command print what it used as it exits. */
export const REPORT_USAGE =
  "data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))";

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built command in `cwd`, which is also where its data directory goes. */
export function halluhunter(
  cwd: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<Finished> & { child: ChildProcess } {
  const { HALLUHUNTER_DATA_DIR, OPENAI_API_KEY, ...inherited } = process.env;
  const child = track(
    spawn(process.execPath, [MAIN, ...args], { cwd, env: { ...inherited, ...env }, stdio: ["ignore", "pipe", "pipe"] }),
  );
  const finished = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    finished.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })),
    { child },
  );
}

/** The fake provider's nonce differs in every call, so it is left out of records that are compared. */
const withoutNonce = (key: string, value: unknown): unknown =>
  key === "model" && /^nonce-/.test(String(value)) ? undefined : value;

export const parseLines = (lines: string) =>
  lines
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line, withoutNonce));

export const readRecords = (out: string) => parseLines(readFileSync(join(out, "records.jsonl"), "utf8"));

export const readSummary = (out: string) => JSON.parse(readFileSync(join(out, "summary.json"), "utf8"));
