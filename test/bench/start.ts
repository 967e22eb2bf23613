// How long `npm start` takes on a fresh clone of the last commit. Run a hunt of the local model first, to cache it.
import { execSync } from "node:child_process";
import { scratch } from "../support/processes.ts";

export async function run(): Promise<void> {
  const cwd = scratch();
  execSync(`git clone --quiet . "${cwd}"`);
  for (const [what, command] of [
    ["Installing and building", "node scripts/ready.js --no-tools"],
    ["The hunt", "npm start"],
  ] as const) {
    const started = performance.now();
    execSync(command, { cwd, stdio: "pipe" });
    console.log(`${what}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  }
}
