// Makes dist/, all steps at once. --no-types leaves out the slowest, which only the packed library needs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, rmSync, writeFileSync } from "node:fs";

const steps = [
  ["scripts/bundle.js"],
  ["scripts/build-kernel.js"],
  ["--import", "tsx", "scripts/starter-graph/build.ts", "dist/starter"],
  ["--import", "tsx", "scripts/build-console.ts", "dist/console"],
  ...(process.argv.includes("--no-types") ? [] : [["scripts/build-types.js"]]),
];

rmSync("dist", { recursive: true, force: true });
const exits = await Promise.all(steps.map((args) => once(spawn(process.execPath, args, { stdio: [0, 2, 2] }), "exit")));
if (exits.some(([code]) => code !== 0)) process.exit(1);
chmodSync("dist/apps/cli/main.js", 0o755);
writeFileSync("dist/.built", "");
