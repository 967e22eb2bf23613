// Compiles the embedding's kernel from AssemblyScript into dist/. That takes seconds, so the result is cached.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";

const SOURCE = "services/kg/embedding/assembly";
const COMPILER = "node_modules/assemblyscript";
const CACHE = "node_modules/.cache/halluhunter";
const FLAGS = [
  ...["-O3", "--enable", "simd", "--runtime", "stub", "--noAssert", "--use", "abort="],
  // This warning is about vectors that cross to JavaScript, but is given for those that only cross between files.
  ...["--disableWarning", "112"],
];

const sources = readdirSync(SOURCE)
  .sort()
  .map((file) => `${SOURCE}/${file}`);
const hash = createHash("sha256").update(FLAGS.join(" "));
for (const file of [`${COMPILER}/package.json`, ...sources]) hash.update(readFileSync(file));
const cached = `${CACHE}/kernel-${hash.digest("hex").slice(0, 16)}.wasm`;

if (!existsSync(cached)) {
  const partial = `${cached}.${process.pid}.wasm`;
  mkdirSync(CACHE, { recursive: true });
  execFileSync(process.execPath, [`${COMPILER}/bin/asc.js`, `${SOURCE}/index.ts`, "--outFile", partial, ...FLAGS], {
    stdio: "inherit",
  });
  renameSync(partial, cached);
}
cpSync(cached, "dist/services/kg/embedding/kernel.wasm");
