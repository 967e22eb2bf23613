// Compiles the kernels from AssemblyScript into dist/. That takes seconds, so the results are cached.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";

const CACHE = "node_modules/.cache/halluhunter";
const FLAGS = [
  ...["-O3", "--enable", "simd", "--runtime", "stub", "--noAssert", "--use", "abort="],
  // This warning is about vectors that cross to JavaScript, but is given for those that only cross between files.
  ...["--disableWarning", "112"],
];
const SHARED_MEMORY = ["--enable", "threads", "--importMemory", "--sharedMemory", "--maximumMemory", "65536"];

/** Compiles `folder`/assembly into kernel.wasm, in the same folder of dist/. */
async function buildKernel(folder, flags) {
  const source = `${folder}/assembly`;
  const hash = createHash("sha256").update(flags.join(" "));
  hash.update(readFileSync("node_modules/assemblyscript/package.json"));
  for (const file of readdirSync(source).sort()) hash.update(readFileSync(`${source}/${file}`));
  const cached = `${CACHE}/kernel-${hash.digest("hex").slice(0, 16)}.wasm`;

  if (!existsSync(cached)) {
    const partial = `${cached}.${process.pid}.wasm`;
    mkdirSync(CACHE, { recursive: true });
    const { main } = await import("assemblyscript/asc");
    const { error } = await main([`${source}/index.ts`, "--outFile", partial, ...flags], { stderr: process.stderr });
    if (error) throw error;
    renameSync(partial, cached);
  }
  cpSync(cached, `dist/${folder}/kernel.wasm`);
}

await buildKernel("services/kg/embedding", FLAGS);
await buildKernel("services/target-gateway/targets/local", [...FLAGS, ...SHARED_MEMORY]);
