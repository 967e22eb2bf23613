// Makes dist/: the bundles, their declarations, the embedding's kernel, the starter graph and the console.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";

const node = (...args) => execFileSync(process.execPath, args, { stdio: ["ignore", 2, 2] });

rmSync("dist", { recursive: true, force: true });
node("scripts/bundle.js");
node("scripts/build-types.js");
node("scripts/build-kernel.js");
node("--import", "tsx", "scripts/starter-graph/build.ts", "dist/starter");
node("--import", "tsx", "scripts/build-console.ts", "dist/console");
chmodSync("dist/apps/cli/main.js", 0o755);
writeFileSync("dist/.built", "");
