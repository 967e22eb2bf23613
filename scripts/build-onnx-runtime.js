// Puts the part of onnxruntime-web that runs under Node into dist/, so that users need not install the rest.
import { copyFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "dist/libs/models";

await build({ entryPoints: ["libs/models/onnx-runtime.ts"], outdir, bundle: true, platform: "node", format: "esm" });
// The runtime looks for these beside itself.
for (const file of ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
  copyFileSync(`node_modules/onnxruntime-web/dist/${file}`, `${outdir}/${file}`);
}
