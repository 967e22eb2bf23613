// Compiles the source into dist/, and writes the ONNX runtime, the embedding's kernel, the starter graph and the console beside it.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";

const node = (...args) => execFileSync(process.execPath, args, { stdio: ["ignore", 2, 2] });

rmSync("dist", { recursive: true, force: true });
node("node_modules/typescript/bin/tsc", "--noCheck", "--declaration");
node("scripts/build-onnx-runtime.js");
node("scripts/build-kernel.js");
node("--import", "tsx", "scripts/starter-graph/build.ts", "dist/starter");
node("--import", "tsx", "scripts/build-console.ts", "dist/console");
chmodSync("dist/apps/cli/main.js", 0o755);
writeFileSync("dist/.built", "");
