// What is read from a stored data directory: by the release that wrote it, and by every later one.
import { halluhunter, parseLines } from "../support/cli.ts";

const COMMANDS = [
  "graph list --json",
  "graph export planets",
  "export searched --format jsonl",
  "export searched --format jsonl --revision 0",
  "export gated --format jsonl",
  "export paused --format jsonl",
  "review corrections planets --json",
  "audit log searched --json",
  "audit verify --json",
  "suite list --json",
  "suite export core",
  "baseline list --json",
  "schedule list --json",
  "key list --json",
];

export async function succeed(folder: string, command: string, code = 0): Promise<string> {
  const finished = await halluhunter(folder, command.split(" "));
  if (finished.code !== code) throw new Error(`${command} exited with ${finished.code}: ${finished.stderr}`);
  return finished.stdout;
}

export async function readStored(folder: string, commands = COMMANDS): Promise<Record<string, unknown[]>> {
  const readings = {};
  for (const command of commands) readings[command] = parseLines(await succeed(folder, command));
  return readings;
}
